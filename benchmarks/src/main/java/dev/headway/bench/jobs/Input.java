package dev.headway.bench.jobs;

import dev.headway.bench.cluster.Example;

/** The kinds of data that the jobs read, each made by one of Hadoop's own generators. */
public enum Input {
  /** Lines of random words. */
  TEXT,
  /** Sequence files of random words. */
  SEQUENCES,
  /** TeraSort's rows. */
  ROWS;

  public static final int ROW_BYTES = 100;

  private static final String TEXT_FORMAT =
      "org.apache.hadoop.mapreduce.lib.output.TextOutputFormat";

  /** The program that writes it, in one file for each task. */
  public Example generator(long bytes, int tasks, String folder) {
    return switch (this) {
      case TEXT -> randomText(bytes, tasks, "-outFormat", TEXT_FORMAT, folder);
      case SEQUENCES -> randomText(bytes, tasks, folder);
      case ROWS ->
          Example.of("teragen", Long.toString(bytes / ROW_BYTES), folder)
              .with("mapreduce.job.maps", tasks);
    };
  }

  private static Example randomText(long bytes, int tasks, String... arguments) {
    return Example.of("randomtextwriter", arguments)
        .with("mapreduce.randomtextwriter.totalbytes", bytes)
        .with("mapreduce.randomtextwriter.bytespermap", bytes / tasks);
  }
}
