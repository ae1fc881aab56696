package dev.headway.bench.replay.trace;

import dev.headway.bench.replay.trace.Lines.Line;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The kernel's block tracepoints, as ftrace, trace-cmd report and perf script print them: {@code
 * java-4101 [001] ..... 5000.000000: block_bio_queue: 8,16 R 2048000 + 256 [java]}.
 */
final class Ftrace implements TracerFormat {
  private static final Pattern EVENT =
      Pattern.compile(
          "\\s*+.{0,32}?[- /](?<pid>\\d++)\\s++(?:\\([-\\d ]++\\)\\s++)?\\[\\d++]\\s++"
              + "(?:[\\w.]{4,6}\\s++)?(?<time>\\d++\\.\\d++):\\s++(?:block:)?(?<name>[\\w:]*)"
              + "(?<rest>.*)",
          Pattern.DOTALL);

  /** A request's events have its bytes and a command in round brackets before the range. */
  private static final Pattern RANGE =
      Pattern.compile(
          "\\s++(?<device>\\d++,\\d++)\\s++(?<rwbs>[A-Z]++)\\s++(?:(?:\\d++\\s++)?\\([^)]*+\\)\\s++)?"
              + "(?<sector>\\d++)\\s++\\+\\s++(?<count>\\d++)(?:\\s.*)?",
          Pattern.DOTALL);

  private static final Pattern HEADING =
      Pattern.compile("cpus=\\d+|version = \\d+|CPU \\d+ is empty");
  private static final Pattern LOSS = Pattern.compile("CPU:\\d+ \\[.*EVENTS.*]");

  private static final Map<String, Stage> STAGES =
      Map.of(
          "block_bio_queue:", Stage.QUEUED,
          "block_rq_insert:", Stage.INSERTED,
          "block_rq_issue:", Stage.ISSUED,
          "block_rq_complete:", Stage.COMPLETED);

  private final Consumer<String> notes;
  private final CutLines cuts = new CutLines();

  Ftrace(Consumer<String> notes) {
    this.notes = notes;
  }

  @Override
  public boolean isEvent(String line) {
    return EVENT.matcher(line).matches();
  }

  @Override
  public boolean isRemark(String line) {
    return HEADING.matcher(line).matches() || LOSS.matcher(line).matches();
  }

  @Override
  public String name() {
    return "ftrace text";
  }

  @Override
  public @Nullable Event parse(Line line) {
    Matcher event = EVENT.matcher(line.text());
    if (!event.matches()) {
      if (!isRemark(line.text())) {
        throw new UnreadableException("expected task, CPU, time and event, as ftrace prints them");
      }
      if (LOSS.matcher(line.text()).matches()) {
        notes.accept(Recording.LOSS);
      }
      return null;
    }
    Stage stage = STAGES.get(event.group("name"));
    if (stage == null) {
      return null;
    }
    Matcher range = RANGE.matcher(event.group("rest"));
    if (!range.matches()) {
      throw new UnreadableException("expected 'DEVICE RWBS SECTOR + COUNT' after the event's name");
    }
    cuts.check(line, event.start("rest") + range.end("count"));
    return Event.atSector(
        stage,
        Numbers.nanos(event.group("time"), Numbers.SECOND_NANOS),
        range.group("device"),
        event.group("pid"),
        Operation.ofRwbs(range.group("rwbs")),
        range.group("sector"),
        Numbers.bytes("the count", range.group("count"), Numbers.SECTOR_BYTES));
  }
}
