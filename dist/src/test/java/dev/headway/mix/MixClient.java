package dev.headway.mix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.Wait;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** One client, which takes random steps on files of its own and keeps their models up to date. */
final class MixClient {
  private static final int MOST_FILES = 4;
  private static final int MOST_FILE_BYTES = 3 * ModelFile.BLOCK_BYTES;

  final List<ModelFile> files = new ArrayList<>();

  private final MixCluster cluster;
  private final String name;
  private final String tag;
  private final Random random;
  private int filesMade;
  private DistributedFileSystem hdfs;
  private ModelFile open;
  private FSDataOutputStream out;

  /**
   * The tag is as on the wire, such as {@code p=low,t=etl}. With {@code %d} in it, each file has a
   * new tenant. Placement then knows nothing of it, so its syncs stay on the hard disk.
   */
  MixClient(MixCluster cluster, String name, String tag, long seed) {
    this.cluster = cluster;
    this.name = name;
    this.tag = tag;
    this.random = new Random(seed);
  }

  /** Takes one step. An IOException means that HDFS has failed it. */
  void step() throws IOException {
    if (hdfs == null) {
      connect();
    }
    if (open != null) {
      stepOnOpenFile();
    } else if (files.isEmpty() || (files.size() < MOST_FILES && random.nextInt(3) == 0)) {
      create();
    } else {
      stepOn(files.get(random.nextInt(files.size())));
    }
  }

  /** Goes as a client that has died, and leaves its open file as it is. */
  void die() throws IOException {
    if (hdfs != null) {
      hdfs.getClient().closeAllFilesBeingWritten(true);
      hdfs.close();
    }
    hdfs = null;
    open = null;
  }

  private void connect() throws IOException {
    hdfs = cluster.newClient(tag.formatted(filesMade));
  }

  private void stepOnOpenFile() throws IOException {
    int roll = open.length() > MOST_FILE_BYTES ? 0 : random.nextInt(100);
    if (roll < 6) {
      open.closing();
      out.close();
      open.closed();
      open = null;
    } else if (roll < 7) {
      recoverOwnLease();
    } else if (roll < 14) {
      read(open);
    } else if (roll < 18) {
      // Enough to make a block bulky, or to end it.
      out.write(open.writing(1 + random.nextInt(ModelFile.BLOCK_BYTES), random));
    } else {
      out.write(open.writing(1 + random.nextInt(roll % 4 == 0 ? 16_000 : 900), random));
      if (roll < 30) {
        out.hflush();
        open.flushed();
      } else {
        out.hsync();
        open.synced();
      }
    }
  }

  private void stepOn(ModelFile file) throws IOException {
    int roll = file.length() > MOST_FILE_BYTES ? random.nextInt(60) : random.nextInt(100);
    if (roll < 15) {
      files.remove(file);
      hdfs.delete(file.path, false);
    } else if (roll < 30 && file.length() > 0) {
      truncate(file, random.nextInt(file.length()));
    } else if (roll < 60) {
      read(file);
    } else {
      out = hdfs.append(file.path, flags(file, CreateFlag.APPEND), 4096, null, nodesFor(file));
      open = file;
    }
  }

  private void create() throws IOException {
    if (tag.contains("%d")) {
      die();
      connect();
    }
    ModelFile file =
        new ModelFile(new Path("/" + name + "/" + filesMade++), random.nextInt(4) == 0);
    out =
        hdfs.getClient()
            .createWrappedOutputStream(
                hdfs.getClient()
                    .create(
                        file.path.toString(),
                        FsPermission.getFileDefault(),
                        flags(file, CreateFlag.CREATE),
                        true,
                        (short) (file.isSole ? 1 : 3),
                        ModelFile.BLOCK_BYTES,
                        null,
                        4096,
                        null,
                        nodesFor(file)),
                null);
    files.add(file);
    open = file;
  }

  private EnumSet<CreateFlag> flags(ModelFile file, CreateFlag way) {
    boolean syncsBlocks = random.nextInt(5) != 0;
    file.opening(syncsBlocks);
    return syncsBlocks ? EnumSet.of(way, CreateFlag.SYNC_BLOCK) : EnumSet.of(way);
  }

  private InetSocketAddress[] nodesFor(ModelFile file) {
    return file.isSole ? new InetSocketAddress[] {cluster.nodes.get(0).address()} : null;
  }

  private void truncate(ModelFile file, int bytes) throws IOException {
    file.truncating(bytes);
    hdfs.truncate(file.path, bytes);
    file.truncated();
    awaitClosed(file);
  }

  private void recoverOwnLease() throws IOException {
    ModelFile file = open;
    file.recovering();
    die();
    connect();
    hdfs.recoverLease(file.path);
    awaitClosed(file);
  }

  /** After a recovery. Half of the files are then synced, so that later steps are held to more. */
  private void awaitClosed(ModelFile file) throws IOException {
    Wait.until(
        file.path + " to close",
        MixCluster.LIMIT,
        () -> {
          cluster.checkUndisturbed();
          return hdfs.isFileClosed(file.path);
        });
    int bytes = Math.toIntExact(hdfs.getFileStatus(file.path).getLen());
    cluster.checkUndisturbed();
    assertThat(bytes).as("the length of %s", file.path).isGreaterThanOrEqualTo(file.flushedBytes());
    file.endsAt(bytes);
    if (random.nextBoolean()) {
      cluster.syncFilesystems();
      cluster.checkUndisturbed();
      file.settled();
    }
  }

  private void read(ModelFile file) throws IOException {
    int bytes = file.flushedBytes();
    if (bytes == 0) {
      return;
    }
    if (random.nextBoolean()) {
      cluster.evictBlocks();
    }
    int offset = random.nextInt(bytes);
    byte[] found = new byte[1 + random.nextInt(bytes - offset)];
    try (FSDataInputStream in = hdfs.open(file.path)) {
      if (random.nextBoolean()) {
        in.readFully(offset, found);
      } else {
        in.seek(offset);
        in.readFully(found);
      }
    }
    file.assertHolds(offset, found, found.length);
  }
}
