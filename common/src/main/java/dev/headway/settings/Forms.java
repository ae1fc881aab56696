package dev.headway.settings;

import dev.headway.client.internal.Values;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Reads the kinds of value that only servers' settings have, as {@link Values} does the rest. */
final class Forms {
  private static final int MOST_PATH_CHARS = 255;

  private Forms() {}

  static String matching(String text, String form, String example) {
    if (text.length() > MOST_PATH_CHARS || !text.matches(form)) {
      throw new IllegalArgumentException("cannot use " + Values.quote(text) + ": give " + example);
    }
    return text;
  }

  /**
   * Both of these go into containers' launch scripts, so they hold nothing that a shell expands.
   */
  static String socketName(String text) {
    return text.equalsIgnoreCase("auto") || text.equalsIgnoreCase("off")
        ? text.toLowerCase(Locale.ROOT)
        : matching(
            text,
            "/[\\w./@+-]{1,106}",
            "auto, off, or an absolute path of up to 107 letters, digits and ./@+-_");
  }

  static String hdfsFolder(String text) {
    return matching(
        text, "(\\w+://[\\w.:-]+)?(/\\w[\\w.-]*+)++/?", "a path such as /a/b or hdfs://nn/a/b");
  }

  static Optional<String> hdfsFolderOrOff(String text) {
    return text.equalsIgnoreCase("off") ? Optional.empty() : Optional.of(hdfsFolder(text));
  }

  static Set<String> userNames(String text) {
    matching(text, "[\\w.@,\\s-]+", "users' names with commas between them, such as hdfs,yarn");
    return new TreeSet<>(Arrays.asList(text.split("[,\\s]+")));
  }

  static Path absolutePath(String text) {
    // Hadoop's own folders are often written as URIs.
    Path path = Paths.get(text.replaceFirst("(?i)^file:(//)?(?=/)", ""));
    if (!path.isAbsolute() || text.contains(",") || text.contains("${")) {
      throw new IllegalArgumentException(
          "cannot use " + Values.quote(text) + ": give one absolute path, such as /ssd/headway");
    }
    return path.normalize();
  }
}
