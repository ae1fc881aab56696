package dev.headway.datanode.journal.store;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.hadoop.hdfs.server.datanode.BlockMetadataHeader;
import org.apache.hadoop.util.DataChecksum;

/** A replica's two files, changed in the steps that a DataNode takes. */
final class TestBlock {
  static final int CHUNK = 512;

  private static final int HEADER = BlockMetadataHeader.getHeaderSize();

  final long id;
  long stamp = 1000;
  Path volume;
  boolean finalized;
  byte[] content = new byte[0];
  JournaledReplica writer;

  private final TestNode node;
  private final Random random;

  TestBlock(TestNode node, long id, Path volume) throws IOException {
    this.node = node;
    this.id = id;
    this.volume = volume;
    this.random = new Random(id);
    Files.write(blockFile(), content);
    Files.write(metaFile(), metaOf(content));
    open();
  }

  Path blockFile() {
    String folder = finalized ? "finalized/subdir0/subdir0" : "rbw";
    return TestNode.pool(volume).resolve(folder).resolve("blk_" + id);
  }

  Path metaFile() {
    return blockFile().resolveSibling("blk_" + id + "_" + stamp + ".meta");
  }

  void open() throws IOException {
    ReplicaId replica = new ReplicaId(TestNode.storageId(volume), TestNode.POOL, id, stamp);
    writer =
        new JournaledReplica(
            node.journal,
            replica,
            volume,
            blockFile(),
            metaFile(),
            checksum(),
            new TestNode.NoTurns());
    writer.reopenedAt(content.length);
  }

  void write(int length) throws IOException {
    byte[] more = new byte[length];
    random.nextBytes(more);
    resize(content.length + length);
    System.arraycopy(more, 0, content, content.length - length, length);
    store();
  }

  /** Writes, and syncs as a DataNode does; false if the sync was an ordinary one. */
  boolean hsync(int length) throws IOException {
    write(length);
    if (writer.sync()) {
      return true;
    }
    syncFiles();
    writer.synced();
    return false;
  }

  void syncFiles() throws IOException {
    node.journal.media.sync(metaFile());
    node.journal.media.sync(blockFile());
  }

  void truncate(int length) throws IOException {
    resize(length);
    store();
  }

  /** Renames both files. */
  void become(boolean isFinalized, long newStamp) throws IOException {
    Path block = blockFile();
    Path meta = metaFile();
    finalized = isFinalized;
    stamp = newStamp;
    Files.move(meta, metaFile());
    Files.move(block, blockFile());
  }

  /** Writes both files from the content, in place. */
  void store() throws IOException {
    overwrite(blockFile(), content);
    overwrite(metaFile(), metaOf(content));
  }

  /** Cuts the files back, as a power cut does with what was not synced. */
  void loseFrom(int length) throws IOException {
    overwrite(blockFile(), Arrays.copyOf(content, length));
    overwrite(metaFile(), metaOf(Arrays.copyOf(content, length)));
  }

  byte[] readable() throws IOException {
    return readable(blockFile(), metaFile());
  }

  /** The bytes up to the first chunk that fails its checksum. */
  static byte[] readable(Path blockFile, Path metaFile) throws IOException {
    byte[] data = Files.readAllBytes(blockFile);
    int differs = Arrays.mismatch(Files.readAllBytes(metaFile), metaOf(data));
    int soundChunks = differs < 0 ? Integer.MAX_VALUE : Math.max(0, differs - HEADER) / 4;
    return Arrays.copyOf(data, (int) Math.min(data.length, (long) soundChunks * CHUNK));
  }

  private void resize(int length) {
    content = Arrays.copyOf(content, length);
  }

  private static void overwrite(Path path, byte[] bytes) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.write(bytes);
      file.setLength(bytes.length);
    }
  }

  private static DataChecksum checksum() {
    return DataChecksum.newDataChecksum(DataChecksum.Type.CRC32C, CHUNK);
  }

  private static byte[] metaOf(byte[] data) throws IOException {
    ByteArrayOutputStream meta = new ByteArrayOutputStream();
    BlockMetadataHeader.writeHeader(new DataOutputStream(meta), checksum());
    byte[] sums = new byte[(data.length + CHUNK - 1) / CHUNK * 4];
    checksum().calculateChunkedSums(data, 0, data.length, sums, 0);
    meta.write(sums);
    return meta.toByteArray();
  }
}
