package dev.headway.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.cli.Headway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Which Java and jars bin/headway picks. {@code make test-versions} runs it on a real Java 25. */
class LauncherTest {
  @TempDir private Path folder;

  @BeforeEach
  void install() throws IOException {
    Files.createDirectories(folder.resolve("lib/lab"));
    Path bin = Files.createDirectories(folder.resolve("bin"));
    Files.copy(Path.of("src/main/bin/headway"), bin.resolve("headway"), COPY_ATTRIBUTES);
  }

  @Test
  void onlyTheLabsCommandsGetItsJars() throws IOException {
    for (CommandLine command : Headway.commandLine().getSubcommands().values()) {
      boolean operators =
          command.getCommand().getClass().getPackage() == Headway.class.getPackage();
      String jars = operators ? "%1$s/lib/hadoop/*" : "%1$s/lib/lab/*:%1$s/cluster/*";

      assertThat(launch("JAVA_HOME", 17, command.getCommandName()).out())
          .contains((" -cp %1$s/lib/*:" + jars + " ").formatted(folder.toRealPath()));
    }
  }

  @Test
  void withoutTheLabAnyJavaWillDoToSaySo() throws IOException {
    Files.delete(folder.resolve("lib/lab"));

    assertThat(launch("HEADWAY_JAVA_HOME", 25, "demo").out())
        .startsWith("25 ")
        .contains("/lib/hadoop/* ");
  }

  @Test
  void onlyALateJavaGetsTheJarsThatWorkOnIt() throws IOException {
    assertThat(launch("HEADWAY_JAVA_HOME", 25, "mode").out()).contains("/lib/java23/*:");
    assertThat(launch("HEADWAY_JAVA_HOME", 21, "mode").out())
        .startsWith("21 ")
        .doesNotContain("java23");
  }

  @Test
  void theLabPassesOverAJavaThatItsDaemonsFailOnOrSaysSo() throws IOException {
    assertThat(launch("JAVA_HOME", 25, "demo").out()).startsWith("17 ");

    Launch forced = launch("HEADWAY_JAVA_HOME", 25, "demo");
    assertThat(forced.code()).isEqualTo(Headway.UNFIT_MACHINE);
    assertThat(forced.out()).contains("needs Java 17 to 22");
  }

  /** With this release in the variable, and Java 17 on the path. */
  private Launch launch(String variable, int release, String subcommand) throws IOException {
    ProcessBuilder command = new ProcessBuilder(folder + "/bin/headway", subcommand);
    command.environment().remove("HEADWAY_JAVA_HOME");
    command.environment().put(variable, home(release).toString());
    command.environment().put("PATH", home(17) + "/bin:" + System.getenv("PATH"));
    Process process = command.redirectErrorStream(true).start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Launch(process.onExit().join().exitValue(), out, "");
  }

  /** A Java that prints its release and its arguments. */
  private Path home(int release) throws IOException {
    Path java = Files.createDirectories(folder.resolve(release + "/bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\necho '%1$d version \"%1$d\"' \"$@\"\n".formatted(release));
    assertThat(java.toFile().setExecutable(true)).isTrue();
    return folder.resolve(String.valueOf(release));
  }
}
