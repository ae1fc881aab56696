package dev.headway.spark;

import java.io.File;
import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** A Spark job that writes some MiB at full speed, and then a trickle until a local file exists. */
public final class WriteLines {
  private static final String LINE = String.join("", Collections.nCopies(1023, "x"));
  private static final long TRICKLE_NANOS = 4_000_000;

  private WriteLines() {}

  /** Takes the folder in HDFS, the MiB and the local file. */
  public static void main(String[] args) {
    long lines = 1024 * Long.parseLong(args[1]);
    File stop = new File(args[2]);
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf())) {
      spark
          .parallelize(Collections.singletonList(0), 1)
          .flatMap(any -> lines(lines, stop))
          .saveAsTextFile(args[0]);
    }
  }

  private static Iterator<String> lines(long fast, File stop) {
    return new Iterator<String>() {
      private long given;

      @Override
      public boolean hasNext() {
        return given < fast || !stop.exists();
      }

      @Override
      public String next() {
        if (given++ >= fast) {
          LockSupport.parkNanos(TRICKLE_NANOS);
        }
        return LINE;
      }
    };
  }
}
