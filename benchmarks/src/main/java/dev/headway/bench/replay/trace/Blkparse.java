package dev.headway.bench.replay.trace;

import dev.headway.bench.replay.trace.Lines.Line;
import java.math.BigDecimal;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** blkparse's default output: {@code 8,0 3 1 0.000000000 697 Q WS 223490 + 8 [java]}. */
final class Blkparse implements TracerFormat {
  /** A message may have its cgroup's number before the action. */
  private static final Pattern EVENT =
      Pattern.compile(
          "\\s*+(?<device>\\d++,\\d++)\\s++\\d++\\s++-?\\d++\\s++(?<time>-?\\d++\\.\\d++)\\s++"
              + "(?<pid>\\d++)\\s++(?:\\p{XDigit}++,\\p{XDigit}++\\s++)?(?<action>[A-Z]{1,2}+|m)"
              + "(?:\\s++(?<rest>.*))?",
          Pattern.DOTALL);

  /** The name follows, and with -t the time since the last stage. Replay needs neither. */
  private static final Pattern RANGE =
      Pattern.compile(
          "(?<rwbs>[A-Z]++)\\s++(?<sector>\\d++)\\s++\\+\\s++(?<count>\\d++)(?:\\s++(?:[\\[(].*)?)?",
          Pattern.DOTALL);

  /** A flush has no range, and a command to the drive has its bytes in round brackets. */
  private static final Pattern NO_RANGE =
      Pattern.compile(
          "[A-Z]++\\s++(\\d++\\s++)?[\\[(].*|[FN][A-Z]*+(\\s++\\d++)?\\s*+", Pattern.DOTALL);

  /** What blktrace and blkparse print around the events, on either of their outputs. */
  private static final Pattern REMARK =
      Pattern.compile(
          "\\s*+(CPU\\s*\\d+\\s*[:(]|Total\\s*[:(]|(PC )?(Read|Write)s? [A-Za-z.]+:|IO unplugs:"
              + "|(Allocation|Dispatch|Completion) wait:|Throughput \\(|Events \\(|Skips:"
              + "|Input file |=== |\\^C|discarded traces |Bad (fs|pc) action |Unknown action "
              + "|(merge|issue|complete) not found for |sector alias \\(|cpu \\d+ trace info "
              + "|\\(\\d+,\\d+\\): skipping |You have \\d+ .*dropped|Consider using a larger "
              + "|.{0,32}\\(\\d+(, \\.\\.\\.)?\\)\\s*$)");

  private static final Pattern LOSS =
      Pattern.compile("^Skips: [1-9]|\\(dropped [1-9]|^You have .*dropped");

  /**
   * blkparse takes its first event's time from each in 64 unsigned bits, and prints the low 32 bits
   * of the seconds. So an event from before the first one counts back from this time.
   */
  private static final BigDecimal WRAP_NANOS = new BigDecimal("1266874889709551616");

  private static final BigDecimal DAY_NANOS = BigDecimal.valueOf(86_400 * Numbers.SECOND_NANOS);

  private final Consumer<String> notes;
  private final CutLines cuts = new CutLines();

  Blkparse(Consumer<String> notes) {
    this.notes = notes;
  }

  @Override
  public boolean isEvent(String line) {
    return EVENT.matcher(line).matches();
  }

  @Override
  public boolean isRemark(String line) {
    return !isEvent(line) && REMARK.matcher(line).lookingAt();
  }

  @Override
  public String name() {
    return "blkparse text";
  }

  @Override
  public @Nullable Event parse(Line line) {
    Matcher event = EVENT.matcher(line.text());
    if (!event.matches()) {
      if (!isRemark(line.text())) {
        throw new UnreadableException(
            "expected device, CPU, sequence, time, PID, action and RWBS, as blkparse prints them");
      }
      if (LOSS.matcher(line.text()).find()) {
        notes.accept(Recording.LOSS);
      }
      return null;
    }
    Stage stage = Stage.ofAction(event.group("action"));
    if (stage == null) {
      return null;
    }
    String rest = event.group("rest") == null ? "" : event.group("rest");
    Matcher range = RANGE.matcher(rest);
    if (!range.matches()) {
      if (NO_RANGE.matcher(rest).matches()) {
        return Event.other(stage, event.group("device"));
      }
      throw new UnreadableException("expected 'RWBS SECTOR + COUNT' after the action");
    }
    cuts.check(line, event.start("rest") + range.end("count"));
    return Event.atSector(
        stage,
        nanos(event.group("time")),
        event.group("device"),
        event.group("pid"),
        Operation.ofRwbs(range.group("rwbs")),
        range.group("sector"),
        Numbers.bytes("the count", range.group("count"), Numbers.SECTOR_BYTES));
  }

  private BigDecimal nanos(String time) {
    BigDecimal nanos = Numbers.nanos(time, Numbers.SECOND_NANOS);
    BigDecimal unwrapped = nanos.subtract(WRAP_NANOS);
    if (unwrapped.signum() > 0 || unwrapped.negate().compareTo(DAY_NANOS) > 0) {
      return nanos;
    }
    notes.accept(
        "Times just under 1266874889.71 s were read as times just before 0: blkparse prints an"
            + " event from before its first one so.");
    return unwrapped;
  }
}
