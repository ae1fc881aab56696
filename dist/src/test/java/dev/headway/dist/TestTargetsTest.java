package dev.headway.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Makefile's targets, in a copy whose Maven succeeds and runs nothing. */
class TestTargetsTest {
  private static final Path CHECKOUT = Path.of("..");

  @TempDir private Path copy;

  @BeforeEach
  void copyMakefile() throws IOException {
    Files.copy(CHECKOUT.resolve("Makefile"), copy.resolve("Makefile"));
    Path scripts = Files.createDirectory(copy.resolve("scripts"));
    Files.copy(CHECKOUT.resolve("scripts/run-its"), scripts.resolve("run-its"));
    Files.setPosixFilePermissions(
        Files.writeString(scripts.resolve("install-packages"), "#!/bin/sh\n"),
        PosixFilePermissions.fromString("rwx------"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "test-record",
        "test-interference",
        "test-moves",
        "test-apache",
        "test-journal",
        "test-mix",
        "test-faults",
        "test-jobs",
        "soak"
      })
  void aTargetFailsWhenNoTestRan(String target) throws IOException {
    Launch make = make(target);

    assertThat(make.code()).isNotZero();
    assertThat(make.out()).contains("no test ran for");
  }

  @Test
  void aTargetPassesOnlyWhenEachOfItsClassesRanATest() throws IOException {
    report("PowerCutIT", 6, 0, Duration.ofHours(1));
    assertThat(make("test-journal").out()).contains("no test ran for CalibrateIT#");

    report("CalibrateIT", 1, 1, Duration.ofHours(1));
    Launch skipped = make("test-journal");
    assertThat(skipped.code()).isNotZero();
    assertThat(skipped.out()).contains("every test was skipped", "CalibrateIT");

    report("CalibrateIT", 2, 1, Duration.ofHours(1));
    assertThat(make("test-journal").code()).isZero();
  }

  @Test
  void anEarlierRunsReportDoesNotCount() throws IOException {
    report("RecordingIT", 1, 0, Duration.ofHours(-1));

    assertThat(make("test-record").code()).isNotZero();
  }

  @Test
  void noTargetCallsFailsafeUnchecked() throws IOException {
    assertThat(Files.readString(CHECKOUT.resolve("Makefile"))).doesNotContain("failsafe:");
  }

  /** A report that is dated ahead stands for one that the next run writes. */
  private void report(String name, int tests, int skipped, Duration ahead) throws IOException {
    Path folder = Files.createDirectories(copy.resolve("dist/target/failsafe-reports"));
    String xml =
        """
        <?xml version="1.0" encoding="UTF-8"?>
        <testsuite name="dev.headway.%s" tests="%d" errors="0" skipped="%d" failures="0"/>
        """
            .formatted(name, tests, skipped);
    Path file = Files.writeString(folder.resolve("TEST-dev.headway." + name + ".xml"), xml);
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().plus(ahead)));
  }

  private Launch make(String target) throws IOException {
    ProcessBuilder command = new ProcessBuilder("make", "MVN=true", target);
    command.environment().remove("MAKEFLAGS");
    Process process = command.directory(copy.toFile()).redirectErrorStream(true).start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Launch(process.onExit().join().exitValue(), out, "");
  }
}
