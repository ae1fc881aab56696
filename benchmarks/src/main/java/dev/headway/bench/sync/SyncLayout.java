package dev.headway.bench.sync;

import static dev.headway.bench.report.ArmResult.soundFigure;
import static dev.headway.bench.report.Table.number;

import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.report.OldLayout;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Table;
import dev.headway.bench.report.Table.Column;
import dev.headway.core.journal.WriteState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Shows the syncs' latency and where their bytes went, and how well writes were predicted. */
final class SyncLayout implements OldLayout {
  private static final String SYNCS_KEY =
      "A latency is that of a record's write and hsync. SSD is what the kernel wrote to it, and"
          + " disk logs and padding are what the journal wrote to hard disks' logs. Right is the"
          + " share of those writes that were slow or not as predicted.";

  private static final List<Column> SYNCS =
      List.of(
          Column.of("syncs", "syncs", 0),
          Column.of("errors", "errors", 0),
          Column.of("mean ms", "mean_ms", 2),
          Column.of("p99 ms", "p99_ms", 2),
          Column.of("p99.9 ms", "p999_ms", 1),
          scaled("SSD MB", "ssd_bytes", 1e-6),
          scaled("disk logs", "disk_log_bytes", 1e-6),
          scaled("padding", "padding_bytes", 1e-6),
          scaled("right %", "prediction_accuracy", 100));

  private static final List<Column> PREDICTIONS =
      List.of(
          Column.of("writes", "writes", 0),
          scaled("as fast %", "as_fast", 100),
          scaled("as middle %", "as_middle", 100),
          scaled("as slow %", "as_slow", 100));

  @Override
  public String summary(ArmResult arm) {
    if (arm.name().equals(Arm.PREDICTOR)) {
      return "right "
          + number(100 * arm.figure("prediction_accuracy").orElse(0), 1)
          + "% of the time";
    }
    return "mean %s ms, p99 %s ms, %s MB to the SSD"
        .formatted(
            number(arm.figure("mean_ms"), 2),
            number(arm.figure("p99_ms"), 2),
            number(arm.figure("ssd_bytes").orElse(0) / 1e6, 0));
  }

  @Override
  public List<Table> tables(List<ArmResult> arms) {
    List<ArmResult> states = new ArrayList<>();
    for (String state : Stream.of(WriteState.values()).map(PredictorTrial::key).toList()) {
      ArmResult.sound(arms, Arm.PREDICTOR)
          .flatMap(arm -> arm.part(state, state))
          .ifPresent(states::add);
    }
    List<ArmResult> syncing = arms.stream().filter(a -> a.figure("syncs").isPresent()).toList();
    return List.of(
        Table.of("Syncs", SYNCS_KEY, SYNCS, syncing),
        Table.of(
            "The predictor alone",
            "Each row has the writes of one true state, by what was predicted for them.",
            PREDICTIONS,
            states));
  }

  @Override
  public List<String> comparisons(List<ArmResult> arms) {
    List<String> sentences = new ArrayList<>();
    double gain = ratio(arms, Arm.STOCK, Arm.SSD_LOG, "mean_ms");
    if (Double.isFinite(gain)) {
      sentences.add("ssd-log: mean " + number(gain, 1) + "x below stock");
    }
    for (Arm arm : Arm.ALL) {
      Arm base = arm.bulk() ? Arm.SSD_LOG_BULK : Arm.SSD_LOG;
      double bytes = ratio(arms, arm, base, "ssd_bytes");
      if (arm.usesHardDiskLogs() && Double.isFinite(bytes)) {
        sentences.add(
            "%s: SSD bytes %s%%, mean %sx and p99 %sx of %s"
                .formatted(
                    arm.name(),
                    number(100 * bytes, 0),
                    number(ratio(arms, arm, base, "mean_ms"), 2),
                    number(ratio(arms, arm, base, "p99_ms"), 2),
                    base.name()));
      }
    }
    ArmResult.sound(arms, Arm.PREDICTOR)
        .ifPresent(arm -> sentences.add("predictor: " + summary(arm)));
    return sentences;
  }

  @Override
  public List<Plot> plots(List<ArmResult> arms, String deviceLabel) {
    return LatencyPlot.of("Latency of a sync", arms, deviceLabel);
  }

  @Override
  public String modelledCaveat() {
    return "These figures come from modelled drives, not physical ones. Their write buffer and"
        + " pauses are built from the paper whose method is measured, and so cannot confirm it. To"
        + " measure drives of your own, add --hdd DIR and --ssd DIR.";
  }

  private static Column scaled(String heading, String figure, double factor) {
    return new Column(
        heading, arm -> arm.figure(figure).stream().map(value -> value * factor).findAny(), 1);
  }

  private static double ratio(List<ArmResult> arms, Arm arm, Arm other, String figure) {
    return soundFigure(arms, arm.name(), figure) / soundFigure(arms, other.name(), figure);
  }
}
