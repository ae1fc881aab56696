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

  void perform(Trial trial) throws IOException {
    switch (trial.kind()) {
      case STREAM -> stream(trial.place().input(), trial.place().passes);
      case PREADS -> pread(trial.place().input(), trial.place().preads);
      default -> write(new Path(trial.place().folder + "/output-" + written++));
    }
  }

  private void stream(PatternFile file, int passes) throws IOException {
    for (int pass = 0; pass < passes; pass++) {
      try (FSDataInputStream in = file.open(hdfs)) {
        for (long offset = 0; offset < file.bytes(); offset += buffer.length) {
          in.readFully(buffer);
          file.check(offset, buffer, buffer.length);
        }
      }
    }
  }

  private void pread(PatternFile file, int count) throws IOException {
    try (FSDataInputStream in = file.open(hdfs)) {
      for (int i = 0; i < count; i++) {
        long offset = offsets.nextLong(file.bytes() - buffer.length);
        in.readFully(offset, buffer);
        file.check(offset, buffer, buffer.length);
      }
    }
  }

  /** Ends with a sync, as the page cache alone would otherwise be measured. */
  private void write(Path path) throws IOException {
    try (FSDataOutputStream out = hdfs.create(path)) {
      for (long offset = 0; offset < Trial.WRITTEN_BYTES; offset += buffer.length) {
        PatternFile.fill(offset, buffer, buffer.length);
        out.write(buffer);
      }
      out.hsync();
    }
  }
}
