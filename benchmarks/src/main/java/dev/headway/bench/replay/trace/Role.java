package dev.headway.bench.replay.trace;

import static java.util.stream.Collectors.joining;

import dev.headway.bench.replay.trace.Units.Amount;
import dev.headway.bench.replay.trace.Units.Time;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a column holds, and the names by which a header says so. */
enum Role {
  TIME(
      "(?:(?:arrival|start|issue|request)?time(?:stamp)?|ts|arrival|(?=seconds))(?:in)?"
          + units(Stream.of(Time.values()).map(unit -> unit.spellings))),
  OFFSET("(?:byte|start)?offset(?:in)?" + amounts()),
  SECTOR("(?:start|starting)?(?:lba|lbn|sector|block|blk)(?:no|number|)()"),
  SIZE("(?:(?:io|req|request|transfer)?(?:size|length|len)(?:in)?|n|nr|num|(?=.))" + amounts()),
  OPERATION("(?:op|opcode|operation|(?:io|op|request)?type|rw|rwbs|readwrite|direction|dir)()"),
  IS_WRITE("(?:is)?write()"),
  IS_READ("(?:is)?read()"),
  /** DiskSim's flags, in hexadecimal. The lowest bit marks a read. */
  READ_BIT("readbit()"),
  /** blkparse's action or, where no other column has it, the operation. */
  ACTION("(?:action|event)()"),
  PID("(?:pid|processid|tid|threadid)()"),
  PROCESS("(?:process|processname|comm|command|stream|streamid|client|tenant|app)()"),
  HOST("(?:host|hostname)()"),
  DEVICE("(?:dev|device|disk|volume|lun|asu)(?:id|no|number|name|)()");

  private final Pattern names;

  Role(String names) {
    this.names = Pattern.compile(names);
  }

  /** A name with no case, spaces or punctuation, so that "Time (µs)" is "timeus". */
  static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[µμ]", "u").replaceAll("[^a-z0-9]", "");
  }

  /** The unit in a name of this role, which may be empty, or null if the name has another role. */
  @Nullable String unitIn(String name) {
    Matcher matcher = names.matcher(plain(name));
    if (!matcher.matches() || plain(name).matches("b|n|nr|num|4k.*")) {
      return null;
    }
    return plain(name).equals("byteoffset") ? Amount.BYTES.label : matcher.group(1);
  }

  private static String amounts() {
    return units(Stream.of(Amount.values()).map(unit -> unit.spellings));
  }

  /** A group that takes any of these, or nothing. */
  private static String units(Stream<String> spellings) {
    return spellings.collect(joining("|", "(", "|)"));
  }
}
