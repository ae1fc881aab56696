package dev.headway.bench.hibench;

import dev.headway.bench.batch.BatchJob.Timing;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads hibench.report. */
final class ReportFile {
  // Type, date, time, bytes and seconds, which bc writes with no zero before the point.
  private static final Pattern RUN =
      Pattern.compile("(\\w+) +[\\d-]+ +[\\d:]+ +(\\d{1,18}) +(\\d{0,9}\\.\\d{1,9})( .*)?");

  private ReportFile() {}

  /** The last run in the file. */
  static Timing lastRun(List<String> lines) throws IOException {
    String last = lines.stream().filter(line -> !line.isBlank()).reduce("", (first, next) -> next);
    Matcher run = RUN.matcher(last.strip());
    if (!run.matches() || Double.parseDouble(run.group(3)) == 0) {
      throw new IOException(
          "hibench.report does not end with a run in HiBench's usual columns: '" + last + "'");
    }
    return new Timing(run.group(1), Long.parseLong(run.group(2)), Double.parseDouble(run.group(3)));
  }
}
