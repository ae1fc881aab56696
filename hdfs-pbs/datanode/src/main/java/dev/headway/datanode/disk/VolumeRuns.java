package dev.headway.datanode.disk;

import dev.headway.core.stream.Locality;
import dev.headway.core.stream.Run;
import dev.headway.datanode.books.Requester;
import java.util.function.LongSupplier;

/** The runs among one volume's reads. It has a lock of its own, as cached reads come here too. */
public final class VolumeRuns {
  private final Locality locality = new Locality();
  private final LongSupplier clock;

  VolumeRuns(LongSupplier clock) {
    this.clock = clock;
  }

  /** The run of a read that goes to the disk. */
  synchronized Run place(Requester reader, long blockId, long offset, long bytes) {
    return locality.place(
        reader.tenant(), Locality.address(blockId, offset), bytes, clock.getAsLong());
  }

  /** As {@link Locality#isInRun}. */
  public synchronized boolean isInRun(Requester reader, long blockId, long offset, long bytes) {
    return locality.isInRun(reader.tenant(), Locality.address(blockId, offset), bytes);
  }

  /** How much a client has read in sequence up to this offset. */
  public synchronized long sequentialBytes(Requester reader, long blockId, long offset) {
    return locality.sequentialBytes(
        reader.tenant(),
        reader.client.name(),
        Locality.address(blockId, offset),
        clock.getAsLong());
  }

  /** As {@link Locality#sent}. */
  public synchronized void sent(
      Requester reader, long blockId, long offset, long bytes, long knownBytes, boolean fromDisk) {
    long address = Locality.address(blockId, offset);
    locality.sent(
        reader.tenant(),
        reader.client.name(),
        address,
        bytes,
        knownBytes,
        fromDisk,
        clock.getAsLong());
  }
}
