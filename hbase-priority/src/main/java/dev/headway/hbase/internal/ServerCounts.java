package dev.headway.hbase.internal;

import dev.headway.client.internal.Notices;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hadoop.metrics2.MetricsCollector;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.lib.Interns;

/** What a RegionServer counts, as a metrics2 source. A test holds docs/metrics.md to it. */
final class ServerCounts implements MetricsSource {
  private static final String NAME = "HeadwayRegionServer";

  final LongAdder highBlockReads = new LongAdder();
  final LongAdder slowHighReads = new LongAdder();
  final LongAdder deniedHigh = new LongAdder();
  private final AtomicBoolean published = new AtomicBoolean();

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
    collector
        .addRecord(NAME)
        .setContext("regionserver")
        .addCounter(
            Interns.info("HighBlockReadsTotal", "HFile blocks read from HDFS with priority high"),
            highBlockReads.sum())
        .addCounter(
            Interns.info(
                "SlowHighReadsTotal", "Those that took longer than headway.hbase.slow.read"),
            slowHighReads.sum())
        .addCounter(
            Interns.info("DeniedHighTotal", "Gets and Scans whose user may not have high"),
            deniedHigh.sum());
  }
}
