package dev.headway.datanode.disk;

import dev.headway.core.Pass;
import dev.headway.datanode.books.Requester;
import java.io.Closeable;
import java.io.IOException;

/** A sync of block files that Headway makes itself. It has a pass, and Hadoop learns its time. */
public final class SystemSync implements Closeable {
  private final Volume volume;
  private final Access access;
  private final long beganNanos;

  /** Waits for the pass. */
  public SystemSync(Volume volume, long blockId, long offset) throws IOException {
    this.volume = volume;
    this.access = new Access(volume, Requester.SYSTEM, blockId, Long.MAX_VALUE);
    access.enter(Pass.Kind.SYNC, offset, 0);
    this.beganNanos = System.nanoTime();
  }

  @Override
  public void close() {
    long nanos = System.nanoTime() - beganNanos;
    access.leave();
    volume.ioStats.synced(nanos);
  }
}
