package dev.headway.bench.replay.trace;

import dev.headway.bench.replay.trace.Lines.Line;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text that tracing tools print. A row has the patterns of an event, a remark and a loss. */
enum Tracer {
  /** {@code 8,0 3 1 0.000000000 697 Q WS 223490 + 8 [java]}. */
  BLKPARSE(
      "blkparse",
      "device, CPU, sequence, time, PID, action and RWBS",
      "\\s*+(?<device>\\d++,\\d++)\\s++\\d++\\s++-?\\d++\\s++(?<time>-?\\d++\\.\\d++)\\s++"
          // A message may have its cgroup's number before the action.
          + "(?<pid>\\d++)\\s++(?:\\p{XDigit}++,\\p{XDigit}++\\s++)?(?<action>[A-Z]{1,2}+|m)"
          // After the range come the name, and with -t the time since the last stage.
          + "(?:\\s++(?:(?<rwbs>[A-Z]++)\\s++(?<sector>\\d++)\\s++\\+\\s++(?<size>\\d++)"
          + "(?:\\s++(?:[\\[(].*)?)?"
          // A flush has no range, and a command to the drive has its bytes in round brackets.
          + "|(?<other>[A-Z]++\\s++(\\d++\\s++)?[\\[(].*|[FN][A-Z]*+(\\s++\\d++)?\\s*+)|.*))?",
      "\\s*+(CPU\\s*\\d+\\s*[:(]|Total\\s*[:(]|(PC )?(Read|Write)s? [A-Za-z.]+:|IO unplugs:"
          + "|(Allocation|Dispatch|Completion) wait:|Throughput \\(|Events \\(|Skips:"
          + "|Input file |=== |\\^C|discarded traces |Bad (fs|pc) action |Unknown action "
          + "|(merge|issue|complete) not found for |sector alias \\(|cpu \\d+ trace info "
          + "|\\(\\d+,\\d+\\): skipping |You have \\d+ .*dropped|Consider using a larger "
          + "|.{0,32}\\(\\d+(, \\.\\.\\.)?\\)\\s*$)",
      "^Skips: [1-9]|\\(dropped [1-9]|^You have .*dropped"),

  /**
   * The kernel's block tracepoints, as ftrace, trace-cmd report and perf script print them: {@code
   * java-4101 [001] ..... 5000.000000: block_bio_queue: 8,16 R 2048000 + 256 [java]}.
   */
  FTRACE(
      "ftrace",
      "task, CPU, time and event",
      "\\s*+.{0,32}?[- /](?<pid>\\d++)\\s++(?:\\([-\\d ]++\\)\\s++)?\\[\\d++]\\s++"
          + "(?:[\\w.]{4,6}\\s++)?(?<time>\\d++\\.\\d++):\\s++(?:block:)?(?<action>[\\w:]*)"
          // A request's events have its bytes and a command in round brackets before the range.
          + "(?:\\s++(?<device>\\d++,\\d++)\\s++(?<rwbs>[A-Z]++)\\s++"
          + "(?:(?:\\d++\\s++)?\\([^)]*+\\)\\s++)?"
          + "(?<sector>\\d++)\\s++\\+\\s++(?<size>\\d++)(?:\\s.*)?|.*)",
      "(cpus=\\d+|version = \\d+|CPU \\d+ is empty|CPU:\\d+ \\[.*EVENTS.*])$",
      "EVENTS"),

  /**
   * bcc's biosnoop, which prints each request as it completes, in bytes. It is no plain table: a
   * process's name may hold spaces, and the disk's may be blank. It runs until Ctrl-C, whose echo
   * is in a copy of the screen.
   */
  BIOSNOOP(
      "biosnoop",
      "time, name, PID, disk, type, sector and bytes",
      "\\s*+(?<time>-?\\d++\\.\\d++) .{0,32}?(?<= )(?<pid>-?\\d++) ++"
          + "(?:(?<device>(?!\\d++ )\\S++) ++)?(?<rwbs>[A-Z]++) ++(?<sector>-?\\d++) ++"
          + "(?<size>\\d++)(?:\\s.*)?",
      "\\^C$|(Possibly lost|lost) \\d+ (samples|events)",
      "lost");

