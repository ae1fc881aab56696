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
 * What lifts every limit and undoes every move, kept in a file, since those outlive a process.
 *
 * <p>A small shell waits on a pipe from this JVM. However the JVM ends, the pipe closes and the
 * shell works through the list. If it is killed too, the next start does so.
 */
final class UndoList {
  private static final String HEADER = "headway-limits 2";

  /** It had no moves. */
  private static final String FORMER_HEADER = "headway-limits 1";

  private static final String WATCHDOG =
      String.join(
          "\n",
          "trap '' HUP INT TERM",
          "read -r _",
          "{ read -r header && [ \"$header\" = '" + HEADER + "' ] &&",
          "  while IFS='\t' read -r file text; do",
          "    [ -e \"$file\" ] || continue",
          "    case $file in",
          "      */" + Hierarchy.PROCESSES + ") for _ in 1 2 3; do",
          "        for pid in $(cat \"$file\"); do echo \"$pid\" >\"$text\"; done",
          "      done; rmdir \"${file%/*}\" ;;",
          "      *) echo \"$text\" >\"$file\" ;;",
          "    esac",
          "  done; } <\"$1\"");

  private final Path file;
  private @Nullable Process watchdog;

  UndoList(Path file) {
    this.file = file;
  }

  /** The line that lifts a limit. */
  static String write(Path limitFile, String text) {
    return limitFile + "\t" + text;
  }

  /** The line that empties one cgroup into another. */
  static String move(Path from, Path to) {
    return from.resolve(Hierarchy.PROCESSES) + "\t" + to.resolve(Hierarchy.PROCESSES);
  }

  /** Lifts what an earlier process has left. */
  void replay(Hierarchy hierarchy) throws IOException {
    List<String> lines = Files.exists(file) ? Hierarchy.read(file) : new ArrayList<>();
    if (lines.isEmpty() || !Arrays.asList(HEADER, FORMER_HEADER).contains(lines.get(0))) {
      return;
    }
    for (String line : lines) {
      String[] parts = line.split("\t", 2);
      Path limitFile = Paths.get(parts[0]);
      if (parts.length == 2 && hierarchy.holds(limitFile)) {
        try {
          if (!limitFile.endsWith(Hierarchy.PROCESSES)) {
            Hierarchy.write(limitFile, parts[1]);
          } else if (hierarchy.holds(Paths.get(parts[1]))) {
            hierarchy.moveAll(folderOf(parts[0]), folderOf(parts[1]));
          }
        } catch (IOException gone) {
          // The cgroup or the disk has been removed, and the limit with it.
        }
      }
    }
    Files.delete(file);
  }

  private static Path folderOf(String file) {
    return Paths.get(file, "..").normalize();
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
