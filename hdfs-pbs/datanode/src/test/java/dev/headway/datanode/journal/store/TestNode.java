package dev.headway.datanode.journal.store;

import dev.headway.core.journal.Steering;
import dev.headway.disk.NativeLibrary;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** A DataNode's folders: an SSD, and two volumes that each have a log. */
final class TestNode implements Host {
  static final String POOL = "BP-1-127.0.0.1-1";
  static final Steering SSD_ONLY = (bytes, logs, nowNanos) -> Steering.SSD;

  final Path root;
  final Path ssd;
  final List<Path> volumes;
  final List<String> faults = new CopyOnWriteArrayList<>();

  /** How each lease of descriptors that is out can be recalled. */
  final List<Runnable> leases = new CopyOnWriteArrayList<>();

  long logBytes = 256 << 10;
  Duration patience = Duration.ofMinutes(1);
  Duration age = Duration.ofHours(1);
  LongSupplier clock = System::nanoTime;
  Executor background = Runnable::run;
  Journal journal;

  private final AtomicLongArray counts = new AtomicLongArray(Count.values().length);

  TestNode(Path root) throws IOException {
    NativeLibrary.load(null);
    this.root = root;
    this.ssd = Files.createDirectories(root.resolve("ssd"));
    this.volumes = List.of(root.resolve("disk1"), root.resolve("disk2"));
    for (Path volume : volumes) {
      Files.createDirectories(pool(volume).resolve("rbw"));
      Files.createDirectories(pool(volume).resolve("finalized/subdir0/subdir0"));
      Files.writeString(volume.resolve("current/VERSION"), "storageID=" + storageId(volume) + "\n");
    }
  }

  static Path pool(Path volume) {
    return volume.resolve("current/" + POOL + "/current");
  }

  static String storageId(Path volume) {
    return "DS-" + volume.getFileName();
  }

  /** Opens the journal. It cleans up only when told to, until its cleaner is started. */
  void start(Steering steering, Media media) throws IOException {
    List<LogFile> files = new ArrayList<>();
    files.add(LogFile.open(new LogPlace(ssd, logBytes, false), media, clock));
    for (Path volume : volumes) {
      files.add(LogFile.open(new LogPlace(volume, logBytes, true), media, clock));
    }
    journal = new Journal(files, steering, age, patience, this, media, clock, background);
    journal.startLogs();
  }

  /** Ends the journal's threads and locks, and leaves its files as they are. */
  void abandon() {
    journal.logs.locked(journal.logs::end);
    Logs logs = journal.logs;
    while (logs.lockedGet(() -> logs.all.stream().anyMatch(Log::isBusy))) {
      Thread.yield();
    }
    logs.all.forEach(log -> log.file.close());
    logs.lockedGet(journal.dependants::replicas).forEach(JournaledReplica::forget);
  }

  Report drain(boolean acceptLoss) throws IOException {
    return Drain.run(volumes, Optional.of(ssd), acceptLoss);
  }

  Report drainAtStart() throws IOException {
    return Drain.atStart(volumes, Optional.of(ssd));
  }

  Path ssdLog() {
    return ssd.resolve(LogFile.NAME);
  }

  boolean isMarked() {
    return volumes.stream().anyMatch(Drain::isNeededBy);
  }

  long count(Count count) {
    return counts.get(count.ordinal());
  }

  @Override
  public void add(Count count, long amount) {
    counts.addAndGet(count.ordinal(), amount);
  }

  @Override
  public Closeable leaseDescriptors(int count, Runnable onRecall) {
    leases.add(onRecall);
    return () -> leases.remove(onRecall);
  }

  @Override
  public void fault(String what, Throwable cause) {
    faults.add(what + ": " + cause);
  }

  /** A disk with no scheduler. */
  static final class NoTurns implements Turns {
    @Override
    public void ask() {}

    @Override
    public void await(BooleanSupplier urgent) {}

    @Override
    public void failed(long nanos, IOException cause) {}

    @Override
    public Closeable enter() {
      return () -> {};
    }
  }
}
