package dev.headway.datanode.disk;

import dev.headway.core.dispatch.ServiceClass;
import dev.headway.datanode.books.Requester;
import java.io.Closeable;
import java.io.IOException;

/** A sync of block files that Headway makes itself. It has a permit, and Hadoop learns its time. */
public final class SystemSync implements Closeable {
  private final Volume volume;
  private final Permit permit;
  private final long beganNanos;

  /** Waits for the permit. */
  public SystemSync(Volume volume, long blockId, long offset) throws IOException {
    this.volume = volume;
    this.permit = new Permit(volume, Requester.SYSTEM, blockId, Long.MAX_VALUE);
    permit.enter(ServiceClass.SYNC, offset, 0);
    this.beganNanos = volume.nanoTime();
  }

  @Override
  public void close() {
    long nanos = volume.nanoTime() - beganNanos;
    permit.leave();
    volume.ioStats.synced(nanos);
  }
}
