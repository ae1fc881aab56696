package dev.headway.yarn;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headway.core.jobs.JobSize;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.WritableUtils;

/**
 * Reads MapReduce's {@code job.splitmetainfo}. Hadoop's own reader is not on every NodeManager's
 * class path, and allocates whatever the file's counts ask for.
 */
final class Splits {
  private static final byte[] HEADER = "META-SPL".getBytes(US_ASCII);
  private static final int VERSION = 1;

  private Splits() {}

  /** The sum of the splits' lengths. Throws if the file is damaged, or a length absurd. */
  static long bytesIn(byte[] file) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(file));
    byte[] header = new byte[HEADER.length];
    in.readFully(header);
    if (!Arrays.equals(header, HEADER) || WritableUtils.readVInt(in) != VERSION) {
      throw new IOException("its list of splits is in an unknown format");
    }
    long total = 0;
    for (int splits = count(in); splits > 0; splits--) {
      for (int hosts = count(in); hosts > 0; hosts--) {
        IOUtils.skipFully(in, count(in));
      }
      // Where the split's own description starts.
      WritableUtils.readVLong(in);
      long bytes = WritableUtils.readVLong(in);
      if (bytes < 0 || bytes > JobSize.MOST_BYTES - total) {
        throw new IOException("a split's length is " + bytes);
      }
      total += bytes;
    }
    return total;
  }

  private static int count(DataInputStream in) throws IOException {
    int count = WritableUtils.readVInt(in);
    if (count < 0 || count > in.available()) {
      throw new IOException("its list of splits is damaged");
    }
    return count;
  }
}
