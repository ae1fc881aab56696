package dev.headway.datanode.disk;

import dev.headway.core.device.InFlightBudget;
import dev.headway.core.dispatch.Limits;
import dev.headway.disk.NativeLibrary;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.hdfs.server.datanode.BlockMetadataHeader;
import org.apache.hadoop.util.DataChecksum;

/** A block file with its checksums, laid out as a DataNode does. */
public record TestBlock(Path data, Path meta, byte[] bytes) {
  public static final int MIB = 1 << 20;

  /** Turns of 1 MiB, so that a few MiB make a bulk stream. */
  public static final IoSizes SIZES =
      new IoSizes(
          Map.of("headway.turn.bytes", "1m", "headway.small.read.bytes", "256k")::get, 4096);

  public static DataChecksum checksum() {
    return DataChecksum.newDataChecksum(DataChecksum.Type.CRC32C, 512);
  }

  public static TestBlock write(Path folder, int length) throws IOException {
    NativeLibrary.load(null);
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    byte[] sums = new byte[checksum().getChecksumSize(length)];
    checksum().calculateChunkedSums(bytes, 0, length, sums, 0);
    ByteArrayOutputStream meta = new ByteArrayOutputStream();
    BlockMetadataHeader.writeHeader(new DataOutputStream(meta), checksum());
    meta.write(sums);
    return new TestBlock(
        Files.write(Files.createTempFile(folder, "blk", ""), bytes),
        Files.write(Files.createTempFile(folder, "blk", ".meta"), meta.toByteArray()),
        bytes);
  }

  public BlockFiles open() throws IOException {
    return BlockFiles.open(data, meta, SIZES);
  }

  /** Turns of 1 MiB, in chunks of 256 KiB while the disk has something to protect. */
  public static Limits limits(Duration clientTimeout) {
    return new Limits(
        MIB, 0.1, new InFlightBudget.Goal(4_000_000, 256 << 10, 4 * MIB), clientTimeout);
  }
}
