package dev.headway.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;

/** Keys and values as the ASCII text of Java's properties, which every daemon can read. */
public final class Pairs {
  private Pairs() {}

  public static String write(Map<String, String> pairs) {
    Properties keys = new Properties();
    keys.putAll(pairs);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      keys.store(text, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // The first line is the date.
    return new String(text.toByteArray(), ISO_8859_1).replaceFirst("#.*\\R", "");
  }

  /** Throws IllegalArgumentException if an escape is malformed. */
  public static SortedMap<String, String> read(String text) {
    Properties keys = new Properties();
    try {
      keys.load(new StringReader(text));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    SortedMap<String, String> pairs = new TreeMap<>();
    keys.forEach((key, value) -> pairs.put((String) key, (String) value));
    return pairs;
  }

  /** The pairs whose keys begin so, without that. */
  public static SortedMap<String, String> under(String prefix, Map<String, String> pairs) {
    SortedMap<String, String> found = new TreeMap<>();
    pairs.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            found.put(key.substring(prefix.length()), value);
          }
        });
    return found;
  }
}
