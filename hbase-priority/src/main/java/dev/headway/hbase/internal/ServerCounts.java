package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.internal.Notices;
import dev.headway.status.CallFigure;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hadoop.metrics2.MetricsCollector;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.lib.Interns;

/** What a RegionServer counts, as a metrics2 source. A test holds docs/metrics.md to it. */
final class ServerCounts implements MetricsSource {
  private static final String NAME = "HeadwayRegionServer";

  final LongAdder deniedTenants = new LongAdder();
  final LongAdder highBlockReads = new LongAdder();
  final LongAdder slowHighReads = new LongAdder();
  final LongAdder deniedHigh = new LongAdder();
  final LongAdder heldCalls = new LongAdder();
  final LongAdder queueFaults = new LongAdder();
  private final CallTimes[] times = new CallTimes[Priority.values().length];
  private final AtomicBoolean published = new AtomicBoolean();

  ServerCounts() {
    for (Priority priority : Priority.values()) {
      times[priority.ordinal()] = new CallTimes(System.nanoTime());
    }
  }

  /** Records a call that has ended. Its whole time includes that in the queue. */
  void called(Priority priority, long queueNanos, long callNanos) {
    times[priority.ordinal()].add(queueNanos, callNanos, System.nanoTime());
  }

  Map<CallFigure, Number> figuresOf(Priority priority) {
    return times[priority.ordinal()].figures(System.nanoTime());
  }

  /** Registers the source, the first time. */
  void publish() {
    if (!published.getAndSet(true)) {
      try {
        DefaultMetricsSystem.instance().register(NAME, "Headway's priorities in HBase", this);
      } catch (RuntimeException e) {
        Notices.once("could not publish the RegionServer's metrics: " + e);
      }
    }
  }

  @Override
  public void getMetrics(MetricsCollector collector, boolean all) {
    MetricsRecordBuilder record = collector.addRecord(NAME).setContext("regionserver");
    for (Priority priority : Priority.values()) {
      figuresOf(priority).forEach((figure, value) -> add(record, priority, figure, value));
    }
    record.addCounter(
        Interns.info(
            "DeniedTenantsTotal", "Reads whose user may not name the tenant that they named"),
        deniedTenants.sum());
    record
        .addCounter(
            Interns.info("HighBlockReadsTotal", "HFile blocks read from HDFS with priority high"),
            highBlockReads.sum())
        .addCounter(
            Interns.info(
                "SlowHighReadsTotal", "Those that took longer than headway.hbase.slow.read"),
            slowHighReads.sum())
        .addCounter(
            Interns.info("DeniedHighTotal", "Gets and Scans whose user may not have high"),
            deniedHigh.sum())
        .addCounter(
            Interns.info("HeldCallsTotal", "Calls that were held in front of HBase's queue"),
            heldCalls.sum())
        .addCounter(
            Interns.info("QueueFaultsTotal", "Faults after which calls went unordered"),
            queueFaults.sum());
  }

  private static void add(
      MetricsRecordBuilder record, Priority priority, CallFigure figure, Number value) {
    // metrics2 has no counter with a fraction.
    if (figure == CallFigure.CALLS) {
      record.addCounter(figure.info(priority), value.longValue());
    } else {
      record.addGauge(figure.info(priority), value.doubleValue());
    }
  }
}
