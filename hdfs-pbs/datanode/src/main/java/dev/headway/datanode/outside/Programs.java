package dev.headway.datanode.outside;

import dev.headway.disk.Disk;
import dev.headway.disk.ProcessIo;
import dev.headway.status.DataNodeStatus.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the other processes that use the disks, by comparing one look at /proc with the next.
 *
 * <p>The kernel tells the bytes and the open files of this user's processes, or of all to root. Of
 * any other it tells only whether it waits for a disk just now, and not for which.
 */
final class Programs {
  /** How many are named for a disk, and how many of the whole machine's are examined for that. */
  private static final int MOST = 10;

  private static final int MOST_EXAMINED = 32;

  private static final double NOTABLE_BYTES_PER_SECOND = 64 << 10;

  /** The last five looks, as bits. Any process waits for a disk now and then, but seldom twice. */
  private static final int LATELY = 0b11111;

  /** A container that is held up in class IDLE gets its own class back for a while. */
  private static final int LONGER = 0b1111111111;

  /** A look is followed by a pause of so many times its length, within a limit. */
  private static final int PAUSES = 20;

  private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(4);
  private static final double SECOND_NANOS = 1e9;

  private static final class Seen {
    final int pid;
    final ProcessFolder folder;
    ProcessFolder.Stat stat;

    /** Empty where the kernel does not tell. */
    OptionalLong bytes = OptionalLong.empty();

    double bytesPerSecond;

    // A bit for each look, the last one lowest.
    int busy;
    int idleClass;

    /** Null unless its open files have been looked at, and could be told. */
    @Nullable Set<String> disks;

    /** Null until it is among the busiest. */
    @Nullable String user;

    Optional<String> tenant = Optional.empty();
    boolean isUnderRun;

    Seen(int pid, ProcessFolder folder, ProcessFolder.Stat stat) {
      this.pid = pid;
      this.folder = folder;
      this.stat = stat;
    }

    boolean isAtWork() {
      return Integer.bitCount(busy & LATELY) >= (bytes.isPresent() ? 1 : 2);
    }
  }

  private final Path proc;
  private final Path sysfs;
  private final LongSupplier clock;

  /** Null before the first look. */
  private @Nullable Map<Integer, Seen> seen;

  private List<Seen> busiest = Collections.emptyList();
  private long lookedAtNanos;
  private long pauseNanos;

  Programs(Path proc, Path sysfs, LongSupplier clock) {
    this.proc = proc;
    this.sysfs = sysfs;
    this.clock = clock;
  }

  /** Looks at every process, unless the last look was too recent for what it cost. */
  void look() throws IOException {
    long beganNanos = clock.getAsLong();
    Map<Integer, Seen> before = seen;
    String[] names = proc.toFile().list();
    if (names == null || (before != null && beganNanos - lookedAtNanos < pauseNanos)) {
      return;
    }
    String own = Files.readSymbolicLink(proc.resolve("self")).toString();
    if (before != null) {
      settleEnded(before, new HashSet<>(Arrays.asList(names)));
    }
    Map<Integer, Seen> now = new HashMap<>();
    for (String name : names) {
      if (Character.isDigit(name.charAt(0)) && !name.equals(own)) {
        look(Integer.parseInt(name), before, beganNanos - lookedAtNanos)
            .ifPresent(process -> now.put(process.pid, process));
      }
    }
    busiest =
        now.values().stream()
            .filter(Seen::isAtWork)
            .sorted(
                Comparator.comparingDouble((Seen process) -> -process.bytesPerSecond)
                    .thenComparingInt(process -> -Integer.bitCount(process.busy & LATELY))
                    .thenComparingInt(process -> process.pid))
            .limit(MOST_EXAMINED)
            .collect(Collectors.toList());
    Map<String, Optional<String>> diskOfDevice = new HashMap<>();
    for (Seen process : busiest) {
      examine(process, diskOfDevice);
    }
    seen = now;
    lookedAtNanos = beganNanos;
    pauseNanos = Math.min(LONGEST_PAUSE_NANOS, PAUSES * (clock.getAsLong() - beganNanos));
  }

