package dev.headway.bench.bulk;

import dev.headway.bench.load.PatternFile;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;

/** The small reads that go straight to HDFS. Each kind has files of its own. */
enum SmallRead {
  /** A positional read, as of a Parquet column chunk. */
  PREAD("preads", 1 << 20) {
    @Override
    void read(FSDataInputStream in, long offset, byte[] buffer) throws IOException {
      in.readFully(offset, buffer);
    }
  },

  /** The client asks the DataNode for the rest of the block, and takes only the start. */
  SEEK_THEN_READ("seek_reads", 64 << 10) {
    @Override
    void read(FSDataInputStream in, long offset, byte[] buffer) throws IOException {
      in.seek(offset);
      in.readFully(buffer);
    }
  };

  static final int PER_SECOND = 2;
  static final long FILE_BYTES = 64L << 20;

  private static final int FILES = 8;

  private final String key;
  private final int bytes;

  SmallRead(String key, int bytes) {
    this.key = key;
    this.bytes = bytes;
  }

  abstract void read(FSDataInputStream in, long offset, byte[] buffer) throws IOException;

  /** Its name in result.json. */
  String key() {
    return key;
  }

  int bytes() {
    return bytes;
  }

  String folder() {
    return "/small/" + key;
  }

  List<PatternFile> files() {
    return PatternFile.numbered(folder(), FILES, FILE_BYTES);
  }
}
