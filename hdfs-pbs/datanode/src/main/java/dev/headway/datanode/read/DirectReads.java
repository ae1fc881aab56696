package dev.headway.datanode.read;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.disk.DirectReader;
import dev.headway.disk.OpenFile;
import dev.headway.status.Counter;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.util.DataChecksum;

/**
 * One volume's {@code kernel} path, where only direct reads carry their thread's I/O priority. The
 * filesystem makes them, so their bytes need no check.
 */
public final class DirectReads extends UncachedReads {
  private final Counters counters;

  public DirectReads(Counters counters) {
    super(true);
    this.counters = counters;
  }

  @Override
  InputStream read(
      InputStream in,
      LocalReplica replica,
      BlockFiles files,
      long offset,
      long endOffset,
      DataChecksum checksum) {
    if (!(in instanceof FileInputStream) || endOffset - offset > 2 * MOST_BYTES) {
      return in;
    }
    byte[] bytes = new byte[(int) (endOffset - offset)];
    // Hadoop's descriptor, since the path may name another file by now.
    try (OpenFile file = OpenFile.dup(((FileInputStream) in).getFD())) {
      DirectReader.read(file, offset, bytes);
    } catch (EOFException leftForHadoopToReport) {
      return in;
    } catch (IOException e) {
      counters.fault("could not read directly, and read the ordinary way", e);
      return in;
    }
    counters.count(Counter.KERNEL_READS);
    return inPlaceOf(in, bytes);
  }
}
