package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which Java and jars bin/headway picks. {@code make test-versions} runs it on a real Java 25. */
class LauncherTest {
  @TempDir private Path folder;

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
    ProcessBuilder command = new ProcessBuilder("src/main/bin/headway", subcommand);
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
