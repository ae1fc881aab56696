package dev.headway.bench.batch;

import static dev.headway.bench.jobs.Input.ROW_BYTES;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.util.LineReader;
import org.apache.hadoop.util.ReflectionUtils;

/** Reads the files of a job's input or output, in the order of their names, into a reader. */
final class Records {
  private static final int ROW_KEY_BYTES = 10;
  private static final int BUFFER_BYTES = 1 << 20;

  /** Takes each record. The texts are used again for the next. */
  interface Reader {
    void take(int file, Text key, Text value);
  }

  private Records() {}

  /** TeraSort's rows. */
  static <R extends Reader> R rows(FileSystem hdfs, String folder, R reader) throws IOException {
    Text key = new Text();
    Text value = new Text();
    byte[] row = new byte[ROW_BYTES];
    List<FileStatus> files = files(hdfs, folder);
    for (int file = 0; file < files.size(); file++) {
      try (InputStream in =
          new BufferedInputStream(hdfs.open(files.get(file).getPath()), BUFFER_BYTES)) {
        for (int got = in.readNBytes(row, 0, ROW_BYTES);
            got > 0;
            got = in.readNBytes(row, 0, ROW_BYTES)) {
          key.set(row, 0, Math.min(got, ROW_KEY_BYTES));
          value.set(row, ROW_KEY_BYTES, Math.max(0, got - ROW_KEY_BYTES));
          reader.take(file, key, value);
        }
      }
    }
    return reader;
  }

  /** The pairs of a sequence file as text, or the lines of any other as values with no key. */
  static <R extends Reader> R texts(FileSystem hdfs, String folder, R reader) throws IOException {
    List<FileStatus> files = files(hdfs, folder);
    for (int file = 0; file < files.size(); file++) {
      Path path = files.get(file).getPath();
      if (isSequenceFile(hdfs, path)) {
        pairs(hdfs, path, file, reader);
      } else {
        try (LineReader lines = new LineReader(hdfs.open(path), BUFFER_BYTES)) {
          Text none = new Text();
          for (Text line = new Text(); lines.readLine(line) > 0; ) {
            reader.take(file, none, line);
          }
        }
      }
    }
    return reader;
  }

  private static void pairs(FileSystem hdfs, Path path, int file, Reader reader)
      throws IOException {
    try (FSDataInputStream in = hdfs.open(path, BUFFER_BYTES);
        var pairs =
            new SequenceFile.Reader(
                hdfs.getConf(),
                SequenceFile.Reader.stream(in),
                SequenceFile.Reader.length(hdfs.getFileStatus(path).getLen()))) {
      Writable key = (Writable) ReflectionUtils.newInstance(pairs.getKeyClass(), hdfs.getConf());
      Writable value =
          (Writable) ReflectionUtils.newInstance(pairs.getValueClass(), hdfs.getConf());
      while (pairs.next(key, value)) {
        reader.take(file, text(key), text(value));
      }
    }
  }

  private static Text text(Writable writable) {
    return writable instanceof Text text ? text : new Text(writable.toString());
  }

  private static boolean isSequenceFile(FileSystem hdfs, Path path) throws IOException {
    try (InputStream in = hdfs.open(path)) {
      return Arrays.equals(in.readNBytes(4), new byte[] {'S', 'E', 'Q', 6});
    }
  }

  private static List<FileStatus> files(FileSystem hdfs, String folder) throws IOException {
    return Arrays.stream(hdfs.listStatus(new Path(folder)))
        .filter(file -> file.isFile() && !file.getPath().getName().matches("[_.].*"))
        .sorted(Comparator.comparing(file -> file.getPath().getName()))
        .toList();
  }
}
