package dev.headway.datanode.outside;

import dev.headway.datanode.books.OutsideIo;
import dev.headway.datanode.books.Work;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.Volume;
import dev.headway.status.DataNodeStatus.Program;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What others have done on one disk, look by look. */
final class DiskTally {
  /** Less than this is a daemon's log, and is not worth looking for its process. */
  private static final long NOTABLE_BYTES_PER_SECOND = 256 << 10;

  /** A hard disk that is left to itself may take this long, whatever counts as a slow read. */
  private static final long UNDELAYED_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private static final double SECOND_NANOS = 1e9;

  private final Harm harm = new Harm();
  private long readBytes;
  private long writtenBytes;
  private long diskNanos;
  private double bytesPerSecond;
  private int quietLooks = Harm.QUIET_LOOKS;

  /**
   * Adds the bytes that others have moved in the last {@code nanos}.
   *
   * @param all everything that the disk did in that time
   */
  void add(Volume volume, DiskReading all, long read, long written, long nanos, long slowNanos) {
    readBytes += read;
    writtenBytes += written;
    double rate = (read + written) * SECOND_NANOS / nanos;
    boolean notable = rate >= NOTABLE_BYTES_PER_SECOND;
    bytesPerSecond = isActive() ? (bytesPerSecond + rate) / 2 : rate;
    quietLooks = notable ? 0 : Math.min(Harm.QUIET_LOOKS, quietLooks + 1);
    ScheduledDisk disk = volume.isAbandoned() ? null : volume.scheduled;
    if (disk == null) {
      harm.look(0, 0, 0);
      return;
    }
    // Streams show in their bytes, since our requests are charged with their waits behind them.
    // Scattered I/O has few bytes, and shows in the busy time that is not ours.
    double share = rate / disk.load().costs().sequentialBytesPerSecond();
    double notOurs = notable ? (double) (all.busyNanos - all.bookedNanos) / nanos : 0;
    share = Math.min(1, Math.max(share, notOurs));
    diskNanos += (long) (share * nanos);
    List<Work> ended = volume.ledger.since(volume.nanoTime() - nanos);
    long delayedNanos = Math.max(slowNanos, UNDELAYED_NANOS);
    harm.look(
        share,
        ended.stream().filter(work -> work.isHighReadOf(0)).count(),
        ended.stream().filter(work -> work.isHighReadOf(delayedNanos)).count());
  }

  /** Notes a look that is not to count, as in the mode {@code off}. */
  void skip() {
    quietLooks = Harm.QUIET_LOOKS;
    harm.look(0, 0, 0);
  }

  /** Whether others have lately moved enough to be worth naming. */
  boolean isActive() {
    return quietLooks < Harm.QUIET_LOOKS;
  }

  OutsideIo describe(List<Program> programs) {
    OutsideIo all =
        new OutsideIo(
            readBytes,
            writtenBytes,
            diskNanos,
            (long) bytesPerSecond,
            harm.delaysReads(),
            programs);
    return isActive() ? all : all.totals();
  }
}
