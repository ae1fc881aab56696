package dev.headway.datanode.write;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.ForeignFile;
import dev.headway.datanode.disk.Volume;
import dev.headway.local.Answer;
import dev.headway.local.Ask;
import java.io.IOException;

/** A file that another process appends to. Its pages go out in turns, as a block's do. */
public final class ForeignWrite implements ForeignFile {
  private final Volume volume;
  private final Writeback disk;
  private final DirtyBlock block;
  private final PacedWriter writer;

  /** {@code offset} is the first byte that the process has written. */
  public ForeignWrite(
      DescriptorShare descriptors,
      Volume volume,
      Writeback disk,
      Requester requester,
      BlockFiles files,
      long offset) {
    this.volume = volume;
    this.disk = disk;
    this.block = new DirtyBlock(files, volume.ioStats, offset, false);
    this.writer = new PacedWriter(descriptors, volume, disk, requester, block);
  }

  /** However small its share, the process gets a step on in each time that a stream may wait. */
  @Override
  public long await(Ask ask) throws IOException {
    block.writtenEnd = Math.max(block.writtenEnd, Math.min(ask.end, block.files.data.sizeBytes()));
    long untilNanos = volume.nanoTime() + disk.scheduled.limits().patienceNanos();
    boolean caughtUp = false;
    while (!caughtUp && writer.isInTurns() && volume.nanoTime() - untilNanos < 0) {
      caughtUp = writer.pace(0);
    }
    return writer.isInTurns() ? ask.end + writer.stream.stepBytes() : Answer.NOT_THIS_FILE;
  }

  @Override
  public void close() {
    long writtenEnd = block.writtenEnd;
    try {
      writtenEnd = Math.max(writtenEnd, block.files.data.sizeBytes());
    } catch (IOException givenUp) {
      Counters.LOG.trace("A local file was let go of before its end", givenUp);
    }
    writer.close(writtenEnd, 0);
  }
}
