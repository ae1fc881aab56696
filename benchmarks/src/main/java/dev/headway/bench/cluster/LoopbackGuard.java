package dev.headway.bench.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.bench.Installation;
import dev.headway.cli.UnfitMachineException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/**
 * Keeps the daemons of a local cluster, which authenticate nobody, off the network.
 *
 * <p>The loader only warns about a library that it cannot preload. So each JVM is also told to
 * start an agent that exists nowhere but in that library, and ends at once without it.
 */
public final class LoopbackGuard {
  /** The variables that a process has to hand on to the JVMs that it starts. */
  static final String VARIABLES = "LD_PRELOAD,JAVA_TOOL_OPTIONS";

  private static final String DEMAND = "-agentlib:headway_loopback";

  private LoopbackGuard() {}

  /** The variables under which a JVM runs with this copy of the library, or not at all. */
  public static Map<String, String> environment(Path library) {
    // The loader splits LD_PRELOAD at spaces, but not its search path.
    return library.toString().contains(" ")
        ? Map.of(
            "LD_PRELOAD", String.valueOf(library.getFileName()),
            "LD_LIBRARY_PATH", String.valueOf(library.getParent()),
            "JAVA_TOOL_OPTIONS", DEMAND)
        : Map.of("LD_PRELOAD", library.toString(), "JAVA_TOOL_OPTIONS", DEMAND);
  }

  /** Tries the installed library, so that a run is refused before it has set anything up. */
  public static void check() throws IOException {
    Path library = Installation.loopbackLibrary();
    ProcessBuilder trial =
        new ProcessBuilder(
            Installation.java().toString(), "-Xmx32m", "-XX:-UsePerfData", "-version");
    trial.environment().keySet().removeIf(key -> key.matches(".*JAVA.*_OPTIONS"));
    trial.environment().putAll(environment(library));
    Process process = trial.redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new UnfitMachineException(
          ("no daemon is started, since %s does not load, and without it they would listen on every"
                  + " address. Install Headway again, on a filesystem that is not noexec. Java said: %s")
              .formatted(library, said.strip().replaceAll("\\s+", " ")));
    }
  }
}
