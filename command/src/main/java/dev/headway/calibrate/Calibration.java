package dev.headway.calibrate;

import dev.headway.core.journal.WriteCycle;
import dev.headway.disk.Disk;
import dev.headway.disk.NativeLibrary;
import dev.headway.disk.RawReader;
import dev.headway.profile.DiskProfile;
import dev.headway.profile.DiskProfile.PriorityEffect;
import dev.headway.profile.OwnTrials;
import dev.headway.profile.PathChoice;
import dev.headway.settings.DurationLimits;
import dev.headway.settings.ReadPath;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Measures the disk under a folder, and stores a profile there unless the figures are implausible.
 *
 * @param dataBytes how much the scratch file holds
 * @param spreadPercent the share of the free space that it is spread over
 */
public record Calibration(
    Path folder, long dataBytes, int spreadPercent, ReadPath readPath, @Nullable Path rawDevice) {

  /** Lets the odd journal commit pass. */
  private static final double MOST_OTHER_SHARE = 0.1;

  /** Throws IllegalArgumentException for a folder or device that cannot serve. */
  public Calibration {
    if (!Files.isDirectory(folder)) {
      throw new IllegalArgumentException(folder + " is not a folder: give one of the DataNode's");
    }
    if (!Files.isWritable(folder)) {
      throw new IllegalArgumentException(
          "this user may not write to " + folder + ": run as the DataNode's user, or use sudo");
    }
    if (rawDevice != null && (!Files.exists(rawDevice) || Files.isDirectory(rawDevice))) {
      throw new IllegalArgumentException(
          "--raw-device " + rawDevice + " is not a device: give the disk's node, like /dev/sdb");
    }
    folder = folder.toAbsolutePath().normalize();
  }

  /** Takes about half a minute, and tells of each step. */
  public Outcome run(Consumer<String> progress) throws IOException {
    Disk disk = disk();
    FileStore store = Files.getFileStore(folder);
    long freeBytes = store.getUsableSpace();
    if (freeBytes < 2 * dataBytes) {
      throw new IllegalArgumentException(
          "%s has %d MiB free, and needs twice the scratch file's %d MiB: lower --size"
              .formatted(folder, freeBytes >> 20, dataBytes >> 20));
    }
    NativeLibrary.load(null);
    RandomGenerator random = new SplittableRandom();
    OwnTrials trials = new OwnTrials(folder, rawDevice);
    PathChoice choice = PathChoice.of(readPath, disk, DurationLimits.NONE, trials);
    progress.accept("Writing a scratch file of " + (dataBytes >> 20) + " MiB on " + disk.name());
    try (RawReader raw = trials.reader();
        ScratchFile scratch =
            ScratchFile.write(folder, dataBytes, freeBytes / 100 * spreadPercent, random)) {
      progress.accept("Timing sequential reads and seeks");
      Costs costs = Costs.measure(scratch, disk, random);
      Optional<String> rejection = objection(costs);
      PriorityTrial trial = null;
      if (rejection.isEmpty() && choice.path != ReadPath.PLAIN) {
        progress.accept("Timing reads with and without priority, by the path " + choice.path);
        trial = PriorityTrial.run(scratch, PriorityTrial.reader(scratch, choice, raw), random);
      }
      WriteCycle cycle = null;
      if (rejection.isEmpty()) {
        progress.accept("Timing sequential writes");
        cycle = CycleTrial.run(folder, dataBytes / 2, random).orElse(null);
      }
      PriorityEffect effect = trial == null ? PriorityEffect.UNTESTED : trial.effect();
      return new Outcome(
          folder,
          disk.name(),
          costs.sequentialBytesPerSecond(),
          costs.positioningNanos(),
          Math.round(100.0 * scratch.spanBytes() / store.getTotalSpace()),
          choice,
          trial,
          cycle,
          rejection.isEmpty() ? profile(costs, effect).with(cycle).write(folder) : null,
          rejection.orElse(null));
    }
  }

  /** Why these figures say nothing of the disk, if so. */
  static Optional<String> objection(Costs costs) {
    if (costs.otherShare() > MOST_OTHER_SHARE) {
      return Optional.of(
          String.format(
              Locale.ROOT,
              "other work on the disk added %.0f%% to the measurement's own. Run it again when the"
                  + " disk is quiet",
              100 * costs.otherShare()));
    }
    try {
      profile(costs, PriorityEffect.UNTESTED);
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.of(
          e.getMessage()
              + ". An SSD needs no profile; for a disk behind a cache, raise --size beyond the"
              + " cache's; a disk that is this slow may be failing");
    }
  }

  private static DiskProfile profile(Costs costs, PriorityEffect effect) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    return new DiskProfile(costs.sequentialBytesPerSecond(), costs.positioningNanos(), effect, now);
  }

  private Disk disk() {
    try {
      return Disk.of(folder);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
