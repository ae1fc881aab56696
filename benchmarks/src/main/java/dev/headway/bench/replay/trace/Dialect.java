package dev.headway.bench.replay.trace;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The layouts of published traces. Each is known by the shape of a row or by the names that its
 * publisher gives the columns, and stands for a header that spells out its units.
 */
enum Dialect {
  MSR(
      "MSR Cambridge CSV",
      "N,[^,]*,N,OP,N,N(,.*)?",
      "timestamp hostname disknumber type offset size",
      "time_100ns host disk op offset_bytes size_bytes response"),
  SPC(
      "SPC CSV",
      "N,N,N,OP,N(,.*)?",
      "asu lba size opcode timestamp",
      "device lba size_bytes op time_s"),
  ALIBABA(
      "Alibaba CSV",
      "N,OP,N,N,N",
      "deviceid opcode offset length timestamp",
      "device op offset_bytes size_bytes time_us"),
  TENCENT(
      "Tencent CSV",
      "\\d+,N,N,[01],N",
      "timestamp offset size iotype volumeid",
      "time_s offset_sectors size_sectors is_write device"),
  SYSTOR(
      "SYSTOR '17 CSV",
      "N,(N)?,OP,N,N,N",
      "timestamp response iotype lun offset size",
      "time_s response op device offset_bytes size_bytes"),
  /** Its simulators differ in their unit of time. */
  DISKSIM(
      "DiskSim ASCII",
      "N,N,N,N,(0x)?\\p{XDigit}{1,8}",
      "time devno blkno bcount flags",
      "time device lba size_sectors read_bit");

  private static final Pattern UNIX_TIME = Pattern.compile("\\d{10}");

  final String title;
  final List<String> header;
  private final Pattern shape;
  private final List<String> published;

  Dialect(String title, String shape, String published, String header) {
    this.title = title;
    this.shape =
        Pattern.compile(
            shape.replace("N", "[-+]?[\\d.][\\d.e+-]*").replace("OP", "(r|w|read|write)"),
            Pattern.CASE_INSENSITIVE);
    this.published = List.of(published.split(" "));
    this.header = List.of(header.split(" "));
  }

  /** The dialect of a row with no header. */
  static Optional<Dialect> ofRow(List<String> fields, Separator separator) {
    String row = String.join(",", fields.stream().map(field -> field.replace(',', '.')).toList());
    // Five numbers fit both Tencent and DiskSim, which has spaces and counts time from 0.
    boolean spaced = separator == Separator.SPACES || separator == Separator.TAB;
    return Stream.of(values())
        .filter(dialect -> dialect.shape.matcher(row).matches())
        .filter(dialect -> dialect != TENCENT || !spaced || UNIX_TIME.matcher(row).lookingAt())
        .findFirst();
  }

  /** The dialect whose publisher's names are all in a header, in any order. */
  static Optional<Dialect> ofHeader(List<String> names) {
    List<String> plain = names.stream().map(Role::plain).toList();
    return Stream.of(values()).filter(dialect -> plain.containsAll(dialect.published)).findFirst();
  }

  /** A header with the publisher's names replaced by ones that tell the units. */
  List<String> spellOut(List<String> names) {
    return names.stream()
        .map(
            name -> {
              int column = published.indexOf(Role.plain(name));
              return column < 0 ? name : header.get(column);
            })
        .toList();
  }
}
