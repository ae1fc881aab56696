package dev.headway.bench.replay.trace;

import static dev.headway.bench.replay.trace.UnreadableException.quote;

import dev.headway.bench.replay.trace.Lines.Line;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A trace in text. Its first lines tell its format, and where its titles and header end. */
final class TextTrace {
  private static final int SAMPLE_LINES = 1000;
  private static final String FORMATS =
      "give blkparse, ftrace or biosnoop text, binary blktrace, an MSR, SPC, Alibaba, Tencent,"
          + " SYSTOR or DiskSim trace, or CSV under a header such as time_s,pid,op,lba,size_bytes";

  /** A row that starts with a spreadsheet's error is a damaged request, and no comment. */
  private static final Pattern COMMENT =
      Pattern.compile("\\s*+#(?!N/A|DIV/0!|NAME\\?|(?:VALUE|REF|NUM|NULL)!)");

  /** A number, also one in groups of digits that no format takes. */
  private static final Pattern NUMERIC = Pattern.compile("[-+]?\\.?\\d[\\d.]*+([eE][-+]?\\d+)?");

  private final Recording recording;
  private final List<Line> sample = new ArrayList<>();

  /** Titles and the header, which come again where files were joined. */
  private final Set<String> headings = new HashSet<>();

  private TextTrace(Recording recording) {
    this.recording = recording;
  }

  static void read(Reader reader, Recording recording) throws IOException {
    new TextTrace(recording).read(new Lines(reader));
  }

  private void read(Lines lines) throws IOException {
    Line next = lines.next();
    while (next != null && sample.size() < SAMPLE_LINES) {
      sample.add(next);
      next = lines.next();
    }
    if (sample.isEmpty()) {
      return;
    }
    Consumer<Line> format = detect();
    sample.forEach(line -> add(line, format));
    for (; next != null; next = lines.next()) {
      add(next, format);
    }
  }

  private void add(Line line, Consumer<Line> format) {
    if (isComment(line) || headings.contains(line.text())) {
      return;
    }
    try {
      format.accept(line);
    } catch (UnreadableException e) {
      throw fault(line, e.getMessage() + ". Mend or remove the line");
    }
  }

  private Consumer<Line> detect() {
    Tracer tracer =
        Stream.of(Tracer.BLKPARSE, Tracer.FTRACE)
            .filter(format -> sample.stream().anyMatch(format::isEvent))
            .findFirst()
            .orElse(null);
    for (int i = 0; i < sample.size(); i++) {
      Line line = sample.get(i);
      if (tracer != null && tracer.isRemark(line)) {
        continue;
      }
      if (tracer != null && (isData(line) || tracer.isEvent(line))) {
        return tracer.new Reader(recording);
      }
      if (isData(line)) {
        return withoutHeader(line, rowsFrom(i));
      }
      headings.add(line.text());
      Consumer<Line> format = tracer == null ? underHeader(line, rowsFrom(i + 1)) : null;
      if (format != null) {
        return format;
      }
      if (!isComment(line)) {
        recording.title(line);
      }
    }
    throw unknown(sample.get(0));
  }

  private List<String> rowsFrom(int index) {
    return sample.stream().skip(index).filter(row -> !isComment(row)).map(Line::text).toList();
  }

  private Consumer<Line> withoutHeader(Line line, List<String> rows) {
    Separator separator = Separator.of(line.text());
    List<String> fields = separator.split(line.text());
    Dialect dialect = Dialect.ofRow(fields, separator).orElseThrow(() -> unknown(line));
    // SPC allows any fields after its own.
    int most = dialect == Dialect.SPC ? Integer.MAX_VALUE : dialect.header.size();
    return new Columns(
        dialect,
        separator == Separator.TAB && dialect != Dialect.SYSTOR ? Separator.SPACES : separator,
        new Header(dialect.header),
        Math.max(most, fields.size()),
        rows,
        recording);
  }

  /** The format that a line announces, or null if it is not a header. */
  private @Nullable Consumer<Line> underHeader(Line line, List<String> rows) {
    if (line.text().matches(Tracer.BIOSNOOP_HEADER)) {
      return Tracer.BIOSNOOP.new Reader(recording);
    }
    String text = line.text().replaceFirst("^\\s*#+ *", "");
    Separator separator = Separator.of(text);
    List<String> names = separator.split(text);
    Dialect dialect = Dialect.ofHeader(names).orElse(null);
    Header header = new Header(dialect == null ? names : dialect.spellOut(names));
    List<String> missing = header.missing();
    if (missing.isEmpty()) {
      return new Columns(dialect, separator, header, names.size(), rows, recording);
    }
    if (missing.size() <= 2 && !isComment(line) && !rows.isEmpty() && !isKnownRow(rows.get(0))) {
      if (separator.split(rows.get(0)).size() == names.size()) {
        throw fault(line, "the header has no column for " + String.join(" or ", missing));
      }
    }
    return null;
  }

  private static boolean isKnownRow(String row) {
    Separator separator = Separator.of(row);
    return Dialect.ofRow(separator.split(row), separator).isPresent();
  }

  /** A damaged first row must not pass for a title, so this asks for less than any format does. */
  private static boolean isData(Line line) {
    List<String> words =
        Stream.of(line.text().split("[\\s,;|\"]+")).filter(word -> !word.isEmpty()).toList();
    long numbers = words.stream().filter(NUMERIC.asMatchPredicate()).count();
    return !isComment(line) && numbers >= 2 && 2 * numbers >= words.size();
  }

  private static boolean isComment(Line line) {
    return COMMENT.matcher(line.text()).lookingAt();
  }

  private static UnreadableException unknown(Line line) {
    return fault(line, "it is in no known format: " + FORMATS);
  }

  private static UnreadableException fault(Line line, String message) {
    String text = quote(line.text().strip());
    return new UnreadableException("line %d: %s: %s", line.number(), message, text);
  }
}
