package dev.headway.bench.replay.trace;

import dev.headway.bench.replay.trace.Lines.Line;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The output of bcc's biosnoop, which prints each request as it completes. It is no plain table: a
 * process's name may hold spaces, and the disk's may be blank.
 */
final class Biosnoop implements LineFormat {
  private static final Pattern HEADER =
      Pattern.compile("\\s*TIME\\(s\\) +COMM +PID +DISK +T +SECTOR +BYTES\\b.*");
  private static final Pattern EVENT =
      Pattern.compile(
          "\\s*+(?<time>-?\\d++\\.\\d++) .{0,32}?(?<= )(?<pid>-?\\d++) ++"
              + "(?:(?<disk>(?!\\d++ )\\S++) ++)?(?<rwbs>[A-Z]++) ++(?<sector>-?\\d++) ++"
              + "(?<bytes>\\d++)(?:\\s.*)?",
          Pattern.DOTALL);
  private static final Pattern LOSS =
      Pattern.compile("(Possibly lost|lost) \\d+ (samples|events).*");

  private final Consumer<String> notes;
  private final CutLines cuts = new CutLines();

  Biosnoop(Consumer<String> notes) {
    this.notes = notes;
  }

  static boolean isHeader(String line) {
    return HEADER.matcher(line).matches();
  }

  @Override
  public String name() {
    return "biosnoop text";
  }

  @Override
  public @Nullable Event parse(Line line) {
    // It runs until Ctrl-C, whose echo is in a copy of the screen.
    if (line.text().equals("^C")) {
      return null;
    }
    if (LOSS.matcher(line.text()).matches()) {
      notes.accept(Recording.LOSS);
      return null;
    }
    Matcher event = EVENT.matcher(line.text());
    if (!event.matches()) {
      throw new UnreadableException(
          "expected time, name, PID, disk, type, sector and bytes, as biosnoop prints them");
    }
    cuts.check(line, event.end("bytes"));
    return Event.atSector(
        Stage.COMPLETED,
        Numbers.nanos(event.group("time"), Numbers.SECOND_NANOS),
        event.group("disk") == null ? "" : event.group("disk"),
        event.group("pid"),
        Operation.ofRwbs(event.group("rwbs")),
        event.group("sector"),
        Numbers.bytes("the size", event.group("bytes"), 1));
  }
}
