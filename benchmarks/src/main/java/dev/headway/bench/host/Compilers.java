package dev.headway.bench.host;

import dev.headway.bench.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * The JIT compilers of the JVMs that this one started. After a start they fill a core for a minute,
 * which on a small machine swamps anything that takes a millisecond.
 */
public final class Compilers {
  private static final Duration WINDOW = Duration.ofSeconds(5);
  private static final int MOST_WINDOWS = 36;
  private static final double QUIET_CORES = 0.05;

  /** In a thread's {@code stat}, counted from the field after its name; in ticks of 10 ms. */
  private static final int USER_TIME_FIELD = 11;

  private static final long TICK_MILLIS = 10;

  private Compilers() {}

  /** Waits until they have nearly stopped. Returns false if they still work after three minutes. */
  public static boolean awaitQuiet() throws IOException {
    for (int i = 0; i < MOST_WINDOWS; i++) {
      long beforeMillis = cpuMillis();
      Wait.pause(WINDOW);
      if (cpuMillis() - beforeMillis < QUIET_CORES * WINDOW.toMillis()) {
        return true;
      }
    }
    return false;
  }

  /** The CPU time in a thread's {@code stat} line if it is a compiler's, or else 0. */
  static long compilerMillis(String stat) {
    int nameEnd = stat.lastIndexOf(')');
    if (!stat.substring(0, nameEnd + 1).matches("\\d+ \\(C[12] Compiler.*")) {
      return 0;
    }
    String[] fields = stat.substring(nameEnd + 2).split(" ");
    return TICK_MILLIS
        * (Long.parseLong(fields[USER_TIME_FIELD]) + Long.parseLong(fields[USER_TIME_FIELD + 1]));
  }

  private static long cpuMillis() {
    return ProcessHandle.current()
        .descendants()
        .flatMap(process -> threads(process).stream())
        .mapToLong(Compilers::compilerMillis)
        .sum();
  }

  private static List<Path> threads(ProcessHandle process) {
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
      return threads.toList();
    } catch (IOException | UncheckedIOException ended) {
      return List.of();
    }
  }

  private static long compilerMillis(Path thread) {
    try {
      return compilerMillis(Files.readString(thread.resolve("stat")));
    } catch (IOException ended) {
      return 0;
    }
  }
}
