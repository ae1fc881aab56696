package dev.headway.bench.drive;

import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.DriveKind;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.host.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The mounted drive is as fast as its model says: the kernel and FUSE add under a tenth. */
@EnabledIfSystemProperty(
    named = "slow.drives",
    matches = "true",
    disabledReason = "it needs root, fio and a quiet machine: make test-drives")
class FioIT {
  private static final int SECONDS = 5;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void fioOnTheBlockDeviceAgreesWithTheFakeClock(DriveKind kind) throws IOException {
    SoftAssertions softly = new SoftAssertions();
    try (ModelledDrive drive = ModelledDrive.start(List.of("--drive", kind.toString()))) {
      String device = Files.getFileStore(drive.mount()).name();
      // Nothing of the filesystem's is then left to be written during a measurement.
      Program.run("mount", "-o", "remount,ro", drive.mount().toString());
      for (Work work :
          List.of(Work.randomReads(1), Work.randomReads(32), new Work("read", 1 << 20, 4))) {
        double measured = fio(device, work);
        double modelled = work.perSecond(kind, SECONDS);
        System.out.printf(
            "%s, %s: fio %.0f a second, model %.0f%n", kind, work, measured, modelled);
        softly.assertThat(measured).as("%s", work).isCloseTo(modelled, withinPercentage(10));
      }
    }
    softly.assertAll();
  }

  private double fio(String device, Work work) throws IOException {
    Path result = folder.resolve("fio.json");
    String command =
        ("fio --name=work --readonly --direct=1 --ioengine=libaio --norandommap --time_based"
                + " --output-format=json --output=%s --filename=%s"
                + " --rw=%s --bs=%d --iodepth=%d --runtime=%d")
            .formatted(result, device, work.pattern(), work.bytes(), work.depth(), SECONDS);
    Program.run(command.split(" "));
    return new ObjectMapper().readTree(result.toFile()).at("/jobs/0/read/iops").asDouble();
  }
}
