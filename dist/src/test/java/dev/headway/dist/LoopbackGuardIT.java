package dev.headway.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.bench.Installation;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.LoopbackGuard;
import dev.headway.bench.cluster.SiteFiles;
import dev.headway.cli.Headway;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An installation whose guard was built for another processor. */
class LoopbackGuardIT {
  private static final String PROGRAMS = "headway.drive.folder";
  private static final int ELF_MACHINE_OFFSET = 18;
  private static final byte ELF_SPARC = 43;

  @TempDir Path folder;

  private final String installed = System.getProperty(PROGRAMS);
  private Path sound;
  private Path foreign;

  @BeforeEach
  void installAForeignGuard() throws IOException {
    sound = Installation.loopbackLibrary();
    byte[] library = Files.readAllBytes(sound);
    library[ELF_MACHINE_OFFSET] = ELF_SPARC;
    Path programs = folder.resolve("libexec");
    foreign = programs.resolve(Path.of(installed).relativize(sound));
    Files.createDirectories(foreign.getParent());
    Files.write(foreign, library);
    System.setProperty(PROGRAMS, programs.toString());
  }

  @AfterEach
  void restore() {
    System.setProperty(PROGRAMS, installed);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"demo --out", "bench priority --quick --out", "record --out", "cluster up --dir"})
  void aCommandRefusesBeforeItSetsAnythingUp(String words) {
    StringWriter said = new StringWriter();
    Path out = folder.resolve("out");
    int code =
        Headway.commandLine()
            .setErr(new PrintWriter(said, true))
            .execute((words + " " + out).split(" "));
    assertThat(said.toString()).contains("no daemon is started", foreign.toString());
    assertThat(code).isEqualTo(Headway.UNFIT_MACHINE);
  }

  @Test
  void aDaemonEndsBeforeItRunsAnyCode() throws IOException {
    Path volume = Files.createDirectory(folder.resolve("volume"));
    ClusterOptions options = ClusterOptions.on(List.of(volume)).hdfsOnly();
    assertThatThrownBy(() -> LocalCluster.start(options, folder.resolve("logs")).close())
        .hasMessageContaining("namenode ended");
    assertThat(folder.resolve("logs/namenode.log"))
        .content()
        .contains("Could not find agent library headway_loopback")
        .doesNotContain("STARTUP_MSG");
  }

  @Test
  void aContainerRunsOnlyWithTheGuardThatItInherits() throws IOException {
    assertThat(startContainer(sound)).isZero();
    assertThat(startContainer(foreign)).isNotZero();
  }

  @Test
  void theInstallationsPathMayHaveSpaces() throws IOException {
    Files.copy(sound, foreign, StandardCopyOption.REPLACE_EXISTING);
    Path moved = Files.move(folder.resolve("libexec"), folder.resolve("my programs"));
    System.setProperty(PROGRAMS, moved.toString());
    assertThat(start(LoopbackGuard.environment(Installation.loopbackLibrary()))).isZero();
  }

  private static int startContainer(Path guard) throws IOException {
    Map<String, String> variables = new HashMap<>(LoopbackGuard.environment(guard));
    variables.keySet().retainAll(List.of(SiteFiles.INHERITED_BY_CONTAINERS.split(",")));
    return start(variables);
  }

  private static int start(Map<String, String> variables) throws IOException {
    ProcessBuilder java = new ProcessBuilder(Installation.java().toString(), "-version");
    java.environment().putAll(variables);
    return java.start().onExit().join().exitValue();
  }
}
