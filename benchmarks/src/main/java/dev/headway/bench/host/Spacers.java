package dev.headway.bench.host;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/**
 * Files that hold empty space between the parts of a dataset while it loads. Packed together, the
 * parts would need hardly a seek. With the data, they take at most 80% of what was free.
 */
public final class Spacers implements Closeable {
  private static final double MOST_OF_FREE = 0.8;

  private final Disks disks;
  private final Map<Path, Long> spacerBytes = new LinkedHashMap<>();
  private final List<Path> made = new ArrayList<>();

  /** Sizes this many spacers, to go between that much data. */
  public Spacers(Disks disks, int count, long dataBytes) throws IOException {
    this.disks = disks;
    for (Path folder : disks.folders()) {
      long room = (long) (Files.getFileStore(folder).getUsableSpace() * MOST_OF_FREE) - dataBytes;
      if (room >= count) {
        spacerBytes.put(folder, room / count);
      }
    }
  }

  /** Puts a spacer on each disk, after what has been written so far. */
  public void addOne() throws IOException {
    // Until it is written out, data has no place on the disk.
    disks.sync();
    for (Map.Entry<Path, Long> disk : spacerBytes.entrySet()) {
      Path file = disk.getKey().resolve("spacer-" + made.size());
      made.add(file);
      try {
        LinuxFile.reserve(file, disk.getValue());
      } catch (IOException e) {
        throw new IOException(
            "cannot reserve space with fallocate; use ext4 or XFS: " + e.getMessage(), e);
      }
    }
  }

  /** The distance from the first file to the last, as a share of the filesystem that holds them. */
  public static long spanPercent(BlockFiles files) throws IOException {
    LongSummaryStatistics places = new LongSummaryStatistics();
    for (Path path : files.data().paths()) {
      long size = Files.getFileStore(path).getTotalSpace();
      places.accept(100 * LinuxFile.extents(path).get(0).startBytes() / size);
    }
    return Math.min(100, places.getMax() - places.getMin());
  }

  @Override
  public void close() throws IOException {
    for (Path file : made) {
      Files.deleteIfExists(file);
    }
  }
}
