package dev.headway.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.bench.Counters;
import dev.headway.bench.Installation;
import dev.headway.bench.cluster.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a DataNode's process holds.
 *
 * @param heapBytes all objects that a full collection leaves
 * @param ownObjects those of them whose class is Headway's
 * @param nativeBytes its anonymous resident memory outside the heap: stacks, code and malloc
 */
record Memory(long heapBytes, long ownObjects, long nativeBytes, long descriptors, long threads) {
  /**
   * For the DataNode's launcher. A heap that is resident from the start can be subtracted, and a
   * collection would otherwise leave some dead objects in place.
   */
  static final String FIXED_HEAP =
      "export _JAVA_OPTIONS='-Xms640m -Xmx640m -XX:+AlwaysPreTouch -XX:MarkSweepDeadRatio=0'";

  private static final long FIXED_HEAP_BYTES = 640L << 20;
  private static final Pattern TOTAL = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");
  private static final Pattern OWN = Pattern.compile("(?m)^ *\\d+: +(\\d+) .*dev\\.headway\\.");

  /** Measures a node that was started with {@link #FIXED_HEAP}. */
  static Memory of(FaultNode node) throws IOException {
    String histogram = jcmd(node, "GC.class_histogram");
    Matcher total = TOTAL.matcher(histogram);
    if (!total.find()) {
      throw new IOException("jcmd gave no histogram: " + histogram);
    }
    long own = OWN.matcher(histogram).results().mapToLong(m -> Long.parseLong(m.group(1))).sum();
    // Or what the compiler has freed would count. An older JVM answers that it has no such command.
    jcmd(node, "System.trim_native_heap");
    Counters status = Counters.parse(Files.readString(node.process().resolve("status")));
    try (Stream<Path> descriptors = Files.list(node.process().resolve("fd"))) {
      return new Memory(
          Long.parseLong(total.group(1)),
          own,
          status.get("RssAnon") * 1024 - FIXED_HEAP_BYTES,
          descriptors.count(),
          status.get("Threads"));
    }
  }

  private static String jcmd(FaultNode node, String command) throws IOException {
    String jcmd = Installation.java().resolveSibling("jcmd").toString();
    String pid = Long.toString(node.cluster().dataNodePid());
    Process process =
        new ProcessBuilder(jcmd, "-J" + Jvm.LIGHT_COMPILER, pid, command)
            .redirectErrorStream(true)
            .start();
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }
}
