package dev.headway.bench.overhead;

import dev.headway.bench.load.PatternFile;
import java.io.IOException;
import java.util.Random;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A stock HDFS client that does the work of trials, and checks every byte that it reads. */
final class Client {
  private final FileSystem hdfs;
  private final byte[] buffer = new byte[Trial.PREAD_BYTES];

  /** Every arm's client makes the same preads. */
  private final Random offsets = new Random(1);

  private int written;

  Client(FileSystem hdfs) {
    this.hdfs = hdfs;
  }

  /** Does one slice, and returns how many nanoseconds it took. Opening the file is not counted. */
  long perform(Trial trial, int slice) throws IOException {
    if (trial.kind() == Trial.Kind.WRITE) {
      return write(new Path(trial.place().folder + "/output-" + written++), trial.sliceBytes());
    }
    PatternFile file = trial.input(slice);
    try (FSDataInputStream in = file.open(hdfs)) {
      long beganNanos = System.nanoTime();
      for (long done = 0; done < trial.sliceBytes(); done += buffer.length) {
        long offset = done;
        if (trial.kind() == Trial.Kind.STREAM) {
          in.readFully(buffer);
        } else {
          offset = offsets.nextLong(file.bytes() - buffer.length);
          in.readFully(offset, buffer);
        }
        file.check(offset, buffer, buffer.length);
      }
      return System.nanoTime() - beganNanos;
    }
  }

  /** Ends with a sync, as the page cache alone would otherwise be measured. */
  private long write(Path path, long bytes) throws IOException {
    try (FSDataOutputStream out = hdfs.create(path)) {
      long beganNanos = System.nanoTime();
      for (long offset = 0; offset < bytes; offset += buffer.length) {
        PatternFile.fill(offset, buffer, buffer.length);
        out.write(buffer);
      }
      out.hsync();
      return System.nanoTime() - beganNanos;
    }
  }
}
