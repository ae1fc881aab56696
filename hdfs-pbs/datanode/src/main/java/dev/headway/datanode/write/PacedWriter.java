package dev.headway.datanode.write;

import dev.headway.datanode.books.Requester;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.Volume;

/** The writer of one open file in a stream, who is paused if it is too far ahead of the disk. */
final class PacedWriter {
  /** Anything shorter was a wait for the disk's lock, and not for the disk. */
  private static final long LEAST_PAUSE_NANOS = 1_000_000;

  final WriteStream stream;

  private final DescriptorShare descriptors;
  private final Volume volume;
  private final Writeback disk;
  private final Requester requester;
  private final DirtyBlock block;

  PacedWriter(
      DescriptorShare descriptors,
      Volume volume,
      Writeback disk,
      Requester requester,
      DirtyBlock block) {
    this.descriptors = descriptors;
    this.volume = volume;
    this.disk = disk;
    this.requester = requester;
    this.block = block;
    this.stream = disk.add(requester, block);
  }

  boolean isInTurns() {
    return !disk.scheduled.isStopped() && !block.letGo && !block.files.areRecalled();
  }

  /** As {@link WriteStream#pace}, and books the pause. */
  boolean pace(long slackBytes) {
    long askedNanos = volume.nanoTime();
    boolean caughtUp = disk.scheduled.look(any -> stream.pace(slackBytes));
    long pauseNanos = volume.nanoTime() - askedNanos;
    if (pauseNanos >= LEAST_PAUSE_NANOS) {
      volume.ledger.waited(requester, pauseNanos);
    }
    return caughtUp;
  }

  /** Hands what is still dirty to the disk's thread. */
  void close(long writtenEnd, long metaBytes) {
    block.files.becomeSpare();
    boolean soon = descriptors.isTight();
    boolean handedOver =
        disk.scheduled.look(
            any -> {
              block.writtenEnd = writtenEnd;
              block.metaBytes = metaBytes;
              return stream.close(block, soon);
            });
    if (!handedOver) {
      block.files.close();
    }
  }
}
