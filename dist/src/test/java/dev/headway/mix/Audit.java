package dev.headway.mix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.Wait;
import dev.headway.mix.Ending.Cause;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;

/** After an ending: recovers the files that were open, and holds every byte to the model. */
final class Audit {
  /** A recovery that is asked for again starts anew, so each gets this long. */
  private static final Duration RECOVERY_TIME = Duration.ofSeconds(4);

  private final DistributedFileSystem hdfs;
  private final ScannerRaces races;
  private final Cause cause;
  private final Map<String, Long> totals;

  Audit(DistributedFileSystem hdfs, ScannerRaces races, Cause cause, Map<String, Long> totals) {
    this.totals = totals;
    this.hdfs = hdfs;
    this.races = races;
    this.cause = cause;
  }

  /**
   * Checks files that are alike in whether all their replicas have ended.
   *
   * @return those that stock too may have lost or spoilt in part, and that are now deleted
   */
  List<ModelFile> check(List<ModelFile> files, boolean allReplicasEnded) throws IOException {
    List<ModelFile> dropped = new ArrayList<>();
    for (ModelFile file : files) {
      if ((allReplicasEnded && file.mayBeLostBy(cause))
          || ((file.mayStayOpen() || races.struck(hdfs, file)) && !hdfs.isFileClosed(file.path))) {
        dropped.add(file);
      }
    }
    List<ModelFile> kept = new ArrayList<>(files);
    kept.removeAll(dropped);
    totals.merge("files that stock may lose", (long) dropped.size(), Long::sum);
    totals.merge("checked files", (long) kept.size(), Long::sum);
    recover(kept);
    for (ModelFile file : kept) {
      int least = allReplicasEnded ? file.bytesKeptAfter(cause) : file.flushedBytes();
      assertThat(hdfs.getFileStatus(file.path).getLen())
          .as("the length of %s", file.path)
          .isGreaterThanOrEqualTo(least);
      totals.merge("checked bytes", (long) least, Long::sum);
      if (allReplicasEnded && file.mayHaveBadEndAfter(cause)) {
        readHead(file, least);
        dropped.add(file);
      } else {
        file.endsAt(read(file));
      }
    }
    for (ModelFile file : dropped) {
      try {
        read(file);
      } catch (IOException asOnStock) {
        System.out.println(file.path + " cannot be read to its end, which was never synced");
      }
      hdfs.delete(file.path, false);
    }
    return dropped;
  }

  /**
   * Waits until any one node could go without taking a block with it.
   *
   * @return the files whose replicas Hadoop takes for corrupt by its own mistake, now deleted
   */
  List<ModelFile> awaitSpareReplicas(List<ModelFile> files) throws IOException {
    List<ModelFile> dropped = new ArrayList<>();
    for (ModelFile file : files) {
      Wait.until(
          "two replicas of " + file.path,
          MixCluster.LIMIT,
          () -> file.isSole || hasSpareReplicas(file) || races.struck(hdfs, file));
      if (races.struck(hdfs, file)) {
        dropped.add(file);
        hdfs.delete(file.path, false);
        totals.merge("files that stock's scanner misjudged", 1L, Long::sum);
      }
    }
    return dropped;
  }

  private List<LocatedBlock> blocksOf(ModelFile file) throws IOException {
    return hdfs.getClient()
        .getLocatedBlocks(file.path.toString(), 0, Long.MAX_VALUE)
        .getLocatedBlocks();
  }

  private boolean hasSpareReplicas(ModelFile file) throws IOException {
    return blocksOf(file).stream()
        .allMatch(block -> !block.isCorrupt() && block.getLocations().length >= 2);
  }

  private void recover(List<ModelFile> files) throws IOException {
    List<ModelFile> open = new ArrayList<>(files);
    long[] askAtNanos = {System.nanoTime()};
    Wait.until(
        "the recovery of " + files.stream().map(file -> file.path).toList(),
        MixCluster.LIMIT,
        () -> {
          boolean ask = System.nanoTime() - askAtNanos[0] >= 0;
          if (ask) {
            askAtNanos[0] = System.nanoTime() + RECOVERY_TIME.toNanos();
          }
          for (ModelFile file : List.copyOf(open)) {
            if (ask ? hdfs.recoverLease(file.path) : hdfs.isFileClosed(file.path)) {
              open.remove(file);
            }
          }
          return open.isEmpty();
        });
  }

  private void readHead(ModelFile file, int bytes) throws IOException {
    byte[] found = new byte[bytes];
    try (FSDataInputStream in = hdfs.open(file.path)) {
      in.readFully(0, found);
    }
    file.assertHolds(0, found, bytes);
  }

  private int read(ModelFile file) throws IOException {
    byte[] buffer = new byte[1 << 16];
    int offset = 0;
    try (InputStream in = hdfs.open(file.path)) {
      for (int bytes = in.read(buffer); bytes >= 0; bytes = in.read(buffer)) {
        file.assertHolds(offset, buffer, bytes);
        offset += bytes;
      }
    }
    return offset;
  }
}
