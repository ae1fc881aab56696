package dev.headway.datanode.background;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.headway.datanode.books.Requester;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.volumes.ServedVolume;
import dev.headway.datanode.write.BlockWrite;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.ReplicaState;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.LocalReplicaInPipeline;
import org.apache.hadoop.hdfs.server.datanode.ReplicaBuilder;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.jspecify.annotations.Nullable;

/**
 * The copy of a block's file in one of Hadoop's moves between volumes, in the turns of both disks.
 * Hadoop copies the checksums before it, and does the rest of the move.
 */
public final class BlockCopy {
  private final DescriptorShare descriptors;
  private final Requester requester;
  private final LocalReplica source;
  private final BlockWork reading;
  private final FsVolumeSpi target;
  private final @Nullable ServedVolume served;

  /** {@code served} is the target; null if it is left to stock Hadoop. */
  public BlockCopy(
      DescriptorShare descriptors,
      Requester requester,
      LocalReplica source,
      BlockWork reading,
      FsVolumeSpi target,
      @Nullable ServedVolume served) {
    this.descriptors = descriptors;
    this.requester = requester;
    this.source = source;
    this.reading = reading;
    this.target = target;
    this.served = served;
  }

  /** Whether either disk has turns. */
  public boolean isScheduled() {
    return reading.isScheduled() || (served != null && served.writeback != null);
  }

  /**
   * Makes the copy, with the source's date, as Hadoop does. After a failure, Hadoop's own copy
   * replaces what is there.
   *
   * @return false if the source has changed its length meanwhile
   */
  public boolean to(File file) throws IOException {
    LocalReplicaInPipeline copy =
        new ReplicaBuilder(ReplicaState.TEMPORARY)
            .setBlockId(source.getBlockId())
            .setGenerationStamp(source.getGenerationStamp())
            .setFsVolume(target)
            .setDirectoryToUse(file.getParentFile())
            .buildLocalReplicaInPipeline();
    long bytes;
    try (FileChannel out = FileChannel.open(file.toPath(), CREATE, TRUNCATE_EXISTING, WRITE)) {
      BlockWrite write =
          served == null || served.writeback == null
              ? null
              : new BlockWrite(
                  descriptors, served.volume, served.writeback, requester, copy, false);
      try {
        bytes =
            reading.read(
                false,
                (packet, endOffset) -> {
                  while (packet.hasRemaining()) {
                    out.write(packet);
                  }
                  copy.setLastChecksumAndDataLen(endOffset, null);
                  if (write != null) {
                    write.afterPacket();
                  }
                });
      } finally {
        if (write != null) {
          write.close();
        }
      }
    }
    Path original = source.getBlockFile().toPath();
    Files.setLastModifiedTime(file.toPath(), Files.getLastModifiedTime(original));
    return Files.size(original) == bytes;
  }
}
