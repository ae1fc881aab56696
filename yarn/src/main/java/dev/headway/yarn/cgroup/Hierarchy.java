package dev.headway.yarn.cgroup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** The mounted tree of cgroups that has the I/O controller. */
public final class Hierarchy {
  private static final int ROOT_FIELD = 3;
  private static final int MOUNT_POINT_FIELD = 4;

  static final String PROCESSES = "cgroup.procs";

  /** A family that is still growing after so many rounds is left for a later call. */
  private static final int MOST_ROUNDS = 5;

  /** The files that limit a cgroup's memory, processors or I/O. */
  private static final List<String> LIMIT_FILES =
      Arrays.asList(
          "memory.max",
          "memory.high",
          "cpu.max",
          "cpuset.cpus",
          "io.max",
          "blkio.throttle.read_bps_device",
          "blkio.throttle.write_bps_device",
          "blkio.throttle.read_iops_device",
          "blkio.throttle.write_iops_device");

  private final Version version;
  private final Path mount;

  /** The cgroup that is at the mount point, which inside a container need not be the top one. */
  private final Path top;

  private Hierarchy(Version version, Path mount, Path top) {
    this.version = version;
    this.mount = mount;
    this.top = top;
  }

  /** This machine's. A controller is in only one tree, so there is no choice to make. */
  public static Hierarchy find() throws IOException {
    return in(read(Paths.get("/proc/self/mountinfo")));
  }

  static Hierarchy in(List<String> mountInfo) throws IOException {
    for (String line : mountInfo) {
      String[] halves = line.split(" - ", 2);
      String[] place = halves[0].split(" ");
      String[] kind = halves[halves.length - 1].split(" ");
      if (place.length <= MOUNT_POINT_FIELD || kind.length < 3 || !kind[0].startsWith("cgroup")) {
        continue;
      }
      Path mount = Paths.get(place[MOUNT_POINT_FIELD].replace("\\040", " "));
      Path top = Paths.get(place[ROOT_FIELD].replace("\\040", " "));
      if (kind[0].equals("cgroup") && has(kind[2], "blkio")) {
        return new Hierarchy(Version.V1, mount, top);
      }
      if (kind[0].equals("cgroup2") && lists(mount.resolve("cgroup.controllers"), "io")) {
        return new Hierarchy(Version.V2, mount, top);
      }
    }
    throw new IOException("no cgroup file system has the controller io or blkio: mount one");
  }

  public Version version() {
    return version;
  }

  /** The folder of a cgroup that is named from the mount point. */
  public Path folder(String name) {
    return mount.resolve(name.replaceFirst("^/+", ""));
  }

  boolean holds(Path file) {
    return file.normalize().startsWith(mount);
  }

  /** The folder of the cgroup that a process is in. {@code pid} may be {@code self}. */
  public Path folderOf(String pid) throws IOException {
    for (String line : read(Paths.get("/proc", pid, "cgroup"))) {
      String[] fields = line.split(":", 3);
      if (fields.length == 3
          && (version == Version.V1 ? has(fields[1], "blkio") : fields[0].equals("0"))
          && Paths.get(fields[2]).startsWith(top)) {
        return mount.resolve(top.relativize(Paths.get(fields[2])));
      }
    }
    throw new IOException("process " + pid + " is in no cgroup under " + mount);
  }

  /** Throws if a process would shed a limit by moving from one cgroup to below another. */
  void checkKeepsLimits(Path from, Path below) throws IOException {
    for (Path left = from; left != null && holds(left); left = left.getParent()) {
      // A limit of v2 covers all below it, and one of v1 only its own cgroup.
      boolean shed = version == Version.V1 ? left.equals(from) : !below.startsWith(left);
      for (String name : LIMIT_FILES) {
        Path file = left.resolve(name);
        if (shed && Files.exists(file) && !String.join("", read(file)).matches("(max.*)?")) {
          throw new IOException("in " + below + " it would be free of " + file);
        }
      }
    }
  }

  /** Moves those of the processes that are in one cgroup to another. */
  void move(Collection<String> pids, Path from, Path to) throws IOException {
    for (String pid : pids) {
      try {
        if (folderOf(pid).equals(from)) {
          write(to.resolve(PROCESSES), pid);
        }
      } catch (IOException e) {
        if (isRunning(pid)) {
          throw e;
        }
      }
    }
  }

  void moveAll(Path from, Path to) throws IOException {
    for (int round = 0; round < MOST_ROUNDS && Files.exists(from); round++) {
      move(read(from.resolve(PROCESSES)), from, to);
    }
  }

  static boolean isRunning(String pid) {
    return Files.exists(Paths.get("/proc", pid));
  }

  /** Under v2 a cgroup has a controller only if every cgroup above it passes that on. */
  void passControllersTo(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (version == Version.V1 || folder.equals(mount) || parent == null) {
      return;
    }
    passControllersTo(parent);
    Path passed = parent.resolve("cgroup.subtree_control");
    if (!lists(passed, "io")) {
      write(passed, "+io");
    }
    // Dirty pages are charged to their writer only where it has a memory cgroup of its own.
    if (!lists(passed, "memory")
        && lists(parent.resolve("cgroup.controllers"), "memory")
        && Files.isWritable(passed)) {
      write(passed, "+memory");
    }
  }

  static List<String> read(Path file) throws IOException {
    return Files.readAllLines(file, ISO_8859_1);
  }

  /** The kernel's reason for a refusal comes without the file's name. */
  static void write(Path file, String text) throws IOException {
    try {
      Files.write(file, text.getBytes(ISO_8859_1), StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw new IOException("cannot write '" + text + "' to " + file + ": " + e, e);
    }
  }

  private static boolean lists(Path file, String word) throws IOException {
    return Files.isReadable(file) && has(String.join(" ", read(file)), word);
  }

  private static boolean has(String words, String word) {
    return Arrays.asList(words.split("[ ,]")).contains(word);
  }
}
