package dev.headway.datanode.outside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.disk.Disk;
import dev.headway.disk.NativeLibrary;
import dev.headway.disk.Sysfs;
import dev.headway.status.DataNodeStatus.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramsTest {
  private static final long LOOK_NANOS = 1_000_000_000;

  /** Above any real one, so that no real process's class is read. */
  private static final int PID = 5_000_000;

  private static final Set<String> ANY_DISK = Set.of("sda");

  private static final String IO = "rchar: 9\nread_bytes: %d\nwrite_bytes: 0\n";

  @TempDir private Path proc;
  private long nowNanos;

  @BeforeAll
  static void load() throws IOException {
    NativeLibrary.load(null);
  }

  @ParameterizedTest
  @CsvSource({"2, false", "3, true"})
  void aRealProgramIsNamedOnItsOwnDiskWithoutItsArguments(String ioClass, boolean givesWay)
      throws Exception {
    Path file = Files.createTempFile(Path.of("target"), "secret", "");
    Set<String> disk = Set.of(Disk.of(file.toAbsolutePath().getParent()).deviceName());
    Programs programs = new Programs(Path.of("/proc"), Sysfs.ROOT, () -> nowNanos);
    look(programs);
    ProcessBuilder dd = new ProcessBuilder("ionice", "-c", ioClass, "dd", "of=" + file, "bs=1M");
    dd.environment().put("HEADWAY_TENANT", "backup");
    Process writer = dd.start();
    try {
      Program found =
          await()
              .until(
                  () -> {
                    writer.getOutputStream().write(new byte[8 << 20]);
                    look(programs);
                    return programs.on(disk).stream().filter(p -> p.pid == writer.pid()).findAny();
                  },
                  Optional::isPresent)
              .orElseThrow();

      assertThat(found.toString())
          .startsWith("\"dd\" (pid " + writer.pid() + ", user \"" + System.getProperty("user.name"))
          .contains("tenant \"backup\"", " MB/s")
          .doesNotContain("secret");
      assertThat(found.givesWay).isEqualTo(givesWay);
      assertThat(programs.on(Set.of("another"))).noneMatch(p -> p.pid == writer.pid());
    } finally {
      writer.destroyForcibly().waitFor();
      Files.delete(file);
    }
  }

  /** A user who is not root sees only these files of other users' processes. */
  @Test
  void aHiddenProgramIsNamedOnceItHasTwiceBeenSeenWaitingForADisk() throws IOException {
    Programs programs = onLaidOutProc();
    process(PID, "headway", 'S', 0, 0, "/opt/x/headway run --priority low --tenant backup -- sh");
    process(PID + 1, "tar) D (x", 'D', PID, 0, "tar --password=secret");
    process(PID + 2, "jbd2/sda1", 'D', 2, 0x00200000, "");
    process(PID + 3, "rsync", 'D', 0, 0, "rsync run --tenant secret");
    process(PID + 4, "sshd", 'D', 0, 0, "sshd");
    look(programs);
    assertThat(programs.on(ANY_DISK)).isEmpty();

    process(PID + 4, "sshd", 'S', 0, 0, "sshd");
    look(programs);

    List<Program> found = programs.on(ANY_DISK);
    assertThat(found).extracting(one -> one.name).containsExactly("tar) D (x", "rsync");
    assertThat(found).extracting(one -> one.tenant).containsExactly("backup", null);
    assertThat(found).extracting(one -> one.givesWay).containsExactly(true, false);
    assertThat(Program.listed(found)).contains("waits for a disk").doesNotContain("secret");
  }

  @Test
  void aHiddenProgramsThreadsCountOnceItRuns() throws IOException {
    Programs programs = onLaidOutProc();
    Path folder = process(PID, "java", 'S', 0, 0, "java");
    Files.writeString(
        Files.createDirectories(folder.resolve("task/9")).resolve("stat"),
        stat(9, "worker", 'D', 0, 0, 0));
    for (int ticks : new int[] {0, 0, 0, 1, 2}) {
      assertThat(programs.on(ANY_DISK)).isEmpty();
      Files.writeString(folder.resolve("stat"), stat(PID, "java", 'S', 0, 0, ticks));
      look(programs);
    }

    assertThat(programs.on(ANY_DISK)).extracting(one -> one.name).containsExactly("java");
  }

  @Test
  void aParentIsNotNamedForWhatItsEndedChildHasRead() throws IOException {
    Programs programs = onLaidOutProc();
    Path shell = process(PID, "sh", 'S', 0, 0, "sh");
    Path child = process(PID + 1, "dd", 'D', PID, 0, "dd");
    for (long bytes : new long[] {0, 50_000_000}) {
      Files.writeString(shell.resolve("io"), IO.formatted(0));
      Files.writeString(child.resolve("io"), IO.formatted(bytes));
      look(programs);
    }
    assertThat(Program.listed(programs.on(ANY_DISK))).matches("\"dd\" [^)]*, 50.0 MB/s\\)");

    Files.move(child, proc.resolve("ended"));
    Files.writeString(shell.resolve("io"), IO.formatted(50_000_000));
    look(programs);

    assertThat(programs.on(ANY_DISK)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "headway run --tenant=a -- x, a",
    "headway run --priority=low --tenant a x, a",
    "headway run -- x --tenant secret,",
    "headway run x --tenant secret,",
    "headway run --tenant,",
    "headway status --tenant a,"
  })
  void onlyTheOptionsOfHeadwayRunGiveATenant(String command, String tenant) throws IOException {
    Path folder = process(PID, "headway", 'S', PID, 0, command);
    assertThat(new ProcessFolder(folder).tenantOfRun()).isEqualTo(Optional.ofNullable(tenant));
  }

  @Property(seed = "3", tries = 300)
  void anyNameIsReadBackAndNoTextBreaksTheParser(@ForAll String text) {
    String name = text + ") R (" + text;
    assertThat(ProcessFolder.Stat.parse(stat(1, name, 'D', 7, 0, 0)))
        .hasValueSatisfying(
            stat -> assertThat(List.of(stat.name, stat.parent)).containsExactly(name, 7L));
    assertThat(ProcessFolder.Stat.parse(name)).isEmpty();
  }

  private Programs onLaidOutProc() throws IOException {
    Files.createSymbolicLink(proc.resolve("self"), Path.of("1"));
    return new Programs(proc, Sysfs.ROOT, () -> nowNanos);
  }

  private void look(Programs programs) throws IOException {
    nowNanos += LOOK_NANOS;
    programs.look();
  }

  private Path process(int pid, String name, char state, int parent, int flags, String command)
      throws IOException {
    Path folder = Files.createDirectories(proc.resolve("" + pid));
    Files.writeString(folder.resolve("stat"), stat(pid, name, state, parent, flags, 0));
    Files.writeString(folder.resolve("cmdline"), command.replace(' ', '\0'));
    return folder;
  }

  private static String stat(int pid, String name, char state, int parent, int flags, int ticks) {
    return "%d (%s) %c %d 1 1 0 -1 %d 0 0 0 0 %d 0 0 0 20 0 1 0 4711 0 0\n"
        .formatted(pid, name, state, parent, flags, ticks);
  }
}
