package dev.headway.datanode.read;

import dev.headway.datanode.disk.HotChecksums;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.MetaLayout;
import dev.headway.disk.OpenFile;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;

/**
 * Tells whether a short range is in the page cache from Hadoop's own descriptors, as it opens them.
 * Opening ours would be most of what a cached read costs us. Starts no I/O and moves no stream.
 */
final class FirstLook {
  private final IoSizes sizes;
  private final HotChecksums hot;
  private final long blockId;
  private final long blockBytes;
  private final long start;
  private final long end;
  private boolean checksumsAtHand;

  FirstLook(
      IoSizes sizes,
      HotChecksums hot,
      long blockId,
      long blockBytes,
      long start,
      long end,
      boolean checksums) {
    this.sizes = sizes;
    this.hot = hot;
    this.blockId = blockId;
    this.blockBytes = blockBytes;
    this.start = start;
    this.end = end;
    this.checksumsAtHand = !checksums;
  }

  /** Whether the read's checksums are cached. Every read touches their header, so it stays too. */
  boolean findsChecksums(LengthInputStream meta) throws IOException {
    MetaLayout layout = new MetaLayout(blockBytes, meta.getLength(), sizes);
    long to = Math.min(meta.getLength(), layout.end(end));
    HotChecksums.Probe probe = (from, until) -> isCached(meta.getWrappedStream(), from, until);
    checksumsAtHand =
        OpenFile.probesByMapping()
            ? hot.areCached(blockId, meta.getLength(), layout.start(start), to, probe)
            : probe.isCached(layout.start(start), to);
    return checksumsAtHand;
  }

  /** Whether the read needs no disk. Checksums that were not looked at count as missing. */
  boolean findsAll(InputStream data) throws IOException {
    return checksumsAtHand && isCached(data, IoSizes.pageStart(start), end);
  }

  private static boolean isCached(InputStream file, long from, long to) throws IOException {
    return file instanceof FileInputStream
        && OpenFile.isCached(((FileInputStream) file).getFD(), from, to - from);
  }
}
