package dev.headway.bench.ycsb;

import java.util.SplittableRandom;

/** The table's contents. A row's value follows from its key, so every read can be checked. */
public final class Rows {
  /** The only column family. */
  public static final String FAMILY = "f";

  /** The only field, named as YCSB names it. */
  public static final String FIELD = "field0";

  /** The size of a row's value. */
  public static final int VALUE_BYTES = 1000;

  static final int KEY_DIGITS = 10;
  private static final String KEY_PREFIX = "user";

  private Rows() {}

  /** YCSB's key for a row, with ordered inserts. */
  public static String key(long row) {
    String digits = Long.toString(row);
    return KEY_PREFIX + "0".repeat(KEY_DIGITS - digits.length()) + digits;
  }

  /** The value that the row is loaded with. */
  public static byte[] value(String key) {
    byte[] value = new byte[VALUE_BYTES];
    new SplittableRandom(Long.parseLong(key.substring(KEY_PREFIX.length()))).nextBytes(value);
    return value;
  }
}
