package dev.headway.bench.bulk;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.OldLayout;
import dev.headway.bench.report.Table;
import dev.headway.bench.report.Table.Column;
import java.util.ArrayList;
import java.util.List;

/** Shows the streams' speed and waits, and the small readers' latency against stock. */
final class BulkLayout implements OldLayout {
  private static final String STREAMS_KEY =
      "MB/s counts the streams' bytes that reached the disk, and read and write are its parts."
          + " Readers got is what their clients received, so no cache served them if it is near"
          + " read. A seek is a command that starts a track or more from the last one's end. A wait"
          + " is the longest that any stream's call made no progress.";

  private static final String SMALL_KEY =
      "The reads carry no priority. Latency counts from each one's intended start. The last two"
          + " columns are what the disk did for one read, which shows that no cache served it.";

  private static final List<Column> STREAMS =
      List.of(
          Column.of("MB/s", "bulk_mb_s", 1),
          Column.of("read", "bulk_read_mb_s", 1),
          Column.of("write", "bulk_write_mb_s", 1),
          Column.of("readers got", "client_read_mb_s", 1),
          Column.of("seeks", "seeks", 0),
          Column.of("seeks/s", "seeks_per_s", 1),
          Column.of("wait s", "longest_wait_s", 2),
          Column.of("disk %", "disk_busy_percent", 0),
          Column.of("CPU %", "cpu_busy_percent", 0));

  private record Kind(String key, String title) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind(SmallReaders.GETS, "HBase Gets"),
          new Kind(SmallRead.PREAD.key(), "1 MiB preads"),
          new Kind(SmallRead.SEEK_THEN_READ.key(), "Seek-then-reads"));

  @Override
  public String summary(ArmResult arm) {
    return number(arm.figure("bulk_mb_s"), 0)
        + " MB/s, "
        + number(arm.figure("seeks"), 0)
        + " seeks, longest wait "
        + number(arm.figure("longest_wait_s"), 1)
        + " s";
  }

  @Override
  public List<Table> tables(List<ArmResult> arms) {
    List<Table> tables = new ArrayList<>(List.of(Table.of("Streams", STREAMS_KEY, STREAMS, arms)));
    for (Kind kind : KINDS) {
      String key = kind.key() + ".";
      List<Column> columns =
          List.of(
              Column.of("count", key + "count", 0),
              Column.of("errors", key + "errors", 0),
              Column.of("mean ms", key + "mean_ms", 1),
              Column.of("p50 ms", key + "p50_ms", 1),
              Column.of("p99 ms", key + "p99_ms", 1),
              Column.of("cmds/read", key + "disk_commands_per_read", 2),
              Column.of("KiB/read", key + "disk_kib_per_read", 0));
      List<ArmResult> own = arms.stream().filter(a -> a.figure(key + "count").isPresent()).toList();
      tables.add(Table.of(kind.title(), SMALL_KEY, columns, own));
    }
    return tables;
  }

  @Override
  public List<String> comparisons(List<ArmResult> arms) {
    List<String> sentences = new ArrayList<>();
    for (String other : List.of(Arm.ONE_STREAM.name(), Arm.STOCK)) {
      double speed = ratio(arms, Arm.HEADWAY.name(), other, "bulk_mb_s");
      if (Double.isFinite(speed)) {
        sentences.add("headway: bulk " + number(100 * speed, 1) + "% of " + other);
      }
    }
    for (Arm arm : Arm.ALL) {
      if (arm.agent() && arm.smallReads()) {
        KINDS.forEach(kind -> compare(arms, arm.name(), kind, sentences));
      }
    }
    return sentences;
  }

  private static void compare(
      List<ArmResult> arms, String name, Kind kind, List<String> sentences) {
    String stock = name.replace("headway", "stock");
    double mean = ratio(arms, name, stock, kind.key() + ".mean_ms");
    double p99 = ratio(arms, name, stock, kind.key() + ".p99_ms");
    if (Double.isFinite(mean) && Double.isFinite(p99)) {
      sentences.add(
          "%s, %s: mean %sx and p99 %sx of %s"
              .formatted(name, kind.title(), number(mean, 2), number(p99, 2), stock));
    }
  }

  private static double ratio(List<ArmResult> arms, String arm, String other, String figure) {
    return ArmResult.soundFigure(arms, arm, figure) / ArmResult.soundFigure(arms, other, figure);
  }
}
