package dev.headway.bench;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;

/** Lines on the terminal that tell how far a run is, each with the time since its start. */
public final class Progress {
  private final PrintWriter out;
  private final long startNanos = System.nanoTime();

  /** Starts the clock. */
  public Progress(PrintWriter out) {
    this.out = out;
  }

  /** Prints one line. */
  public void say(String line) {
    Duration time = Duration.ofNanos(System.nanoTime() - startNanos);
    out.printf(Locale.ROOT, "[%2d:%02d] %s%n", time.toMinutes(), time.toSecondsPart(), line);
    out.flush();
  }
}
