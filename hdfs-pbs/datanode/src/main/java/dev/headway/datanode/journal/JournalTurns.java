package dev.headway.datanode.journal;

import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.SystemSync;
import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.journal.store.Turns;
import dev.headway.datanode.volumes.ServedVolume;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.datanode.write.Writeback;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.jspecify.annotations.Nullable;

/**
 * A clean-up's way to one replica's disk. The pages go out in their writer's turn, at its tenant's
 * cost. The sync that follows has little left to write, and is the system's.
 */
public final class JournalTurns implements Turns {
  private static final long MOST_NANOS = TimeUnit.SECONDS.toNanos(15);
  private static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Volumes volumes;
  private final LocalReplica replica;
  private @Nullable Writeback asked;
  private BooleanSupplier writtenOut = () -> true;

  public JournalTurns(Volumes volumes, LocalReplica replica) {
    this.volumes = volumes;
    this.replica = replica;
  }

  @Override
  public void ask() {
    ServedVolume served = volumes.serving(replica);
    asked = served == null ? null : served.writeback;
    if (asked != null) {
      writtenOut = asked.hurry(replica.getBlockId());
    }
  }

  @Override
  public void await(BooleanSupplier urgent) {
    if (asked != null) {
      BooleanSupplier over = () -> urgent.getAsBoolean() || writtenOut.getAsBoolean();
      pauseUntil(asked.scheduled, over);
    }
  }

  @Override
  public Closeable enter() throws IOException {
    Volume volume = volumes.of(replica);
    if (volume == null) {
      return () -> {};
    }
    ScheduledDisk disk = volume.scheduled;
    if (disk != null) {
      pauseUntil(disk, () -> disk.keptForLogNanos() == 0);
    }
    return new SystemSync(volume, replica.getBlockId(), replica.getBytesOnDisk());
  }

  /** Nobody waits for a clean-up, so it just looks again from time to time. */
  private static void pauseUntil(ScheduledDisk disk, BooleanSupplier over) {
    ScheduledDisk.Wakeup never = disk.newWakeup();
    for (long nanos = 0; nanos < MOST_NANOS; nanos += STEP_NANOS) {
      if (disk.await(never, over, STEP_NANOS)) {
        return;
      }
    }
  }

  @Override
  public void failed(long nanos, IOException cause) {
    Volume volume = volumes.of(replica);
    if (volume != null) {
      volume.ioStats.failed(nanos, cause);
    }
  }
}