  /** Drops all that it knows, which would be old by the next look. */
  void forget() {
    seen = null;
    busiest = Collections.emptyList();
  }

  /** Those that have had a file open on one of these devices, and those that may have. */
  List<Program> on(Set<String> devices) {
    return busiest.stream()
        .filter(process -> process.disks == null || !Collections.disjoint(process.disks, devices))
        .limit(MOST)
        .map(Programs::describe)
        .collect(Collectors.toList());
  }

  /** The kernel adds an ended process's bytes to its parent's, for whom they are no news. */
  private static void settleEnded(Map<Integer, Seen> before, Set<String> running) {
    for (Seen child : before.values()) {
      Seen parent = before.get((int) child.stat.parent);
      if (parent != null && parent.bytes.isPresent() && !running.contains("" + child.pid)) {
        parent.bytes = OptionalLong.of(parent.bytes.getAsLong() + child.bytes.orElse(0));
      }
    }
  }

  private Optional<Seen> look(int pid, @Nullable Map<Integer, Seen> before, long sinceNanos) {
    ProcessFolder folder = new ProcessFolder(proc.resolve(Integer.toString(pid)));
    ProcessFolder.Stat stat = folder.stat().orElse(null);
    if (stat == null || stat.isKernels) {
      return Optional.empty();
    }
    Seen known = before == null ? null : before.get(pid);
    boolean isNew = known == null || known.stat.startedTicks != stat.startedTicks;
    Seen process = known == null || isNew ? new Seen(pid, folder, stat) : known;
    OptionalLong bytes = folder.ioBytes();
    boolean busy;
    if (bytes.isPresent()) {
      // A process that has begun since the last look has done all its I/O since then.
      long former = process.bytes.orElse(isNew && before != null ? 0 : bytes.getAsLong());
      double rate =
          Math.max(0, bytes.getAsLong() - former) * SECOND_NANOS / Math.max(1, sinceNanos);
      busy = rate >= NOTABLE_BYTES_PER_SECOND;
      process.bytesPerSecond = process.isAtWork() ? (process.bytesPerSecond + rate) / 2 : rate;
    } else {
      // Threads are many, so only those of a process that has run are looked at.
      boolean ran = stat.cpuTicks != process.stat.cpuTicks || (process.busy & LATELY) != 0;
      busy = stat.waitsForDisk || (ran && folder.anyThreadWaitsForDisk());
    }
    process.busy = process.busy << 1 | (busy ? 1 : 0);
    process.bytes = bytes;
    process.stat = stat;
    return Optional.of(process);
  }

  private void examine(Seen process, Map<String, Optional<String>> diskOfDevice)
      throws IOException {
    if (process.user == null) {
      process.user = process.folder.user();
      Optional<String> own = process.folder.tenant();
      Optional<String> ofRun = process.folder.tenantOfRun();
      process.tenant = own.isPresent() ? own : ofRun;
      process.isUnderRun = ofRun.isPresent();
    }
    process.idleClass = process.idleClass << 1 | (ProcessIo.isInIdleClass(process.pid) ? 1 : 0);
    Set<String> open = process.folder.openDevices(sysfs).orElse(null);
    if (open != null) {
      // A program that goes through many files may have none open at this moment.
      Set<String> disks = process.disks == null ? new HashSet<>() : process.disks;
      for (String device : open) {
        diskOfDevice.computeIfAbsent(device, this::diskOf).ifPresent(disks::add);
      }
      process.disks = disks;
    }
  }

  private Optional<String> diskOf(String device) {
    try {
      return Optional.of(Disk.ofDevice(device, sysfs, proc.resolve("self/mountinfo")).deviceName());
    } catch (IOException onNoDisk) {
      return Optional.empty();
    }
  }

  private static Program describe(Seen process) {
    Program program = new Program();
    program.pid = process.pid;
    program.name = process.stat.name;
    program.user = process.user == null ? "" : process.user;
    program.tenant = process.tenant.orElse(null);
    program.bytesPerSecond = process.bytes.isPresent() ? (long) process.bytesPerSecond : null;
    program.givesWay = process.isUnderRun || (process.idleClass & LONGER) != 0;
    return program;
  }
}
