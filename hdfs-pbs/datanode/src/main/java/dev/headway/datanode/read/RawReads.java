package dev.headway.datanode.read;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.disk.FailedCommandException;
import dev.headway.disk.NotRawException;
import dev.headway.disk.OpenFile;
import dev.headway.disk.RawReader;
import dev.headway.profile.CommandFailures;
import dev.headway.status.Counter;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.hdfs.server.datanode.BlockMetadataHeader;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.DataChecksum;
import org.jspecify.annotations.Nullable;

/** One volume's {@code sgio} path: which reads take it, and when it is given up. */
public final class RawReads extends UncachedReads {
  /** The drive's side of a raw read. */
  public interface Device extends Closeable {
    /** Fills the array from this offset of the file, and returns the number of commands sent. */
    int read(OpenFile file, long offset, byte[] into) throws IOException;

    static Device of(RawReader reader) {
      return new Device() {
        @Override
        public int read(OpenFile file, long offset, byte[] into) throws IOException {
          return reader.read(file, offset, into, 0, into.length);
        }

        @Override
        public void close() throws IOException {
          reader.close();
        }
      };
    }
  }

  private static final String WRONG_BYTES = "a raw read gave other bytes than the file holds";

  private final Counters counters;
  private final String folder;
  private final CommandFailures failures;
  private final RawSamples samples;

  private volatile @Nullable Device reader;
  private volatile boolean givenUp;

  /** With no reader, no read takes this path. The failures are those of the whole disk. */
  public RawReads(
      @Nullable Device reader,
      String folder,
      CommandFailures failures,
      RawSamples samples,
      Counters counters) {
    super(reader != null);
    this.reader = reader;
    this.folder = folder;
    this.failures = failures;
    this.samples = samples;
    this.counters = counters;
  }

  @Override
  public Optional<String> givenUp() {
    return givenUp ? Optional.of(WRONG_BYTES) : reader == null ? Optional.empty() : failures.rest();
  }

  @Override
  boolean takes(long blockId, long offset, long bytes, boolean hasTurns) {
    if (reader == null) {
      return false;
    }
    samples.asked(blockId, offset, this::giveUp);
    return !failures.rest().isPresent() && super.takes(blockId, offset, bytes, hasTurns);
  }

  @Override
  InputStream read(
      InputStream in,
      LocalReplica replica,
      BlockFiles files,
      long offset,
      long endOffset,
      DataChecksum checksum) {
    Device device = reader;
    if (device == null || !(in instanceof FileInputStream) || endOffset - offset > 2 * MOST_BYTES) {
      return in;
    }
    byte[] bytes = new byte[(int) (endOffset - offset)];
    // Hadoop's descriptor, since the path may name another file by now.
    try (OpenFile file = OpenFile.dup(((FileInputStream) in).getFD())) {
      RawRange.Source source =
          new RawRange.Source(replica.getBlockId(), replica.getBlockFile().toPath(), file);
      fetch(device, file, offset, bytes);
      if (files.meta == null || checksum.getChecksumSize() == 0) {
        samples.sent(new RawRange(source, offset, bytes), this::giveUp);
      } else if (!matchesChecksums(bytes, files.meta, offset, checksum)) {
        // A replica that is really corrupt, or is being appended to, says nothing against the path.
        if (new RawRange(source, offset, bytes).compareWith(file) == RawRange.Verdict.DIFFERENT) {
          giveUp();
        }
        throw new NotRawException("the checksums differ");
      }
    } catch (NotRawException e) {
      counters.count(Counter.SGIO_REFUSALS, "did not read raw: " + e.getMessage());
      return in;
    } catch (IOException e) {
      counters.fault("could not read raw, and read the ordinary way", e);
      return in;
    }
    counters.count(Counter.SGIO_READS);
    return inPlaceOf(in, bytes);
  }

  private void fetch(Device device, OpenFile file, long offset, byte[] into) throws IOException {
    if (!failures.begin()) {
      throw new NotRawException("the disk takes no more raw commands for now");
    }
    try {
      counters.add(Counter.SGIO_COMMANDS, device.read(file, offset, into));
      failures.succeeded();
    } catch (FailedCommandException e) {
      failures.failed();
      throw e;
    } finally {
      failures.end();
    }
  }

  @Override
  public synchronized void close() {
    Device device = reader;
    reader = null;
    IOUtils.closeStream(device);
  }

  private static boolean matchesChecksums(
      byte[] bytes, OpenFile meta, long offset, DataChecksum checksum) throws IOException {
    byte[] sums = new byte[checksum.getChecksumSize(bytes.length)];
    long before = offset / checksum.getBytesPerChecksum() * checksum.getChecksumSize();
    meta.readFully(BlockMetadataHeader.getHeaderSize() + before, sums, 0, sums.length);
    try {
      checksum.verifyChunkedSums(ByteBuffer.wrap(bytes), ByteBuffer.wrap(sums), "", offset);
      return true;
    } catch (ChecksumException e) {
      return false;
    }
  }

  private synchronized void giveUp() {
    counters.count(Counter.FAULTS, "read wrong bytes raw");
    if (reader != null) {
      givenUp = true;
      close();
      Counters.LOG.warn("Headway now reads {} by the plain path: {}.", folder, WRONG_BYTES);
    }
  }
}
