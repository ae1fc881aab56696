package dev.headway.datanode.journal;

import dev.headway.client.internal.Setting;
import dev.headway.core.journal.BufferedDisk;
import dev.headway.core.journal.MixedScheduler;
import dev.headway.core.journal.MixedScheduler.Variant;
import dev.headway.core.journal.Steering;
import dev.headway.core.journal.WriteCycle;
import dev.headway.core.journal.WriteState;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.disk.Disk;
import dev.headway.profile.DiskProfile;
import dev.headway.settings.JournalSettings;
import dev.headway.settings.SteeringKind;
import dev.headway.status.Counter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Chooses how a DataNode's journal spreads its records. */
final class JournalSteering {
  private JournalSteering() {}

  /**
   * Called before the volumes are up.
   *
   * @param diskFolders the volumes of the logs from 1 on
   */
  static Steering create(
      Setting.Source settings,
      List<Path> diskFolders,
      Volumes volumes,
      Counters counters,
      long nowNanos) {
    SteeringKind kind = JournalSettings.STEERING.in(settings);
    Map<Integer, BufferedDisk> disks = new HashMap<>();
    Set<String> taken = new HashSet<>();
    for (int log = 1; kind != SteeringKind.SSD && log <= diskFolders.size(); log++) {
      Path folder = diskFolders.get(log - 1);
      try {
        WriteCycle cycle = cycleOf(folder);
        String disk = Disk.of(folder).deviceName();
        if (!taken.add(disk)) {
          throw new IOException("another volume on " + disk + " has the disk's log");
        }
        disks.put(
            log,
            new BufferedDisk(
                cycle,
                () -> volumes.useOf(disk),
                (predicted, seen, isPadding) -> count(counters, predicted, seen, isPadding)));
        Counters.LOG.info("Headway steers syncs to {} by {}: {}.", folder, kind, cycle);
      } catch (IOException e) {
        Counters.LOG.warn("Headway steers no syncs to {}: {}.", folder, e.getMessage());
      }
    }
    Variant variant = kind == SteeringKind.MIOS_E ? Variant.ENABLED : Variant.DISABLED;
    return new MixedScheduler(variant, JournalSettings.QUEUE.in(settings), disks, nowNanos);
  }

  private static WriteCycle cycleOf(Path folder) throws IOException {
    Optional<Path> file = DiskProfile.fileFor(folder);
    WriteCycle cycle = file.isPresent() ? DiskProfile.read(file.get()).writeCycle : null;
    if (cycle == null) {
      throw new IOException(
          "no write cycle is known of its drive; headway calibrate looks for one");
    }
    return cycle;
  }

  private static void count(
      Counters counters, WriteState predicted, WriteState seen, boolean isPadding) {
    counters.count(Counter.JOURNAL_PREDICTIONS);
    if (seen != predicted) {
      counters.count(Counter.JOURNAL_MISPREDICTIONS);
    }
    if (seen == WriteState.SLOW && !isPadding) {
      counters.count(Counter.JOURNAL_SLOW_WRITES);
    }
  }
}
