package dev.headway.datanode.journal;

import dev.headway.datanode.disk.Gate;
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
      Gate gate = asked.gate;
      BooleanSupplier over = () -> urgent.getAsBoolean() || writtenOut.getAsBoolean();
      gate.locked(() -> gate.await(gate.lock.newCondition(), over, MOST_NANOS));
    }
  }

  @Override
  public Closeable enter() throws IOException {
    Volume volume = volumes.of(replica);
    if (volume == null) {
      return () -> {};
    }
    Gate gate = volume.gate;
    if (gate != null) {
      BooleanSupplier paused = () -> gate.keptForLogNanos() == 0;
      gate.locked(() -> gate.await(gate.lock.newCondition(), paused, MOST_NANOS));
    }
    return new SystemSync(volume, replica.getBlockId(), replica.getBytesOnDisk());
  }

  @Override
  public void failed(long nanos, IOException cause) {
    Volume volume = volumes.of(replica);
    if (volume != null) {
      volume.ioStats.failed(nanos, cause);
    }
  }
}
