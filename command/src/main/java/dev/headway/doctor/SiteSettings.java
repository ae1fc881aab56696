package dev.headway.doctor;

import dev.headway.client.internal.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A daemon's settings, with {@code ${…}} filled in as in that daemon rather than in this JVM. */
final class SiteSettings implements Setting.Source {
  /** The source of a setting that no file has. */
  static final String COMMAND_LINE = "command line";

  /** The name, and for the environment's variables a default after {@code :-} or {@code -}. */
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\{(?:(env\\.\\w+)(:?-)[^}$ ]*|([^}$ ]+))}");

  private final Configuration original;
  private final Configuration filled;

  SiteSettings(Configuration original, Map<String, String> substitutions) {
    this.original = original;
    this.filled = new Configuration(original);
    // Hadoop would otherwise take what is left open from this JVM and its environment.
    filled.setRestrictSystemProperties(true);
    // One variable's value may refer to these.
    substitutions.forEach(
        (name, value) -> {
          if (name.startsWith("user.") || name.startsWith("env.")) {
            filled.set(name, value);
          }
        });
    for (Map.Entry<String, String> entry : original) {
      String text =
          VARIABLE
              .matcher(entry.getValue())
              .replaceAll(found -> Matcher.quoteReplacement(valueOf(found, substitutions)));
      if (!text.equals(entry.getValue())) {
        filled.set(entry.getKey(), text);
      }
    }
  }

  @Override
  public @Nullable String get(String key) {
    try {
      return filled.get(key);
    } catch (IllegalStateException e) {
      throw new IllegalArgumentException(
          key + ": its variables refer to each other without end: " + filled.getRaw(key), e);
    }
  }

  /** A copy for Hadoop's own code. */
  Configuration configuration() {
    return new Configuration(filled);
  }

  /** Hadoop's own reading of a flag, which takes any other word for false. */
  boolean isTrue(String key) {
    return "true".equalsIgnoreCase(String.valueOf(get(key)).trim());
  }

  List<String> list(String key, String fallback) {
    if (get(key) == null) {
      filled.set(key, fallback);
    }
    return filled.getTrimmedStringCollection(key).stream().filter(one -> !one.isEmpty()).toList();
  }

  /** The keys that seem meant for Headway, in order. */
  List<String> headwayKeys() {
    return StreamSupport.stream(original.spliterator(), false)
        .map(Map.Entry::getKey)
        .filter(key -> resemblesOurs(key.toLowerCase(Locale.ROOT)))
        .sorted()
        .toList();
  }

  /** The file that sets a key, or that includes the one which does. */
  String fileOf(String key) {
    String[] sources = original.getPropertySources(key);
    String source = sources == null || sources.length == 0 ? "" : sources[sources.length - 1];
    if (source.equals(COMMAND_LINE)) {
      return "the option -D";
    }
    return source.endsWith(".xml") ? source.substring(source.lastIndexOf('/') + 1) : "its file";
  }

  /** The daemon's value, or else the variable as it is, for Hadoop to fill in. */
  private static String valueOf(MatchResult variable, Map<String, String> substitutions) {
    String value = substitutions.get(variable.group(variable.group(1) != null ? 1 : 3));
    boolean wantsText = ":-".equals(variable.group(2));
    return value == null || (wantsText && value.isEmpty()) ? variable.group() : value;
  }

  /** Also {@code headwy.floor} and {@code dfs.headway.floor}, which would pass unnoticed. */
  private static boolean resemblesOurs(String key) {
    String first = key.split("[._-]", 2)[0];
    return key.startsWith("headway")
        || key.matches("(dfs|dfs\\.datanode|hbase|hadoop)\\.headway\\..*")
        || LevenshteinDistance.getDefaultInstance().apply(first, "headway") <= 2;
  }
}
