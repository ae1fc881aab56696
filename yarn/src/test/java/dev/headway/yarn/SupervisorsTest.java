package dev.headway.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** YARN's own executor writes each launch script, and the kernel tells each process's class. */
class SupervisorsTest {
  private static final boolean ROOT = Files.isWritable(Path.of("/dev/loop-control"));

  @TempDir private Path folder;
  private final Tally tally = new Tally();
  private final List<Process> started = new ArrayList<>();
  private Supervisors supervisors;
  private String usual;

  @BeforeEach
  void setUp() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    Files.createDirectory(folder.resolve("filecache"));
    // The supervisor knows a JVM by its name.
    Files.createSymbolicLink(folder.resolve("java"), Path.of("/bin/sh"));
    supervisors = new Supervisors(() -> List.of(folder.toString()), tally);
    usual = classOf(ProcessHandle.current());
  }

  @AfterEach
  void tearDown() throws IOException {
    supervisors.close();
    for (Process process : started) {
      Rig.shell("kill -KILL -$1 2>/dev/null || :", "" + process.pid());
      process.destroyForcibly().onExit().join();
    }
  }

  @Test
  void aJvmsChildGivesWayOnlyWhileItIsAskedToAndTheJvmNever() throws IOException {
    Process container = launch("./java -c 'sleep 600; :'; :");
    ProcessHandle child = named(container, "sleep");
    ProcessHandle jvm = child.parent().orElseThrow();
    assertThat(classOf(child)).isEqualTo(usual);

    supervisors.giveWay();
    await().until(() -> classOf(child).equals("idle"));
    assertThat(classOf(jvm)).isEqualTo(usual);

    supervisors.close();
    await().until(() -> classOf(child).equals(usual));
  }

  @Test
  void aJvmThatInheritsTheClassGetsItsOwnBack() throws IOException {
    supervisors.giveWay();
    Process container = launch("read -r _; ./java -c 'sleep 600; :'; :");
    await().until(() -> classOf(container.toHandle()).equals("idle"));

    container.outputWriter().append('\n').flush();
    ProcessHandle jvm = named(container, "sleep").parent().orElseThrow();
    await().until(() -> classOf(jvm).equals(usual));
  }

  @Test
  void aKilledNodeManagerLeavesNoClassBehind() throws IOException {
    ProcessHandle program = named(launch("sleep 600; :"), "sleep");
    Process daemon = new ProcessBuilder(Doomed.command(folder.toString())).start();
    started.add(daemon);
    await().atMost(ThrottlingTest.PATIENCE).until(() -> classOf(program).equals("idle"));

    daemon.toHandle().destroyForcibly();
    await().until(() -> classOf(program).equals(usual));
  }

  @Test
  void theSupervisorIsNotWaitedForAndEndsWithItsContainer() throws IOException {
    Process container = launch("echo $HEADWAY_SUPERVISOR; read -r _; wait; exit 7");
    await().until(() -> supervisorsAlive() == 1);
    container.getOutputStream().close();

    assertThat(container.onExit().join().exitValue()).isEqualTo(7);
    assertThat(folder.resolve("prelaunch.out")).content().contains("started");
    await().until(() -> supervisorsAlive() == 0);
  }

  @Test
  void aContainerThatCannotRunItsSupervisorStartsAllTheSame() throws IOException {
    Path script = script("exit 7");
    try (Stream<Path> copies = Files.list(folder.resolve("filecache"))) {
      Files.delete(copies.findFirst().orElseThrow());
    }

    assertThat(run(script).onExit().join().exitValue()).isEqualTo(7);
  }

  @Test
  void aProgramThatIsHeldUpGetsItsClassBackForAWhile(@TempDir Path disk) throws Exception {
    assumeTrue(ROOT, "this needs root and loop devices");
    Files.setPosixFilePermissions(disk, PosixFilePermissions.fromString("rwxr-xr-x"));
    try (Rig rig = new Rig(disk, "ordered")) {
      Rig.shell("chmod 777 \"$1\"; fsfreeze -f \"$1\"", rig.mount.toString());
      ProcessHandle program;
      try {
        supervisors.giveWay();
        program = launch("cd " + rig.mount + "; : >new; cd /; read -r _").toHandle();
        await().until(() -> classOf(program).equals("idle"));
        await().atMost(ThrottlingTest.PATIENCE).until(() -> classOf(program).equals(usual));
      } finally {
        Rig.shell("fsfreeze -u \"$1\"", rig.mount.toString());
      }
      await().until(() -> classOf(program).equals("idle"));
    }
  }

  @Test
  void aWritersPagesAreSentLongBeforeTheFlusherWould(@TempDir Path disk) throws Exception {
    assumeTrue(ROOT, "this needs root and loop devices");
    Files.setPosixFilePermissions(disk, PosixFilePermissions.fromString("rwxr-xr-x"));
    try (Rig rig = new Rig(disk, "ordered")) {
      Rig.shell("chmod 777 \"$1\"", rig.mount.toString());
      long before = rig.completedBytes(true);
      supervisors.giveWay();
      Process writer = launch("cat >" + rig.mount + "/out; :");
      try (OutputStream pipe = writer.getOutputStream()) {
        pipe.write(new byte[9 << 20]);
        await().until(() -> rig.completedBytes(true) - before >= 7 << 20);
      }
    }
  }

  private Process launch(String command) throws IOException {
    return run(script(command));
  }

  private Path script(String command) throws IOException {
    Map<String, String> variables = new HashMap<>();
    supervisors.addTo(variables);
    Configuration conf = new Configuration(false);
    conf.setBoolean(YarnConfiguration.NM_LOG_CONTAINER_DEBUG_INFO, false);
    DefaultContainerExecutor executor = new DefaultContainerExecutor();
    executor.setConf(conf);
    Path script = folder.resolve("launch.sh");
    executor.writeLaunchEnv(
        Files.newOutputStream(script),
        variables,
        Map.of(),
        List.of(command),
        new org.apache.hadoop.fs.Path(folder.toString()),
        "user",
        new LinkedHashSet<>());
    return script;
  }

  /** As another user where that can be, like the LinuxContainerExecutor. */
  private Process run(Path script) throws IOException {
    List<String> command = new ArrayList<>(List.of("setsid", "bash", script.toString()));
    command.addAll(0, ROOT ? List.of("setpriv", "--reuid=65534") : List.of());
    Process process = new ProcessBuilder(command).directory(folder.toFile()).start();
    started.add(process);
    return process;
  }

  private long supervisorsAlive() {
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().command().orElse("").startsWith(folder + "/filecache/"))
        .count();
  }

  private static ProcessHandle named(Process container, String program) {
    return await()
        .until(
            () ->
                container
                    .descendants()
                    .filter(one -> one.info().command().orElse("").endsWith("/" + program))
                    .toList(),
            found -> !found.isEmpty())
        .get(0);
  }

  private static String classOf(ProcessHandle process) throws IOException {
    return Rig.shell("ionice -p $1", "" + process.pid());
  }
}
