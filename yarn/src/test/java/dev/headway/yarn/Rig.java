package dev.headway.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.disk.Disk;
import dev.headway.status.DataNodeStatus;
import dev.headway.yarn.cgroup.Hierarchy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** A loop device and a cgroup of the test's own, and real processes as containers. Needs root. */
final class Rig implements AutoCloseable {
  final Hierarchy hierarchy = Hierarchy.find();
  final String cgroup = "headway-test-" + ProcessHandle.current().pid();
  final Path mount;
  final HardDisk disk;

  private final List<Process> processes = new ArrayList<>();

  /** {@code data} is the mode of ext4's journal. */
  Rig(Path folder, String data) throws IOException {
    mount = Files.createDirectory(folder.resolve("mnt"));
    String make =
        "truncate -s 96M \"$1\"; mkfs.ext4 -q -E lazy_itable_init=0,lazy_journal_init=0 \"$1\";"
            + " mount -o loop,data=$3 \"$1\" \"$2\";"
            + " dd if=/dev/zero of=\"$2/in\" bs=1M count=8 conv=fsync status=none;"
            + " ln -s /bin/sh \"$2/java\"";
    shell(make, folder.resolve("image").toString(), mount.toString(), data);
    disk = new HardDisk(Disk.of(mount));
    disk.add(mount);
  }

  /** What a DataNode tells whose disk is so slow that any limit is the least one. */
  static DataNodeStatus status(String disk, String mode, String key, String value)
      throws IOException {
    String json =
        """
        {"format": 1, "mode": "%s", "settings": {"%s": "%s"},
         "disks": [{"name": "%s", "sequential_bytes_per_second": 1000000,
                    "priorities": [{"name": "high", "service_p99_seconds": 0.01}]}]}""";
    return DataNodeStatus.parse(json.formatted(mode, key, value, disk)).orElseThrow();
  }

  /**
   * Starts a container that repeats a dd in the mounted folder, as the child of its first process.
   */
  Running container(int job, String operands) throws IOException {
    return running(job, "while :; do dd bs=256k status=none " + operands + "; done & wait");
  }

  /** The same with any script, to which {@code ./java} is a shell that has a JVM's name. */
  Running running(int job, String commands) throws IOException {
    String script = "cd \"$0\"; " + commands;
    Process process = start("setsid", "sh", "-c", script, mount.toString());
    Awaitility.await().until(() -> process.descendants().findAny().isPresent());
    return new Running(
        "container_1_000" + job + "_01_000001",
        "application_1_000" + job,
        "alice",
        () -> Optional.of("" + process.pid()));
  }

  Process start(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    processes.add(process);
    return process;
  }

  /** Kills a container's whole session, as YARN does. */
  void kill(Running container) throws IOException {
    shell("kill -KILL -$1", container.pid.get().orElseThrow());
  }

  Path folderOf(Running container) throws IOException {
    return hierarchy.folderOf(container.pid.get().orElseThrow());
  }

  /** Every limit that the kernel has in the test's cgroups. */
  List<String> limits() throws IOException {
    List<String> limits = new ArrayList<>();
    for (Path folder : cgroups()) {
      for (String name :
          List.of("io.max", "blkio.throttle.read_bps_device", "blkio.throttle.write_bps_device")) {
        if (Files.exists(folder.resolve(name))) {
          Files.readAllLines(folder.resolve(name))
              .forEach(line -> limits.add(folder.getFileName() + " " + line));
        }
      }
    }
    return limits;
  }

  /** The deepest first. */
  List<Path> cgroups() throws IOException {
    if (!Files.exists(hierarchy.folder(cgroup))) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(hierarchy.folder(cgroup))) {
      return all.filter(Files::isDirectory).sorted(Comparator.reverseOrder()).toList();
    }
  }

  /** What the device has completed, by the block layer's count and not by any cgroup's. */
  long completedBytes(boolean written) throws IOException {
    String[] stat = Files.readString(Path.of("/sys/block", disk.name, "stat")).strip().split(" +");
    return 512 * Long.parseLong(stat[written ? 6 : 2]);
  }

  @Override
  public void close() throws IOException {
    for (Process process : processes) {
      if (process.isAlive()) {
        shell("kill -KILL -$1 2>/dev/null || kill -KILL $1 || :", "" + process.pid());
      }
    }
    Awaitility.await()
        .atMost(ThrottlingTest.PATIENCE)
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              for (Path folder : cgroups()) {
                Files.delete(folder);
              }
              shell("umount \"$1\"", mount.toString());
            });
  }

  static String shell(String script, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(List.of("sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin; " + script, "sh"));
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(process.onExit().join().exitValue()).as(said).isZero();
    return said;
  }
}
