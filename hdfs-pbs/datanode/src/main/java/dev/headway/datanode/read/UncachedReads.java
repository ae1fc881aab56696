package dev.headway.datanode.read;

import dev.headway.datanode.disk.BlockFiles;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLongArray;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.util.DataChecksum;

/** One volume's high reads that pass the page cache by, as they must to have priority. */
public abstract class UncachedReads implements Closeable {
  /** The bytes pass through the heap. Longer reads are better off with {@code transferTo}. */
  static final int MOST_BYTES = 1 << 20;

  private static final int SEEN_BITS = 15;

  /** Fingerprints of recent ranges. A collision only sends a read the other way. */
  private final AtomicLongArray seen;

  UncachedReads(boolean takesAny) {
    this.seen = new AtomicLongArray(takesAny ? 1 << SEEN_BITS : 0);
  }

  /** Why the path has been given up, for good or for now, if it has. */
  public Optional<String> givenUp() {
    return Optional.empty();
  }

  /**
   * Notes a high read that has missed the page cache, and says whether it goes this way. That
   * leaves nothing in the cache, so a range that comes again goes through it. Without turns it does
   * not, as nothing would protect the ordinary read.
   */
  boolean takes(long blockId, long offset, long bytes, boolean hasTurns) {
    return bytes <= MOST_BYTES && !(hasTurns && comesAgain(blockId, offset));
  }

  /** A stream of the range's bytes that closes {@code in}; or, in any doubt, {@code in}. */
  abstract InputStream read(
      InputStream in,
      LocalReplica replica,
      BlockFiles files,
      long offset,
      long endOffset,
      DataChecksum checksum);

  @Override
  public void close() {}

  static InputStream inPlaceOf(InputStream in, byte[] bytes) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }

  private boolean comesAgain(long blockId, long offset) {
    long mixed = blockId * 0x9E3779B97F4A7C15L + offset;
    long print = (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    return seen.getAndSet((int) (print >>> (Long.SIZE - SEEN_BITS)), print) == print;
  }
}
