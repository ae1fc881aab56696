package dev.headway.bench.replay.trace;

import static dev.headway.bench.replay.trace.UnreadableException.quote;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows of separated fields: the CSV layouts and DiskSim's. */
final class Columns implements LineFormat {
  private static final Pattern RWBS = Pattern.compile("F?[RWDFN][FASME]*");
  private static final Pattern HEXADECIMAL = Pattern.compile("(0[xX])?\\p{XDigit}{1,8}");

  private final String name;
  private final Separator separator;
  private final Header header;
  private final int mostFields;
  private final long timeUnitNanos;
  private final long placeUnitBytes;
  private final long sizeUnitBytes;

  /**
   * Reads rows under a header that lacks nothing.
   *
   * @param mostFields a longer row is refused, since a stray separator has moved its fields
   * @param sample the first rows, for units that the header does not give
   */
  Columns(
      String name,
      Separator separator,
      Header header,
      int mostFields,
      List<String> sample,
      Consumer<String> notes) {
    this.name = name;
    this.separator = separator;
    this.header = header;
    this.mostFields = mostFields;
    List<List<String>> rows = sample.stream().map(separator::split).toList();
    timeUnitNanos = header.timeUnitNanos(rows, notes);
    placeUnitBytes = header.placeUnitBytes();
    sizeUnitBytes = header.sizeUnitBytes(rows, notes);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public @Nullable Event parse(String line) {
    List<String> row = separator.split(line);
    if (row.size() < Separator.LEAST_FIELDS || row.size() > mostFields) {
      throw new UnreadableException(
          "a row of " + name + " does not have " + row.size() + " fields");
    }
    boolean staged = header.has(Role.ACTION) && header.has(Role.OPERATION);
    Stage stage = staged ? Stage.ofAction(required(Role.ACTION, row)) : Stage.QUEUED;
    if (stage == null) {
      return null;
    }
    String host = header.field(Role.HOST, row);
    String device = header.has(Role.DEVICE) ? required(Role.DEVICE, row) : "";
    return new Event(
        stage,
        Numbers.nanos(required(Role.TIME, row), timeUnitNanos),
        host.isEmpty() || device.isEmpty() ? host + device : host + "_" + device,
        header.field(header.has(Role.PID) ? Role.PID : Role.PROCESS, row),
        operation(row),
        Numbers.bytes("the place", required(header.place(), row), placeUnitBytes),
        Numbers.bytes("the size", required(Role.SIZE, row), sizeUnitBytes));
  }

  private Operation operation(List<String> row) {
    if (header.has(Role.READ_BIT)) {
      String flags = required(Role.READ_BIT, row);
      if (!HEXADECIMAL.matcher(flags).matches()) {
        throw new UnreadableException("the flags " + quote(flags) + " are not hexadecimal");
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
    return named(required(header.has(Role.OPERATION) ? Role.OPERATION : Role.ACTION, row));
  }

  private static Operation named(String text) {
    String word = text.toUpperCase(Locale.ROOT);
    return switch (word) {
      case "READ" -> Operation.READ;
      case "WRITE" -> Operation.WRITE;
      case "FLUSH", "DISCARD", "TRIM" -> Operation.OTHER;
      case "0", "1" ->
          throw new UnreadableException(
              "the operation " + word + " could be either: name its column is_write or is_read");
      default -> {
        if (!RWBS.matcher(word).matches()) {
          throw new UnreadableException("the operation " + quote(text) + " is not R or W");
        }
        yield Operation.ofRwbs(word);
      }
    };
  }

  private static boolean isTrue(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "1", "1.0", "true", "yes" -> true;
      case "0", "0.0", "false", "no" -> false;
      default -> throw new UnreadableException("the operation " + quote(text) + " is not 0 or 1");
    };
  }

  private String required(Role role, List<String> row) {
    String field = header.field(role, row);
    if (field.isEmpty()) {
      throw new UnreadableException(
          "its field for " + role.name().toLowerCase(Locale.ROOT) + " is empty or missing");
    }
    return field;
  }
}
