package dev.headway.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads the library from a jar, in a JVM whose mount namespace has real noexec mounts. */
class NoexecTest {
  @TempDir Path root;
  private Path jar;
  private Path temp;
  private Path home;

  /** Prints where the library was mapped from. */
  static final class Load {
    public static void main(String[] arguments) throws IOException {
      NativeLibrary.load(null);
      Files.readAllLines(Path.of("/proc/self/maps")).stream()
          .filter(line -> line.contains("libheadway"))
          .forEach(line -> System.out.println("mapped " + line.substring(line.indexOf('/'))));
    }
  }

  @BeforeEach
  void makeJar() throws IOException {
    assumeTrue(
        new ProcessBuilder("unshare", "--mount", "true").start().onExit().join().exitValue() == 0,
        "needs root, for a mount namespace");
    temp = Files.createDirectory(root.resolve("temp"));
    home = Files.createDirectory(root.resolve("home"));
    jar = root.resolve("native.jar");
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    assertThat(tool.run(System.out, System.err, "cf", "" + jar, "-C", "target/classes", "."))
        .isZero();
  }

  @Test
  void aLoneJarGoesOnToAnotherFolder() throws IOException {
    assertThat(loadWithNoexec(temp)).startsWith("mapped " + home + "/headway-");
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void thePackagedCopyServesWhenEveryWritableFolderIsNoexec() throws IOException {
    Path copy = copyBesideJar();
    assertThat(loadWithNoexec(temp, home)).startsWith("mapped " + copy);
  }

  @Test
  void aCopyFromAnotherReleaseIsNotLoadedAndTheErrorNamesTheSetting() throws IOException {
    Files.write(copyBesideJar(), new byte[1], StandardOpenOption.APPEND);
    assertThat(loadWithNoexec(temp, home))
        .contains("set headway.native.folder", "not through " + temp, "differs from the jar's")
        .doesNotContain("mapped ");
  }

  private Path copyBesideJar() throws IOException {
    String platform = NativeLibrary.platform();
    return Files.copy(
        Path.of("target/classes/dev/headway/disk", platform, "libheadway.so"),
        root.resolve("libheadway-" + platform + ".so"));
  }

  private String loadWithNoexec(Path... folders) throws IOException {
    String script =
        """
        for folder in "$@" /var/tmp /dev/shm; do mount -t tmpfs -o noexec none "$folder"; done
        exec "$JAVA" -XX:TieredStopAtLevel=1 -Djava.io.tmpdir="$TEMP" -Duser.home="$HOME" "$MAIN"
        """;
    ProcessBuilder child = new ProcessBuilder("unshare", "--mount", "sh", "-ec", script, "sh");
    List.of(folders).forEach(folder -> child.command().add(folder.toString()));
    child.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
    child.environment().put("CLASSPATH", jar + ":target/test-classes");
    child.environment().put("TEMP", temp.toString());
    child.environment().put("HOME", home.toString());
    child.environment().put("MAIN", Load.class.getName());
    child.environment().keySet().removeIf(name -> name.endsWith("_OPTIONS"));
    Process process = child.redirectErrorStream(true).start();
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }
}
