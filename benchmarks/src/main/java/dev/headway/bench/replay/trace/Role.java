package dev.headway.bench.replay.trace;

import java.util.EnumSet;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a column holds, and the names by which a header says so. */
enum Role {
  TIME(
      "(?:(?:arrival|start|issue|request)?time(?:stamp)?|ts|arrival|(?=seconds))(?:in)?"
          + Unit.pattern(Unit.TIMES)),
  OFFSET("(?:byte|start)?offset(?:in)?" + Unit.pattern(Unit.AMOUNTS)),
  SECTOR("(?:start|starting)?(?:lba|lbn|sector|block|blk)(?:no|number|)"),
  SIZE(
      "(?:(?:io|req|request|transfer)?(?:size|length|len)(?:in)?|n|nr|num|(?=.))"
          + Unit.pattern(Unit.AMOUNTS)),
  OPERATION("(?:op|opcode|operation|(?:io|op|request)?type|rw|rwbs|readwrite|direction|dir)"),
  IS_WRITE("(?:is)?write"),
  IS_READ("(?:is)?read"),
  /** DiskSim's flags, in hexadecimal. The lowest bit marks a read. */
  READ_BIT("readbit"),
  /** blkparse's action or, where no other column has it, the operation. */
  ACTION("action|event"),
  PID("pid|processid|tid|threadid"),
  PROCESS("process|processname|comm|command|stream|streamid|client|tenant|app"),
  HOST("host|hostname"),
  DEVICE("(?:dev|device|disk|volume|lun|asu)(?:id|no|number|name|)");

  private final Pattern names;

  Role(String names) {
    this.names = Pattern.compile(names);
  }

  /** A name with no case, spaces or punctuation, so that "Time (µs)" is "timeus". */
  static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[µμ]", "u").replaceAll("[^a-z0-9]", "");
  }

  boolean isNamed(String plain) {
    return names.matcher(plain).matches() && !plain.matches("b|n|nr|num|4k.*");
  }

  /** The unit in a name of a time, an offset or a size, if it has one. */
  @Nullable Unit unitIn(String plain) {
    Matcher name = names.matcher(plain.equals("byteoffset") ? "offsetbytes" : plain);
    return Unit.named(plain, name.matches() ? name.group(1) : null, EnumSet.allOf(Unit.class));
  }
}
