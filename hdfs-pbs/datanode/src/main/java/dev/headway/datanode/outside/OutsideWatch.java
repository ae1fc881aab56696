package dev.headway.datanode.outside;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.OutsideIo;
import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.volumes.ServedVolume;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.disk.Disk;
import dev.headway.disk.ProcessIo;
import dev.headway.disk.Sysfs;
import dev.headway.settings.Mode;
import dev.headway.threads.Loop;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks once a second at what has gone round each disk's scheduler. It has a thread of its own, for
 * which nobody waits: a process that is stuck can hold up whoever reads its files in /proc.
 */
public final class OutsideWatch {
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** If the thread has been held up for this long, what it last found is no news of the present. */
  private static final long STALE_NANOS = Duration.ofSeconds(30).toNanos();

  private final Volumes volumes;
  private final LongSupplier slowNanos;
  private final Counters counters;
  private final LongSupplier clock;
  private final Programs programs;
  private final Unexplained reads = Unexplained.ofReads();
  private final Unexplained writes = Unexplained.ofWrites();
  private final Map<String, DiskTally> tallies = new HashMap<>();

  /** By folder, the disks of the volumes that are not scheduled. */
  private final Map<String, Optional<Disk>> unscheduled = new HashMap<>();

  private Map<String, DiskReading> readings = Collections.emptyMap();
  private long ownRead;
  private long ownWritten;
  private volatile long lookedAtNanos;
  private volatile Map<String, OutsideIo> found = Collections.emptyMap();
  private @Nullable Loop loop;

  /** {@code slowNanos} gives the time from which a high read counts as slow. */
  public OutsideWatch(
      Volumes volumes, LongSupplier slowNanos, Counters counters, LongSupplier clock) {
    this.volumes = volumes;
    this.slowNanos = slowNanos;
    this.counters = counters;
    this.clock = clock;
    this.programs = new Programs(Paths.get("/proc"), Sysfs.ROOT, clock);
  }

  public synchronized void start() {
    loop =
        new Loop(
            "headway-outside",
            PAUSE,
            this::look,
            () -> {},
            cause -> counters.fault("could not measure outside I/O", cause));
  }

  public synchronized void stop() {
    if (loop != null) {
      loop.stop(Duration.ZERO);
      loop = null;
    }
  }

  /** By the name of the disk's scheduler. Never waits. */
  public OutsideIo on(String disk) {
    OutsideIo last = found.getOrDefault(disk, OutsideIo.NONE);
    return clock.getAsLong() - lookedAtNanos < STALE_NANOS ? last : last.totals();
  }

  private void look() throws IOException {
    Map<String, Volume> scheduled = new HashMap<>();
    Map<String, Map<String, Disk>> devices = new HashMap<>();
    for (ServedVolume served : volumes.onHardDisks()) {
      Disk disk = served.volume.disk;
      scheduled.putIfAbsent(disk.name(), served.volume);
      devices.computeIfAbsent(disk.name(), any -> new HashMap<>()).put(disk.deviceName(), disk);
    }
    Map<String, DiskReading> now = new HashMap<>();
    devices.forEach(
        (name, own) -> {
          Volume volume = scheduled.get(name);
          DiskReading.of(own.values(), volume == null ? null : volume.ledger)
              .ifPresent(reading -> now.put(name, reading));
        });
    for (Disk disk : unscheduledDisks()) {
      if (devices.values().stream().noneMatch(own -> own.containsKey(disk.deviceName()))) {
        DiskReading.of(Collections.singleton(disk), null)
            .ifPresent(reading -> now.put(disk.deviceName(), reading));
      }
    }
    tally(scheduled, now);

    if (tallies.values().stream().anyMatch(DiskTally::isActive)) {
      programs.look();
    } else {
      programs.forget();
    }
    Map<String, OutsideIo> described = new HashMap<>();
    tallies.forEach(
        (name, tally) -> {
          Set<String> own = devices.getOrDefault(name, Collections.emptyMap()).keySet();
          described.put(name, tally.describe(programs.on(own)));
        });
    found = described;
  }

  private void tally(Map<String, Volume> scheduled, Map<String, DiskReading> now)
      throws IOException {
    // Last, so that it has all that the disks have counted of ours.
    long read = ProcessIo.ownReadBytes();
    long written = ProcessIo.ownWrittenBytes();
    long nowNanos = clock.getAsLong();
    boolean first = readings.isEmpty();

    Map<String, DiskReading> added = new HashMap<>();
    Map<String, Unexplained.Moved> movedIn = new HashMap<>();
    Map<String, Unexplained.Moved> movedOut = new HashMap<>();
    long readElsewhere = 0;
    long writtenElsewhere = 0;
    for (Map.Entry<String, DiskReading> disk : now.entrySet()) {
      String name = disk.getKey();
      DiskReading since = disk.getValue().since(readings.getOrDefault(name, disk.getValue()));
      if (scheduled.containsKey(name)) {
        added.put(name, since);
        movedIn.put(
            name, new Unexplained.Moved(since.countedRead, since.bookedRead, since.operations));
        movedOut.put(
            name,
            new Unexplained.Moved(since.countedWritten, since.bookedWritten, since.operations));
      } else {
        readElsewhere += since.countedRead;
        writtenElsewhere += since.countedWritten;
      }
    }
    Map<String, Long> othersIn = reads.look(movedIn, first ? 0 : read - ownRead, readElsewhere);
    Map<String, Long> othersOut =
        writes.look(movedOut, first ? 0 : written - ownWritten, writtenElsewhere);

    tallies.keySet().retainAll(scheduled.keySet());
    long nanos = nowNanos - lookedAtNanos;
    scheduled.forEach(
        (name, volume) -> {
          DiskTally tally = tallies.computeIfAbsent(name, any -> new DiskTally());
          DiskReading all = added.get(name);
          if (first || all == null || volume.mode == Mode.OFF) {
            tally.skip();
          } else {
            long in = othersIn.getOrDefault(name, 0L);
            long out = othersOut.getOrDefault(name, 0L);
            tally.add(volume, all, in, out, nanos, slowNanos.getAsLong());
          }
        });
    readings = now;
    ownRead = read;
    ownWritten = written;
    lookedAtNanos = nowNanos;
  }

  private Iterable<Disk> unscheduledDisks() {
    Set<String> folders = volumes.leftAlone().keySet();
    unscheduled.keySet().retainAll(folders);
    Map<String, Disk> disks = new HashMap<>();
    for (String folder : folders) {
      unscheduled
          .computeIfAbsent(folder, OutsideWatch::diskOf)
          .ifPresent(disk -> disks.put(disk.deviceName(), disk));
    }
    return disks.values();
  }

  private static Optional<Disk> diskOf(String folder) {
    try {
      return Optional.of(Disk.of(Paths.get(folder)));
    } catch (IOException | InvalidPathException onNoDisk) {
      return Optional.empty();
    }
  }
}
