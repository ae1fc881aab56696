package dev.headway.cluster;

import dev.headway.bench.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A process that outlives the command that started it. Its file has its id with its time of birth,
 * so that a later process with the same id is never taken for it.
 */
record Detached(Path pidFile) {
  private static final Duration LIMIT = Duration.ofMinutes(4);

  /** Starts a command in a session of its own, with its output in a new log. */
  void start(ProcessBuilder command, Path log) throws IOException {
    command.command().add(0, "setsid");
    command.directory(new File("/")).redirectInput(new File("/dev/null"));
    long pid = command.redirectErrorStream(true).redirectOutput(log.toFile()).start().pid();
    Files.writeString(pidFile, identity(pid).orElse(""));
  }

  boolean running() throws IOException {
    return find().isPresent();
  }

  /** Sends each SIGTERM, waits for their ends, and kills what they have left behind. */
  static void stop(List<Detached> all) throws IOException {
    List<ProcessHandle> below = new ArrayList<>();
    for (Detached each : all) {
      Optional<ProcessHandle> process = each.find();
      if (process.isPresent()) {
        process.get().descendants().forEach(below::add);
        if (!process.get().destroy() && each.running()) {
          throw new IOException("this user may not stop the cluster's processes: use sudo");
        }
      }
    }
    for (Detached each : all) {
      Wait.until("the process in " + each.pidFile + " to end", LIMIT, () -> !each.running());
      Files.deleteIfExists(each.pidFile);
    }
    below.forEach(ProcessHandle::destroyForcibly);
  }

  private Optional<ProcessHandle> find() throws IOException {
    String known = Files.exists(pidFile) ? Files.readString(pidFile) : "";
    if (!known.matches("\\d{1,9} .*")) {
      return Optional.empty();
    }
    long pid = Long.parseLong(known.substring(0, known.indexOf(' ')));
    return identity(pid).filter(known::equals).flatMap(same -> ProcessHandle.of(pid));
  }

  private static Optional<String> identity(long pid) throws IOException {
    String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
    String stat;
    try {
      stat = Files.readString(Path.of("/proc", Long.toString(pid), "stat"));
    } catch (IOException gone) {
      return Optional.empty();
    }
    // After the program's name come the state and, 19 fields on, the ticks from boot to birth.
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
    return fields[0].equals("Z")
        ? Optional.empty()
        : Optional.of(pid + " " + fields[19] + " " + boot);
  }
}
