package dev.headway.core.journal;

import static dev.headway.core.journal.FakeDrive.MIB;
import static dev.headway.core.journal.FakeDrive.MS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A journal's logs on fake drives and a fake clock, with the threads' steps taken in turn. */
final class SteeredLogs implements Steering.Logs {
  static final int MOST_QUEUED = 2;
  private static final long TICK_NANOS = 20_000;

  /** One log, and what it has done. */
  static final class Log {
    final FakeDrive drive;
    final DiskUse use = new DiskUse(-1000 * MS);
    final long[] writesIn = new long[WriteState.values().length];
    long recordBytes;
    long paddingBytes;
    int flushes;
    boolean full;

    /** Added to each write, as by a pause or by work that nobody reports. */
    long stallNanos;

    private int waiting;
    private int waitingBytes;
    private int writing;
    private Step.Kind kind = Step.Kind.AWAIT;
    private int bytes;
    private long beganNanos;
    private long dueNanos;

    Log(FakeDrive drive) {
      this.drive = drive;
    }
  }

  final List<Log> all = new ArrayList<>();
  final Steering steering;
  long offeredBytes;
  long nowNanos;
  private final Random random;

  SteeredLogs(long seed, MixedScheduler.Variant variant, int hardDisks) {
    random = new Random(seed);
    Map<Integer, BufferedDisk> disks = new HashMap<>();
    for (int number = 0; number <= hardDisks; number++) {
      Log log = new Log(new FakeDrive(random, 16 * MIB));
      all.add(log);
      if (number != Steering.SSD) {
        disks.put(number, new BufferedDisk(log.drive.profile(), () -> log.use, (p, s, pad) -> {}));
      }
    }
    steering = new MixedScheduler(variant, MOST_QUEUED, disks, 0);
  }

  /** Lets records of 4 to 64 KiB arrive at random. */
  void run(long millis, int perSecond) {
    for (long end = nowNanos + millis * MS; nowNanos < end; nowNanos += TICK_NANOS) {
      if (random.nextDouble() < perSecond * TICK_NANOS / 1e9) {
        submit((int) (4096 * Math.pow(16, random.nextDouble())));
      }
      for (int number = 0; number < all.size(); number++) {
        if (nowNanos >= all.get(number).dueNanos) {
          step(number, all.get(number));
        }
      }
    }
  }

  long written() {
    return all.stream().mapToLong(log -> log.recordBytes).sum();
  }

  double ssdShare() {
    return (double) all.get(Steering.SSD).recordBytes / written();
  }

  private void submit(int bytes) {
    offeredBytes += bytes;
    add(steering.choose(bytes, this, nowNanos), 1, bytes);
    for (int number = 0; number < all.size(); number++) {
      if (steering.wakes(number, nowNanos)) {
        add(number, 0, 0);
      }
    }
  }

  private void add(int number, int records, int bytes) {
    Log log = all.get(number);
    log.waiting += records;
    log.waitingBytes += bytes;
    log.dueNanos = isBusy(number) ? log.dueNanos : nowNanos;
  }

  private void step(int number, Log log) {
    if (isBusy(number)) {
      log.writing = 0;
      steering.finished(number, log.kind, log.bytes, nowNanos - log.beganNanos, nowNanos);
    }
    Step step = steering.next(number, this, nowNanos);
    log.kind = step.kind();
    log.beganNanos = nowNanos;
    long tookNanos = 0;
    switch (step.kind()) {
      case AWAIT -> tookNanos = Math.min(step.amount(), Long.MAX_VALUE / 2);
      case FLUSH -> {
        log.flushes++;
        tookNanos = log.drive.flush();
      }
      case PAD -> {
        log.bytes = (int) step.amount();
        log.paddingBytes += log.bytes;
        tookNanos = log.drive.write(log.bytes, nowNanos);
      }
      case DIVERT -> add(Steering.SSD, log.waiting, log.waitingBytes);
      case WRITE -> tookNanos = write(number, log) + log.stallNanos;
    }
    log.waiting = 0;
    log.waitingBytes = 0;
    log.dueNanos = nowNanos + tookNanos;
  }

  private long write(int number, Log log) {
    log.writing = log.waiting;
    log.recordBytes += log.waitingBytes;
    log.bytes = (log.waitingBytes / 4096 + 1) * 4096;
    long tookNanos = number == Steering.SSD ? 40_000 : log.drive.write(log.bytes, nowNanos);
    log.writesIn[log.drive.last.ordinal()]++;
    return tookNanos;
  }

  @Override
  public int count() {
    return all.size();
  }

  @Override
  public int queued(int log) {
    return all.get(log).waiting + all.get(log).writing;
  }

  @Override
  public long waitingBytes(int log) {
    return all.get(log).waitingBytes;
  }

  private boolean isBusy(int log) {
    return all.get(log).kind != Step.Kind.AWAIT && all.get(log).kind != Step.Kind.DIVERT;
  }

  @Override
  public boolean hasRoom(int log, int bytes) {
    return !all.get(log).full;
  }
}
