package dev.headway.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Random;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** A file in HDFS that is synced in odd pieces, and that knows what has been acknowledged. */
final class SyncedFile {
  static final Duration LIMIT = Duration.ofMinutes(2);

  private static final int BLOCK_BYTES = 1 << 20;
  private static final int CHUNK_BYTES = 512;
  private static final int MOST_BYTES = 16 << 20;

  final Path path;
  volatile int syncs;

  private final Random random;
  private final byte[] content = new byte[MOST_BYTES];
  private FSDataOutputStream out;
  private volatile int acknowledged;

  /** Without SYNC_BLOCK, HDFS would not sync the end of a block that a write runs over. */
  SyncedFile(DistributedFileSystem hdfs, String name, long seed, boolean syncsBlocks)
      throws IOException {
    this.path = new Path(name);
    this.random = new Random(seed);
    random.nextBytes(content);
    EnumSet<CreateFlag> flags = EnumSet.of(CreateFlag.CREATE);
    if (syncsBlocks) {
      flags.add(CreateFlag.SYNC_BLOCK);
    }
    out =
        hdfs.create(path, FsPermission.getFileDefault(), flags, 4096, (short) 1, BLOCK_BYTES, null);
  }

  /** False when the file is as long as it gets. */
  boolean sync() throws IOException {
    int length = 1 + random.nextInt(random.nextInt(4) == 0 ? 16_000 : 900);
    if (acknowledged + length > MOST_BYTES) {
      return false;
    }
    out.write(content, acknowledged, length);
    out.hsync();
    acknowledged += length;
    syncs++;
    return true;
  }

  void syncAndClose(int times) throws IOException {
    for (int i = 0; i < times; i++) {
      sync();
    }
    out.close();
  }

  /** Cuts it to a third. What is appended later differs from what was there. */
  void truncate(DistributedFileSystem hdfs) throws IOException {
    acknowledged /= 3;
    hdfs.truncate(path, acknowledged);
    await().atMost(LIMIT).until(() -> hdfs.isFileClosed(path));
    for (int i = acknowledged; i < content.length; i++) {
      content[i] ^= 0x55;
    }
  }

  void append(DistributedFileSystem hdfs) throws IOException {
    out = hdfs.append(path, EnumSet.of(CreateFlag.APPEND, CreateFlag.SYNC_BLOCK), 4096, null);
    sync();
  }

  /**
   * Checks every byte, once the lease is recovered.
   *
   * @param overflowed whether some syncs were ordinary ones for want of room. A cut in the midst of
   *     the next one then spoils the partial last chunk and what follows it, as on stock.
   */
  void check(DistributedFileSystem hdfs, boolean overflowed) throws IOException {
    int kept = acknowledged - (overflowed ? acknowledged % CHUNK_BYTES : 0);
    await().atMost(LIMIT).until(() -> hdfs.isFileClosed(path));
    try (var in = hdfs.open(path)) {
      byte[] found = overflowed ? new byte[kept] : in.readAllBytes();
      if (overflowed) {
        in.readFully(0, found);
      }
      assertThat(found.length).as("length of %s", path).isGreaterThanOrEqualTo(kept);
      assertThat(Arrays.mismatch(found, Arrays.copyOf(content, found.length)))
          .as("first wrong byte of %s", path)
          .isEqualTo(-1);
    }
  }
}
