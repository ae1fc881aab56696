package dev.headway.yarn;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headway.core.share.TenantId;
import dev.headway.yarn.cgroup.Cgroup;
import dev.headway.yarn.cgroup.Direction;
import dev.headway.yarn.cgroup.Family;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A container, and how fast its processes that are not JVMs have lately been using each disk.
 *
 * <p>Until it has a cgroup, that comes from the processes' own counts. Those name no device, and
 * are divided among the disks on which the processes have files open.
 */
final class Watched {
  private static final double SECOND_NANOS = 1e9;

  /** A rate falls by at most this factor in a step, so that a short pause does not lift limits. */
  private static final double FADING = 0.25;

  private static final int MOST_FILES = 256;

  final String id;
  final TenantId tenant;

  /** As of the present step. */
  Family family;

  long limitedAtNanos;

  private Optional<Cgroup> group = Optional.empty();
  private final Map<String, Double> rates = new HashMap<>();
  private final Map<String, Long> counts = new HashMap<>();
  private long readAtNanos;

  Watched(String id, TenantId tenant, Family family) {
    this.id = id;
    this.tenant = tenant;
    this.family = family;
  }

  Optional<Cgroup> group() {
    return group;
  }

  void setGroup(Optional<Cgroup> next) {
    if (!next.equals(group)) {
      group = next;
      counts.clear();
    }
  }

  /** Whether the kernel keeps its counts from us, as it does another user's. */
  boolean isHidden() {
    try {
      Files.readAllBytes(Paths.get("/proc", family.leader, "io"));
      return false;
    } catch (IOException e) {
      return Files.exists(Paths.get("/proc", family.leader));
    }
  }

  /** Reads the kernel's counts, and returns the bytes since the last time. */
  long measure(List<HardDisk> disks, long nowNanos) throws IOException {
    double seconds = Math.max(1, nowNanos - readAtNanos) / SECOND_NANOS;
    readAtNanos = nowNanos;
    boolean first = counts.isEmpty();
    long total = 0;
    for (Direction direction : Direction.values()) {
      long unplaced = group.isPresent() ? 0 : growth(direction.word, ownBytes(direction));
      List<HardDisk> used = unplaced > 0 ? inUse(disks) : new ArrayList<>();
      for (HardDisk disk : disks) {
        String key = disk.number + direction;
        long bytes = used.contains(disk) ? unplaced / used.size() : 0;
        if (group.isPresent()) {
          bytes = growth(key, group.get().bytes(disk.number, direction));
        }
        if (!first) {
          rates.put(key, Math.max(bytes / seconds, FADING * rates.getOrDefault(key, 0.0)));
        }
        total += bytes;
      }
    }
    return total;
  }

  double bytesPerSecond(HardDisk disk, Collection<Direction> directions) {
    return directions.stream().mapToDouble(one -> rates.getOrDefault(disk.number + one, 0.0)).sum();
  }

  private long growth(String key, long count) {
    Long former = counts.put(key, count);
    return former == null ? 0 : Math.max(0, count - former);
  }

  /** A process's counts include those of its children that have ended. */
  private long ownBytes(Direction direction) {
    String key = direction.word + "_bytes: ";
    long bytes = 0;
    for (String pid : family.others) {
      try {
        for (String line : Files.readAllLines(Paths.get("/proc", pid, "io"), ISO_8859_1)) {
          bytes += line.startsWith(key) ? Long.parseLong(line.substring(key.length())) : 0;
        }
      } catch (IOException ended) {
        // Its parent has the counts now.
      }
    }
    return bytes;
  }

  /** By the files that are open, or else by the working folders. */
  private List<HardDisk> inUse(List<HardDisk> disks) {
    Set<Object> open = new HashSet<>();
    Set<Object> working = new HashSet<>();
    for (String pid : family.others) {
      addFilesystem(Paths.get("/proc", pid, "cwd"), working);
      File[] files = new File("/proc/" + pid + "/fd").listFiles();
      for (int i = 0; files != null && i < Math.min(files.length, MOST_FILES); i++) {
        // Its standard error is a log.
        if (!files[i].getName().equals("2") && files[i].isFile()) {
          addFilesystem(files[i].toPath(), open);
        }
      }
    }
    List<HardDisk> used = new ArrayList<>(disks);
    used.removeIf(disk -> !disk.hasAny(open));
    if (used.isEmpty()) {
      disks.stream().filter(disk -> disk.hasAny(working)).forEach(used::add);
    }
    return used;
  }

  private static void addFilesystem(Path file, Set<Object> filesystems) {
    try {
      filesystems.add(HardDisk.filesystemOf(file));
    } catch (IOException closed) {
      // It is not in use any more.
    }
  }
}
