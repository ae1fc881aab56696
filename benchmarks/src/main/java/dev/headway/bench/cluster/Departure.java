package dev.headway.bench.cluster;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A setting that differs from Hadoop's or HBase's default, and why it has to. */
public record Departure(String key, String value, String reason) {
  /** The departures as settings. A later one wins. */
  public static Map<String, String> settings(List<Departure> departures) {
    Map<String, String> settings = new TreeMap<>();
    departures.forEach(departure -> settings.put(departure.key, departure.value));
    return settings;
  }

  /** The way a report names it. */
  String name() {
    return key + "=" + value;
  }
}
