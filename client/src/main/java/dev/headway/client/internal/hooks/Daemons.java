package dev.headway.client.internal.hooks;

import java.util.Arrays;
import java.util.regex.Pattern;

/** Tells Hadoop's and HBase's servers, which a bad value must not stop, from other programs. */
final class Daemons {
  private static final Pattern SERVER_CLASS =
      Pattern.compile(
          "org\\.apache\\.hadoop\\.(?:(?:hdfs|yarn|fs\\.http)\\.server|hdfs\\.nfs"
              + "|mapreduce\\.v2\\.hs|hbase\\.(?:master|regionserver|rest|thrift2?))\\.");

  private Daemons() {}

  /** Whether this JVM was started as a server, or one that is embedded in it is calling. */
  static boolean isCalling() {
    return isServer(System.getProperty("sun.java.command", ""))
        || Arrays.stream(new Throwable().getStackTrace())
            .anyMatch(frame -> isServer(frame.getClassName()));
  }

  static boolean isServer(String className) {
    return SERVER_CLASS.matcher(className).lookingAt();
  }
}
