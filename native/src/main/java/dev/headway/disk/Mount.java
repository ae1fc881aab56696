package dev.headway.disk;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One line of a process's {@code mountinfo}. */
public final class Mount {
  private static final int DEVICE = 2;
  private static final int ROOT = 3;
  private static final int POINT = 4;

  /** The filesystem's major and minor number, such as {@code 8:1}. */
  public final String device;

  /** The folder of the filesystem that is mounted, which is not its top for a bind mount. */
  public final String root;

  /** Where the process sees it. */
  public final String point;

  /** What was mounted, such as {@code /dev/sda1}. */
  public final String source;

  /** The kind of filesystem, such as {@code ext4}. */
  public final String type;

  private final List<String> filesystemOptions;

  private Mount(List<String> fields, int separator) {
    device = fields.get(DEVICE);
    root = unescape(fields.get(ROOT));
    point = unescape(fields.get(POINT));
    source = unescape(fields.get(separator + 2));
    type = fields.get(separator + 1);
    filesystemOptions = Arrays.asList(fields.get(fields.size() - 1).split(","));
  }

  /** Whether the filesystem has an option, such as {@code data=journal}. */
  public boolean has(String option) {
    return filesystemOptions.contains(option);
  }

  /** All of a table, in its order. */
  public static List<Mount> all(Path mountInfo) throws IOException {
    List<Mount> mounts = new ArrayList<>();
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(new FileInputStream(mountInfo.toFile()), NativeText.CHARSET))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        List<String> fields = Arrays.asList(line.split(" "));
        int separator = fields.indexOf("-");
        if (separator > POINT && separator + 2 < fields.size()) {
          mounts.add(new Mount(fields, separator));
        }
      }
    }
    return mounts;
  }

  /** The mount that holds a path without links. */
  public static Optional<Mount> holding(Path realPath, Path mountInfo) throws IOException {
    String wanted = realPath + "/";
    return all(mountInfo).stream()
        .filter(mount -> wanted.startsWith(mount.point.replaceFirst("/?$", "/")))
        // Of two mounts at one point, the later hides the earlier.
        .reduce((best, next) -> next.point.length() >= best.point.length() ? next : best);
  }

  private static String unescape(String field) {
    return field
        .replace("\\040", " ")
        .replace("\\011", "\t")
        .replace("\\012", "\n")
        .replace("\\134", "\\");
  }
}