  /** The others have no header, and are known by their events. */
  static final String BIOSNOOP_HEADER = "\\s*TIME\\(s\\) +COMM +PID +DISK +T +SECTOR +BYTES\\b.*";

  /**
   * blkparse takes its first event's time from each in 64 unsigned bits, and prints the low 32 bits
   * of the seconds. So an event from before the first one counts back from this time.
   */
  private static final BigDecimal WRAP_NANOS = new BigDecimal("1266874889709551616");

  private static final double DAY_NANOS = 86_400e9;

  private final String tool;
  private final String fields;
  private final Pattern event;
  private final Pattern remark;
  private final Pattern loss;

  Tracer(String tool, String fields, String event, String remark, String loss) {
    this.tool = tool;
    this.fields = fields;
    this.event = Pattern.compile(event, Pattern.DOTALL);
    this.remark = Pattern.compile(remark);
    this.loss = Pattern.compile(loss);
  }

  boolean isEvent(Line line) {
    return event.matcher(line.text()).matches();
  }

  /** Whether the line is something else that the tool prints, such as a summary. */
  boolean isRemark(Line line) {
    return !isEvent(line) && remark.matcher(line.text()).lookingAt();
  }

  /** Reads the lines of one file. */
  final class Reader implements Consumer<Line> {
    private final Recording recording;
    private boolean moreFollowedSize;

    Reader(Recording recording) {
      this.recording = recording;
      recording.format(tool + " text", false);
    }

    @Override
    public void accept(Line line) {
      Matcher found = event.matcher(line.text());
      if (found.matches()) {
        Stage stage = Tracer.this == BIOSNOOP ? Stage.C : Stage.of(found.group("action"));
        if (stage != null) {
          add(stage, found, line);
        }
      } else if (!isRemark(line)) {
        throw new UnreadableException("expected %s, as %s prints them", fields, tool);
      } else if (loss.matcher(line.text()).find()) {
        recording.note("The tracer reports lost events, so some requests are missing.");
      }
    }

    private void add(Stage stage, Matcher found, Line line) {
      String device = Objects.toString(found.group("device"), "");
      if (found.group("size") == null) {
        if (Tracer.this == FTRACE) {
          throw new UnreadableException("expected 'DEVICE RWBS SECTOR + COUNT' after the event");
        }
        if (found.group("other") == null) {
          throw new UnreadableException("expected 'RWBS SECTOR + COUNT' after the action");
        }
        recording.leaveOut(stage, device);
        return;
      }
      // A tracer that is killed stops in mid-line, and what is left of a size is another size.
      boolean moreFollows = found.end("size") < line.text().length();
      if (!line.ended() && !moreFollows && moreFollowedSize) {
        throw new UnreadableException("the file ends in its size, which may have lost digits");
      }
      moreFollowedSize = moreFollows;
      BigDecimal nanos = unwrapped(Unit.SECONDS.nanos(found.group("time")));
      Operation operation = Operation.ofRwbs(found.group("rwbs"));
      Unit sizes = Tracer.this == BIOSNOOP ? Unit.BYTES : Unit.SECTORS;
      long length = sizes.bytes("the size", found.group("size"));
      // The sector of a request that moves no data is often 2^64 - 1.
      if (operation == Operation.OTHER || length == 0) {
        recording.leaveOut(stage, device);
      } else {
        long offset = Unit.SECTORS.bytes("the sector", found.group("sector"));
        recording.add(stage, device, found.group("pid"), operation, nanos, offset, length);
      }
    }

    private BigDecimal unwrapped(BigDecimal nanos) {
      BigDecimal early = nanos.subtract(WRAP_NANOS);
      if (Tracer.this != BLKPARSE || early.signum() > 0 || early.doubleValue() < -DAY_NANOS) {
        return nanos;
      }
      recording.note(
          "Times just under 1266874889.71 s were read as times just before 0: blkparse prints an"
              + " event from before its first one so.");
      return early;
    }
  }
}
