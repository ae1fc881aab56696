package dev.headway.bench.replay.trace;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** blkparse's default output: {@code 8,0 3 1 0.000000000 697 Q WS 223490 + 8 [java]}. */
final class Blkparse implements LineFormat {
  private static final Pattern EVENT =
      Pattern.compile(
          "\\s*(\\d++,\\d++)\\s++\\d++\\s++\\d++\\s++(\\d++\\.\\d++)\\s++(\\d++)\\s++"
              + "([ABCDFGIMPQRSTUXZm]|UT)\\s++([A-Z]++)(?:\\s++(.*))?",
          Pattern.DOTALL);

  /** With -t, the time since the last stage follows in round brackets. */
  private static final Pattern RANGE =
      Pattern.compile("(\\d++)\\s++\\+\\s++(\\d++)\\s++[\\[(].*", Pattern.DOTALL);

  /** A flush has no range, and a command to the drive has its bytes in round brackets. */
  private static final Pattern NO_RANGE = Pattern.compile("(\\d++\\s++)?[\\[(].*", Pattern.DOTALL);

  /** What blktrace and blkparse print around the events, with the process names of blkparse -s. */
  private static final Pattern SUMMARY =
      Pattern.compile(
          "\\s*(CPU\\s*\\d+\\s*[:(]|Total\\s*[:(]|(PC )?(Read|Write)s? [A-Za-z.]+:|IO unplugs:"
              + "|(Allocation|Dispatch|Completion) wait:|Throughput \\(|Events \\(|Skips:"
              + "|Input file |=== |\\S.{0,31} \\(\\d+(, \\.\\.\\.)?\\)\\s*$)");

  static boolean isEvent(String line) {
    return EVENT.matcher(line).matches();
  }

  static boolean isSummary(String line) {
    return SUMMARY.matcher(line).lookingAt();
  }

  @Override
  public String name() {
    return "blkparse text";
  }

  @Override
  public @Nullable Event parse(String line) {
    Matcher event = EVENT.matcher(line);
    if (!event.matches()) {
      if (isSummary(line)) {
        return null;
      }
      throw new UnreadableException(
          "expected device, CPU, sequence, time, PID, action and RWBS, as blkparse prints them");
    }
    Stage stage = Stage.ofAction(event.group(4));
    if (stage == null) {
      return null;
    }
    String rest = event.group(6) == null ? "" : event.group(6);
    Matcher range = RANGE.matcher(rest);
    boolean hasRange = range.matches();
    if (!hasRange && !NO_RANGE.matcher(rest).matches()) {
      throw new UnreadableException("expected 'SECTOR + COUNT [NAME]' after the RWBS letters");
    }
    return new Event(
        stage,
        Numbers.nanos(event.group(2), Numbers.SECOND_NANOS),
        event.group(1),
        event.group(3),
        hasRange ? Operation.ofRwbs(event.group(5)) : Operation.OTHER,
        hasRange ? Numbers.bytes("the sector", range.group(1), Numbers.SECTOR_BYTES) : 0,
        hasRange ? Numbers.bytes("the count", range.group(2), Numbers.SECTOR_BYTES) : 0);
  }
}
