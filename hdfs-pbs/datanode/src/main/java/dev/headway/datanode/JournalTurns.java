package dev.headway.datanode;

import dev.headway.journal.Turns;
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
final class JournalTurns implements Turns {
  private static final long MOST_NANOS = TimeUnit.SECONDS.toNanos(15);

  private final Node node;
  private final LocalReplica replica;
  private @Nullable Writeback asked;
  private BooleanSupplier writtenOut = () -> true;

  JournalTurns(Node node, LocalReplica replica) {
    this.node = node;
    this.replica = replica;
  }

  @Override
  public void ask() {
    Volume volume = node.volumes.of(replica);
    asked = volume == null ? null : volume.writeback;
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
    Volume volume = node.volumes.of(replica);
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
    Volume volume = node.volumes.of(replica);
    if (volume != null) {
      volume.ioStats.failed(nanos, cause);
    }
  }
}
