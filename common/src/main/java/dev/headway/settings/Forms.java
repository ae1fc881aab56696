package dev.headway.settings;

import dev.headway.client.internal.Values;
import java.nio.file.Path;
import java.nio.file.Paths;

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
