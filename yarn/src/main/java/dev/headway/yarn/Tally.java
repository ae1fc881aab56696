package dev.headway.yarn;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import org.apache.hadoop.metrics2.MetricsCollector;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.lib.Interns;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One NodeManager's metrics, and the log lines that are said only once. */
final class Tally implements MetricsSource {
  static final Logger LOG = LoggerFactory.getLogger("dev.headway.yarn");

  /** A name that ends in Total is a counter. A test holds docs/metrics.md to this list. */
  enum Metric {
    WITHOUT_AGENT("ContainersWithoutAgentTotal", "Containers for which the agent was not copied"),
    SIZED_JOBS("SizedJobsTotal", "Jobs with a master here whose size was found"),
    UNSIZED_JOBS("UnsizedJobsTotal", "Those that have none, and are ranked by what they move"),
    BAD_SIZES("BadSizesTotal", "Sizes that were ignored as unreadable, negative or absurd"),
    REPORT_FAILURES(
        "JobReportFailuresTotal", "Times that the ResourceManager did not report on a job"),
    FOLDER_FAILURES("JobFolderFailuresTotal", "Times that headway.jobs.folder could not be used"),
    REFUSED("RefusedContainersTotal", "Containers that got no cgroup, as for lack of permission"),
    FAULTS("FaultsTotal", "Times that the plug-in met a fault, and lifted all limits"),
    UNSUPERVISED(
        "UnsupervisedContainersTotal", "Containers for which the supervisor was not copied"),
    GIVING_WAY("GivingWay", "1 while containers' processes that are not JVMs are in class IDLE"),
    CONTAINERS("Containers", "Containers whose I/O is being watched, for a rank or a cap"),
    LIMITED("LimitedContainers", "Those that have a limit now"),
    DATANODE("DataNodeAnswers", "1 if this node's DataNode told its status when last asked");

    final MetricsInfo info;

    Metric(String name, String description) {
      this.info = Interns.info(name, description);
    }
  }

  private final AtomicLongArray values = new AtomicLongArray(Metric.values().length);
  private final Set<String> said = ConcurrentHashMap.newKeySet();

  void count(Metric metric) {
    values.incrementAndGet(metric.ordinal());
  }

  void set(Metric metric, long value) {
    values.set(metric.ordinal(), value);
  }

  long get(Metric metric) {
    return values.get(metric.ordinal());
  }

  /** Logs a trouble the first time. {@code what} is fixed text, never a user's. */
  void once(String what, Throwable cause) {
    if (said.add(what)) {
      LOG.warn("Headway {}: {}. It says this only once.", what, firstLine(cause));
      LOG.debug("The cause's stack", cause);
    }
  }

  static String firstLine(Throwable cause) {
    return cause.toString().split("\\p{Cntrl}", 2)[0];
  }

  @Override
  public void getMetrics(MetricsCollector collector, boolean all) {
    MetricsRecordBuilder record = collector.addRecord("HeadwayNodeManager").setContext("yarn");
    for (Metric metric : Metric.values()) {
      if (metric.info.name().endsWith("Total")) {
        record.addCounter(metric.info, get(metric));
      } else {
        record.addGauge(metric.info, get(metric));
      }
    }
  }
}
