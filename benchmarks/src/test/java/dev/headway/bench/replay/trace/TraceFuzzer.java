package dev.headway.bench.replay.trace;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A Jazzer target: any file is refused by its name, or gives requests that a drive can serve. */
public final class TraceFuzzer {
  private TraceFuzzer() {}

  public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
    Path file = Files.write(Files.createTempFile("headway-fuzz", ".trace"), bytes);
    try (Trace trace = Trace.read(List.of(file), null, Units.UNNAMED)) {
      check(trace.reads(), trace);
      check(trace.writes(), trace);
    } catch (IllegalArgumentException refused) {
      if (!String.valueOf(refused.getMessage()).contains(file.toString())) {
        throw new AssertionError("a refusal does not name the file", refused);
      }
    } finally {
      Files.delete(file);
    }
  }

  private static void check(Arrivals arrivals, Trace trace) throws IOException {
    for (Arrival next = arrivals.next(); next != null; next = arrivals.next()) {
      if (next.timeNanos() < 0
          || next.offsetBytes() < 0
          || next.lengthBytes() <= 0
          || next.offsetBytes() + next.lengthBytes() > trace.endBytes()) {
        throw new AssertionError(next + " is outside the trace");
      }
    }
  }
}
