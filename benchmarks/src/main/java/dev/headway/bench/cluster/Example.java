package dev.headway.bench.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A program of Hadoop's examples jar, or a tool's main class by its full name, with arguments. */
public record Example(String program, Map<String, String> settings, List<String> arguments) {
  /** Keeps copies. */
  public Example {
    settings = Map.copyOf(settings);
    arguments = List.copyOf(arguments);
  }

  /** For example {@code of("wordcount", "/in", "/out")}. */
  public static Example of(String program, String... arguments) {
    return new Example(program, Map.of(), List.of(arguments));
  }

  /** The same with one more setting for its jobs. */
  public Example with(String key, Object value) {
    Map<String, String> all = new HashMap<>(settings);
    all.put(key, value.toString());
    return new Example(program, all, arguments);
  }

  /** What follows the jar's name on a command line. */
  public List<String> words() {
    List<String> words = new ArrayList<>(List.of(program));
    new TreeMap<>(settings).forEach((key, value) -> words.add("-D" + key + "=" + value));
    words.addAll(arguments);
    return words;
  }
}
