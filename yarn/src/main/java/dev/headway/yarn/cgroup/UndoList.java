package dev.headway.yarn.cgroup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What lifts every limit, kept in a file, since a limit outlives the process that set it.
 *
 * <p>A small shell waits on a pipe from this JVM. However the JVM ends, the pipe closes and the
 * shell works through the list. If it is killed too, the next start does so.
 */
final class UndoList {
  private static final String HEADER = "headway-limits 1";

  private static final String WATCHDOG =
      String.join(
          "\n",
          "trap '' HUP INT TERM",
          "read -r _",
          "{ read -r header && [ \"$header\" = '" + HEADER + "' ] &&",
          "  while IFS='\t' read -r file text; do",
          "    [ ! -e \"$file\" ] || echo \"$text\" >\"$file\"",
          "  done; } <\"$1\"");

  private final Path file;
  private @Nullable Process watchdog;

  UndoList(Path file) {
    this.file = file;
  }

  static String line(Path limitFile, String text) {
    return limitFile + "\t" + text;
  }

  /** Lifts what an earlier process has left. */
  void replay(Hierarchy hierarchy) throws IOException {
    List<String> lines = Files.exists(file) ? Hierarchy.read(file) : new ArrayList<>();
    if (lines.isEmpty() || !lines.get(0).equals(HEADER)) {
      return;
    }
    for (String line : lines) {
      String[] parts = line.split("\t", 2);
      Path limitFile = Paths.get(parts[0]);
      if (parts.length == 2 && hierarchy.holds(limitFile)) {
        try {
          Hierarchy.write(limitFile, parts[1]);
        } catch (IOException gone) {
          // The cgroup or the disk has been removed, and the limit with it.
        }
      }
    }
    Files.delete(file);
  }

  /** Replaces the list in one step. It needs no sync, as a reboot lifts the limits too. */
  void keep(List<String> lines) throws IOException {
    List<String> all = new ArrayList<>(lines);
    all.add(0, HEADER);
    Path next = file.resolveSibling(file.getFileName() + ".new");
    Files.write(next, all, ISO_8859_1);
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    watch();
  }

  /** Starts the shell, unless it is running. */
  void watch() throws IOException {
    if (watchdog != null && watchdog.isAlive()) {
      return;
    }
    List<String> command =
        new ArrayList<>(Arrays.asList("/bin/sh", "-c", WATCHDOG, "headway-limits", "" + file));
    // In a session of its own, it survives a signal to the daemon's whole group.
    if (new File("/usr/bin/setsid").canExecute()) {
      command.add(0, "/usr/bin/setsid");
    }
    watchdog =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(new File("/dev/null"))
            .start();
  }

  /** For when every limit has been lifted. */
  void discard() throws IOException {
    Files.deleteIfExists(file);
    if (watchdog != null) {
      watchdog.getOutputStream().close();
      watchdog = null;
    }
  }
}
