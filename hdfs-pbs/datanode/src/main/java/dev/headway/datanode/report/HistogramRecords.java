package dev.headway.datanode.report;

import dev.headway.datanode.books.Buckets;
import dev.headway.datanode.books.Histograms;
import dev.headway.status.Figure;
import java.math.BigDecimal;
import java.util.function.Supplier;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.MetricsTag;
import org.apache.hadoop.metrics2.lib.Interns;

/** Writes histograms as Prometheus reads them. metrics2 has no such type, so they are counters. */
final class HistogramRecords {
  static final HistogramRecords FINE = new HistogramRecords(Buckets.boundsMillis());

  /** For tenants, of which there are many. Each bound is one of the fine ones. */
  static final HistogramRecords COARSE = new HistogramRecords(10, 30, 100, 500, 2500);

  private static final MetricsInfo BOUND = Interns.info("Le", "The upper bound, in seconds");
  private static final MetricsInfo WAITS = Interns.info("WaitSecondsBucket", "Waits up to le");
  private static final MetricsInfo WAIT_COUNT = Interns.info("WaitSecondsCount", "All waits");
  private static final MetricsInfo WAIT_SUM =
      Interns.info("WaitSecondsSum", "The time of all waits");
  private static final MetricsInfo SERVICES =
      Interns.info("ServiceSecondsBucket", "Operations that were at the disk for up to le");
  private static final MetricsInfo SERVICE_COUNT =
      Interns.info("ServiceSecondsCount", "All operations");
  private static final MetricsInfo SERVICE_SUM =
      Interns.info("ServiceSecondsSum", "The time of all operations at the disk");

  private final int[] boundsMillis;

  private HistogramRecords(int... boundsMillis) {
    this.boundsMillis = boundsMillis;
  }

  /** {@code records} gives a new record, with the account's labels, at each call. */
  void add(Histograms times, Supplier<MetricsRecordBuilder> records) {
    for (int millis : boundsMillis) {
      String seconds = BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString();
      records
          .get()
          .add(new MetricsTag(BOUND, seconds))
          .addCounter(WAITS, times.waits.countUpTo(millis))
          .addCounter(SERVICES, times.services.countUpTo(millis));
    }
    records
        .get()
        .add(new MetricsTag(BOUND, "+Inf"))
        .addCounter(WAITS, times.waits.count())
        .addCounter(SERVICES, times.services.count());
    records
        .get()
        .addCounter(WAIT_COUNT, times.waits.count())
        .add(new SecondsCounter(WAIT_SUM, Figure.seconds(times.waits.sumNanos())))
        .addCounter(SERVICE_COUNT, times.services.count())
        .add(new SecondsCounter(SERVICE_SUM, Figure.seconds(times.services.sumNanos())));
  }
}
