package dev.headway.datanode.journal;

import dev.headway.client.internal.Setting;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.journal.store.Host;
import dev.headway.datanode.journal.store.Journal;
import dev.headway.datanode.journal.store.LogPlace;
import dev.headway.datanode.volumes.VolumeFolders;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.settings.DiskKind;
import dev.headway.settings.JournalSettings;
import dev.headway.settings.Settings;
import dev.headway.status.Counter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.jspecify.annotations.Nullable;

/** Opens a DataNode's sync journal as its settings say. */
public final class JournalStart {
  private JournalStart() {}

  /** Null if the journal is off. */
  public static @Nullable Journal open(
      Configuration conf,
      Volumes volumes,
      DescriptorShare descriptors,
      Counters counters,
      LongSupplier clock)
      throws IOException {
    Setting.Source settings = conf::get;
    Path folder = JournalSettings.FOLDER.in(settings).orElse(null);
    if (folder == null) {
      return null;
    }
    requireDurable(folder);
    // Only its own key counts: whoever declares all volumes safe may not have the SSD in mind.
    String ownKey = JournalSettings.POWER_SAFE.key() + "." + folder;
    boolean powerSafe =
        JournalSettings.POWER_SAFE.forVolume(
            key -> key.equals(ownKey) ? settings.get(key) : null, folder.toString());
    Journal journal =
        Journal.open(
            new LogPlace(folder, JournalSettings.BYTES.in(settings), powerSafe),
            powerSafeDisks(conf, folder),
            disks -> {
              Counters.LOG.info(
                  "Headway's sync journal is in {}. Power-safe hard disks with a log: {}.",
                  folder,
                  disks);
              return JournalSteering.create(settings, disks, volumes, counters, clock.getAsLong());
            },
            JournalSettings.AGE.in(settings),
            hostOf(descriptors, counters),
            clock);
    journal
        .flushedAnyway()
        .forEach(
            (log, why) ->
                Counters.LOG.warn(
                    "Headway flushes each write to {}, power-safe or not: {}.", log, why));
    return journal;
  }

  private static List<LogPlace> powerSafeDisks(Configuration conf, Path ssd) {
    Setting.Source settings = conf::get;
    long bytes = JournalSettings.DISK_BYTES.in(settings);
    List<LogPlace> disks = new ArrayList<>();
    List<StorageLocation> locations = new ArrayList<>(DataNode.getStorageLocations(conf));
    locations.removeIf(location -> location.getStorageType() == StorageType.SSD);
    for (Path volume : VolumeFolders.foldersOf(locations)) {
      if (JournalSettings.POWER_SAFE.forVolume(settings, volume.toString())
          && Settings.DISK_KIND.forVolume(settings, volume.toString()) != DiskKind.SSD
          && Files.isDirectory(volume)
          && !volume.equals(ssd)) {
        disks.add(new LogPlace(volume, bytes, true));
      }
    }
    return disks;
  }

  private static void requireDurable(Path folder) throws IOException {
    Path existing = folder;
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    String type = Files.getFileStore(existing).type();
    if (type.matches("(dev)?tmpfs|ramfs")) {
      throw new IOException(
          folder + " is on " + type + ", which a power cut empties: give a folder on an SSD");
    }
  }

  private static Host hostOf(DescriptorShare descriptors, Counters counters) {
    Counter[] named =
        Stream.of(Host.Count.values())
            .map(count -> Counter.valueOf("JOURNAL_" + count.name()))
            .toArray(Counter[]::new);
    return new Host() {
      @Override
      public void add(Count count, long amount) {
        counters.add(named[count.ordinal()], amount);
      }

      @Override
      public Closeable leaseDescriptors(int count, Runnable onRecall) throws IOException {
        return descriptors.takeSlow(count, onRecall);
      }

      @Override
      public void fault(String what, Throwable cause) {
        counters.fault(what, cause);
      }
    };
  }
}
