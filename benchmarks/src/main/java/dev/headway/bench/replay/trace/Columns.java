package dev.headway.bench.replay.trace;

import static dev.headway.bench.replay.trace.UnreadableException.fault;

import dev.headway.bench.replay.trace.Lines.Line;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows of separated fields: the CSV layouts and DiskSim's. */
final class Columns implements Consumer<Line> {
  private static final Pattern RWBS = Pattern.compile("F?[RWDFN][FASMEU]*");
  private static final Pattern HEXADECIMAL = Pattern.compile("(0[xX])?\\p{XDigit}{1,8}");

  private final String name;
  private final Separator separator;
  private final Header header;
  private final int mostFields;
  private final Recording recording;
  private final Scales scales;

  /**
   * Reads rows under a header that lacks nothing.
   *
   * @param dialect null for a table of no known publisher
   * @param mostFields a longer row is refused, since a stray separator has moved its fields
   * @param sample the first rows, for units that nobody has named
   */
  Columns(
      @Nullable Dialect dialect,
      Separator separator,
      Header header,
      int mostFields,
      List<String> sample,
      Recording recording) {
    this.name = dialect == null ? "CSV with a header" : dialect.title;
    this.separator = separator;
    this.header = header;
    this.mostFields = mostFields;
    this.recording = recording;
    List<List<String>> rows =
        sample.stream().map(separator::split).filter(this::movesData).toList();
    scales =
        Scales.of(
            recording.units.or(header.units()),
            new Scales.Sample(
                numbers(Role.TIME, rows), numbers(header.place(), rows), numbers(Role.SIZE, rows)),
            dialect == Dialect.DISKSIM,
            recording);
    recording.format(name, true);
  }

  @Override
  public void accept(Line line) {
    List<String> row = separator.split(line.text());
    if (row.size() > mostFields) {
      throw new UnreadableException("a row of %s does not have %d fields", name, row.size());
    }
    boolean staged = header.has(Role.ACTION) && header.has(Role.OPERATION);
    Stage stage = staged ? Stage.of(required(Role.ACTION, row)) : Stage.Q;
    if (stage == null) {
      return;
    }
    Operation operation = operation(row);
    long length = length(operation, row, scales.size());
    if (length == 0) {
      recording.leaveOut(stage, device(header.field(Role.DEVICE, row), row));
      return;
    }
    // These are read first, so that no garbage passes for a request with no operation.
    long offset = scales.offset().bytes("the place", required(header.place(), row));
    BigDecimal nanos = scales.time().nanos(required(Role.TIME, row));
    if (operation == null) {
      recording.noOperation(line.number());
      return;
    }
    String device = device(header.has(Role.DEVICE) ? required(Role.DEVICE, row) : "", row);
    String process = header.field(header.has(Role.PID) ? Role.PID : Role.PROCESS, row);
    recording.add(stage, device, process, operation, nanos, offset, length);
  }

  private String device(String disk, List<String> row) {
    String host = header.field(Role.HOST, row);
    return host.isEmpty() || disk.isEmpty() ? host + disk : host + "_" + disk;
  }

  private long length(@Nullable Operation operation, List<String> row, Unit unit) {
    return operation == Operation.OTHER ? 0 : unit.bytes("the size", required(Role.SIZE, row));
  }

  /** A row that is unreadable says nothing of units. It is refused when its turn comes. */
  private boolean movesData(List<String> row) {
    try {
      return length(operation(row), row, Unit.BYTES) > 0;
    } catch (UnreadableException e) {
      return false;
    }
  }

  private List<BigDecimal> numbers(Role role, List<List<String>> rows) {
    return rows.stream()
        .map(row -> header.field(role, row).replace(',', '.'))
        .filter(Unit::isNumber)
        .map(BigDecimal::new)
        .toList();
  }

  /** Null if its field is blank, as in a SYSTOR trace for a request that got no response. */
  private @Nullable Operation operation(List<String> row) {
    if (header.has(Role.READ_BIT)) {
      String flags = required(Role.READ_BIT, row);
      if (!HEXADECIMAL.matcher(flags).matches()) {
        throw fault("the flags", flags, "are not hexadecimal");
      }
      boolean odd = Character.digit(flags.charAt(flags.length() - 1), 16) % 2 == 1;
      return odd ? Operation.READ : Operation.WRITE;
    }
    if (header.has(Role.IS_WRITE)) {
      return isTrue(required(Role.IS_WRITE, row)) ? Operation.WRITE : Operation.READ;
    }
    if (header.has(Role.IS_READ)) {
      return isTrue(required(Role.IS_READ, row)) ? Operation.READ : Operation.WRITE;
    }
    String text = header.field(header.has(Role.OPERATION) ? Role.OPERATION : Role.ACTION, row);
    return text.isEmpty() ? null : named(text);
  }

  private static Operation named(String text) {
    String word = text.toUpperCase(Locale.ROOT);
    return switch (word) {
      case "READ" -> Operation.READ;
      case "WRITE" -> Operation.WRITE;
      case "FLUSH", "DISCARD", "TRIM" -> Operation.OTHER;
      case "0", "1" ->
          throw new UnreadableException(
              "the operation %s could be either: name its column is_write or is_read", word);
      default -> {
        if (!RWBS.matcher(word).matches()) {
          throw fault("the operation", text, "is not R or W");
        }
        yield Operation.ofRwbs(word);
      }
    };
  }

  private static boolean isTrue(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "1", "1.0", "true", "yes" -> true;
      case "0", "0.0", "false", "no" -> false;
      default -> throw fault("the operation", text, "is not 0 or 1");
    };
  }

  private String required(Role role, List<String> row) {
    String field = header.field(role, row);
    if (field.isEmpty()) {
      throw new UnreadableException(
          "its field for %s is empty or missing", role.name().toLowerCase(Locale.ROOT));
    }
    return field;
  }
}
