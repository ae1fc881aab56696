package dev.headway.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code headway run}, through the launcher, with no DataNode. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RunIT {
  private static final String SHOW = "echo \"$HEADWAY_TENANT $HEADWAY_PRIORITY\"";

  private final List<ProcessHandle> started = new ArrayList<>();

  @AfterEach
  void endThem() {
    started.forEach(ProcessHandle::destroyForcibly);
  }

  @Test
  void theCommandHasItsStreamsItsWordsAndItsExitCodeAndNeedsNoJava() throws IOException {
    Process run = start("cat; printf '[%s]' \"$@\"; echo no >&2; exit 7", "a b", "", "--help", "*");
    try (var in = run.getOutputStream()) {
      in.write("in".getBytes(UTF_8));
    }

    assertThat(run.getInputStream()).hasContent("in[a b][][--help][*]");
    assertThat(run.getErrorStream()).hasContent("no");
    assertThat(run.onExit().join().exitValue()).isEqualTo(7);
  }

  @Test
  void itsHdfsRequestsAreTheTenantsAndLowUnlessToldOtherwise() throws IOException {
    Map<String, String> normal = Map.of("HEADWAY_PRIORITY", "normal", "HEADWAY_TENANT", "other");

    assertThat(Launch.of("run", "--tenant", "a $b", "--", "sh", "-c", SHOW).out())
        .isEqualTo("a $b low\n");
    assertThat(Launch.with(normal, "run", "--tenant=b", "sh", "-c", SHOW).out())
        .isEqualTo("b normal\n");
    assertThat(Launch.with(normal, "run", "--priority", "high", "--tenant", "b", "sh", "-c", SHOW))
        .isEqualTo(new Launch(0, "b high\n", ""));
  }

  @Test
  void aSignalReachesTheCommandWhoseParentShowsTheTenant() throws IOException {
    Process run = start("trap 'exit 9' TERM; echo $PPID; while :; do sleep 0.05; done");
    Path parent = Path.of("/proc", run.inputReader().readLine(), "cmdline");
    assertThat(Files.readString(parent).replace('\0', ' ')).contains("/headway run --tenant b --");

    run.toHandle().destroy();
    assertThat(run.onExit().join().exitValue()).isEqualTo(9);
    assertThat(start("kill -USR1 $$").onExit().join().exitValue()).isEqualTo(128 + 10);
  }

  @Test
  void aKilledSupervisorTakesTheCommandWithIt() throws IOException {
    Process run = start("echo $$; exec sleep 600");
    Path command = Path.of("/proc", "" + named(run).pid(), "cwd");

    run.toHandle().destroyForcibly();
    await().until(() -> !Files.exists(command));
  }

  @Test
  void everyDescendantIsIdleUntilTheCommandEndsUnlessItChoseThat() throws IOException {
    Process run =
        start(
            "ionice; for c in 2 3; do (setsid ionice -c$c sh -c 'echo $$; exec sleep 600' &);"
                + " read -r _; done");
    assertThat(run.inputReader().readLine()).isEqualTo("idle");
    ProcessHandle orphan = named(run);
    await().until(() -> classOf(orphan).equals("idle"));
    run.outputWriter().append('\n').flush();
    ProcessHandle chosen = named(run);

    run.outputWriter().append('\n').flush();
    assertThat(run.onExit().join().exitValue()).isZero();
    assertThat(classOf(orphan)).isEqualTo(classOf(ProcessHandle.current()));
    assertThat(classOf(chosen)).isEqualTo("idle");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "run -- true                          | 2   | --tenant takes a name",
        "run --tenant -- true                 | 2   | --tenant takes a name",
        "run --tenant LONG true               | 2   | 1 to 128",
        "run --tenant b                       | 2   | give a command",
        "run --tenant b --priority idle true  | 2   | high, normal, low",
        "run --tenants b true                 | 2   | put -- before the command",
        "run --tenant b -- /dev/null          | 126 | cannot run /dev/null",
        "run --tenant b -- no-such-program    | 127 | cannot run no-such-program",
      })
  void aWrongCallIsExplained(String line, int code, String explanation) throws IOException {
    Launch run = Launch.of((Object[]) line.replace("LONG", "x".repeat(129)).split(" "));

    assertThat(run.err()).startsWith("headway: ").contains(explanation);
    assertThat(run.code()).isEqualTo(code);
  }

  private Process start(String script, String... arguments) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(System.getProperty("headway.home") + "/bin/headway");
    command.command().addAll(List.of("run", "--tenant", "b", "--", "sh", "-c", script, "sh"));
    command.command().addAll(List.of(arguments));
    command.environment().put("HEADWAY_JAVA_HOME", "/nowhere");
    Process run = command.start();
    started.add(run.toHandle());
    return run;
  }

  /** The process whose id is the next line of the output. */
  private ProcessHandle named(Process run) throws IOException {
    ProcessHandle named =
        ProcessHandle.of(Long.parseLong(run.inputReader().readLine())).orElseThrow();
    started.add(named);
    return named;
  }

  private static String classOf(ProcessHandle process) throws IOException {
    return new ProcessBuilder("ionice", "-p", "" + process.pid()).start().inputReader().readLine();
  }
}
