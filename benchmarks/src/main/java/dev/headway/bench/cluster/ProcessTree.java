package dev.headway.bench.cluster;

import dev.headway.bench.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Signals for a child process and its descendants, such as a NodeManager's containers. */
final class ProcessTree {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  private ProcessTree() {}

  /** Kills the process and all below it, and waits until they have let go of their files. */
  static void kill(Process root) throws IOException {
    Set<ProcessHandle> tree = new HashSet<>();
    try {
      // Frozen first: a child that is forked while its parent dies could no longer be found.
      if (root.isAlive()) {
        tree.add(root.toHandle());
        do {
          signal("STOP", tree);
        } while (tree.addAll(root.descendants().toList()));
      }
    } finally {
      tree.forEach(ProcessHandle::destroyForcibly);
      root.destroyForcibly().onExit().join();
    }
    Wait.until("killed processes to end", LIMIT, () -> tree.stream().allMatch(ProcessTree::ended));
  }

  /** Sends a signal by its name, and tells whether every process got it. */
  static boolean signal(String signal, Collection<ProcessHandle> processes) throws IOException {
    List<String> command = new ArrayList<>(List.of("sh", "-c", "kill -s \"$@\"", "sh", signal));
    processes.forEach(process -> command.add(Long.toString(process.pid())));
    return new ProcessBuilder(command).start().onExit().join().exitValue() == 0;
  }

  // A zombie counts as alive, and a container's first process may never reap it.
  private static boolean ended(ProcessHandle process) {
    try {
      return !process.isAlive()
          || Files.readString(Path.of("/proc", "" + process.pid(), "status")).contains("(zombie)");
    } catch (IOException gone) {
      return true;
    }
  }
}
