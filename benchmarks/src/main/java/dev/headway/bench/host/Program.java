package dev.headway.bench.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

/** A short system program, such as mount. */
public final class Program {
  private Program() {}

  /** Runs it to its end, and throws with what it said if it fails. */
  public static void run(String... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    Process process = builder.start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(said.lines().findFirst().orElse(command[0] + " failed"));
    }
  }
}
