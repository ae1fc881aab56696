package dev.headway.cli;

import dev.headway.calibrate.Calibration;
import dev.headway.calibrate.Outcome;
import dev.headway.client.internal.Values;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headway calibrate}. */
@Command(
    name = "calibrate",
    description = {
      "Measure a quiet hard disk, and store a profile for the scheduler to start from.",
      "It takes about half a minute, and leaves only headway-profile.properties in DIR."
    },
    exitCodeList = {
      "0:The profile is stored.",
      "1:The disk could not be written or read.",
      "2:The arguments are wrong, or DIR is not on a disk with room.",
      "3:Java 17 is missing.",
      "4:The figures are implausible, or the disk was busy. Nothing is stored."
    },
    footer = {
      "%nExamples:",
      "  sudo headway calibrate /data/1",
      "  headway calibrate /data/1 --size 256MiB --spread 0 --json"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CalibrateCommand implements Callable<Integer> {
  static final int REJECTED = 4;

  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "DIR",
      description = "A DataNode's volume, or a folder above it on the same filesystem.")
  private Path folder;

  @Option(
      names = "--size",
      paramLabel = "SIZE",
      defaultValue = "1GiB",
      description = "The scratch file's data, from 64MiB to 64GiB (${DEFAULT-VALUE}).")
  private String size;

  @Option(
      names = "--spread",
      paramLabel = "PERCENT",
      defaultValue = "80",
      description =
          "Spread the data over this share of the free space, from 0 to 90 (${DEFAULT-VALUE}), which"
              + " is reserved for a moment. With less, seeks are shorter than the disk's usual.")
  private String spread;

  @Option(
      names = "--read-path",
      paramLabel = "PATH",
      defaultValue = "auto",
      description = "How to try priority commands: auto, kernel or sgio; plain skips the trial.")
  private String readPath;

  @Option(
      names = "--raw-device",
      paramLabel = "PATH",
      description = "Where SG_IO goes, when sysfs cannot tell.")
  private @Nullable Path rawDevice;

  @Mixin private JsonOption output;

  @Override
  public Integer call() throws IOException {
    Calibration calibration =
        new Calibration(
            folder,
            parsed("--size", () -> Values.bytes(size, "64MiB", "64GiB")),
            parsed("--spread", () -> Values.percent(spread, 0, 90)),
            Settings.READ_PATH.parse("--read-path", readPath),
            rawDevice);
    Outcome outcome = calibration.run(spec.commandLine().getErr()::println);
    output.print(spec.commandLine().getOut(), outcome.json(), outcome.lines());
    return outcome.rejection() == null ? 0 : REJECTED;
  }

  private static <T> T parsed(String option, Supplier<T> value) {
    try {
      return value.get();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(option + ": " + e.getMessage(), e);
    }
  }
}
