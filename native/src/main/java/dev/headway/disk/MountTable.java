package dev.headway.disk;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Reads {@code /proc/self/mountinfo}. */
final class MountTable {
  private static final int MOUNT_POINT = 4;

  private MountTable() {}

  /** The source of the mount that holds a real path, or "" if the table has none. */
  static String sourceOf(Path realPath, Path mountInfo) throws IOException {
    String wanted = realPath + "/";
    String source = "";
    int longest = 0;
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(new FileInputStream(mountInfo.toFile()), NativeText.CHARSET))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        List<String> fields = Arrays.asList(line.split(" "));
        int separator = fields.indexOf("-");
        if (separator <= MOUNT_POINT || separator + 2 >= fields.size()) {
          continue;
        }
        String point = unescape(fields.get(MOUNT_POINT));
        String prefix = point.endsWith("/") ? point : point + "/";
        // Of two mounts at one point, the later hides the earlier.
        if (wanted.startsWith(prefix) && prefix.length() >= longest) {
          longest = prefix.length();
          source = unescape(fields.get(separator + 2));
        }
      }
    }
    return source;
  }

  private static String unescape(String field) {
    return field
        .replace("\\040", " ")
        .replace("\\011", "\t")
        .replace("\\012", "\n")
        .replace("\\134", "\\");
  }
}
