package dev.headway.bench.jobs;

import dev.headway.bench.cluster.Example;
import java.util.Locale;

/** The kinds of data that the jobs read, each made by one of Hadoop's own generators. */
public enum Input {
  /** Lines of random words. */
  TEXT,
  /** Sequence files of random words. */
  SEQUENCES,
  /** TeraSort's rows. */
  ROWS;

  private static final int ROW_BYTES = 100;

  /** Its folder in HDFS. */
  public String path() {
    return "/input/" + name().toLowerCase(Locale.ROOT);
  }

  /** The program that writes it, in one file for each task. */
  public Example generator(Scale scale) {
    return switch (this) {
      case TEXT ->
          randomText(
              scale,
              "-outFormat",
              "org.apache.hadoop.mapreduce.lib.output.TextOutputFormat",
              path());
      case SEQUENCES -> randomText(scale, path());
      case ROWS ->
          Example.of("teragen", Long.toString(scale.bytes() / ROW_BYTES), path())
              .with("mapreduce.job.maps", scale.tasks());
    };
  }

  static Example randomText(Scale scale, String... arguments) {
    return Example.of("randomtextwriter", arguments)
        .with("mapreduce.randomtextwriter.totalbytes", scale.bytes())
        .with("mapreduce.randomtextwriter.bytespermap", scale.bytes() / scale.tasks());
  }
}
