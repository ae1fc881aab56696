package dev.headway.datanode.hooks;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.journal.store.Drain;
import dev.headway.datanode.journal.store.Journal;
import dev.headway.datanode.journal.store.Report;
import dev.headway.datanode.journal.store.SetAside;
import dev.headway.datanode.volumes.VolumeFolders;
import dev.headway.settings.JournalSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.jspecify.annotations.Nullable;

/** Replays the sync journal as a DataNode starts, even if the rest of Headway is off. */
public final class ReplayHooks {
  private ReplayHooks() {}

  /**
   * Called before the DataNode looks at its replicas.
   *
   * @param healthy the volumes that have passed Hadoop's check. The others may hang
   * @throws UncheckedIOException if another DataNode has the volumes, or one can be neither made
   *     safe nor guarded. A checked exception would be lost in Hadoop's shutdown, which fails this
   *     early
   */
  public static void starting(DataNode datanode, List<StorageLocation> healthy) {
    try {
      List<Path> volumes = VolumeFolders.foldersOf(healthy);
      conclude(Drain.atStart(volumes, journalFolder(datanode.getConf())), volumes);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /**
   * Called before a running DataNode changes its volumes to this list. Drains the new ones.
   *
   * @throws IOException as at a start
   */
  public static void changingVolumes(DataNode datanode, @Nullable String dataDirs)
      throws IOException {
    if (dataDirs == null || datanode.getFSDataset() == null) {
      return;
    }
    Configuration wanted = new Configuration(false);
    wanted.set(DFSConfigKeys.DFS_DATANODE_DATA_DIR_KEY, dataDirs);
    List<Path> added = VolumeFolders.volumesIn(wanted);
    added.removeAll(VolumeFolders.servedBy(datanode.getFSDataset()));
    Journal journal = JournalHooks.journalOf(datanode);
    if (journal != null) {
      for (Path volume : added) {
        journal.awaitRemoval(volume);
      }
    }
    List<Path> depending = added.stream().filter(Drain::isNeededBy).collect(Collectors.toList());
    conclude(Drain.beforeAdding(depending), added);
    SetAsideHooks.report(datanode, added);
  }

  /** Hadoop counts a volume that is still guarded as failed, and goes on if it tolerates that. */
  private static void conclude(Report report, List<Path> volumes) throws IOException {
    report.notes().forEach(note -> Counters.LOG.warn("Headway's sync journal: {}.", note));
    report.kept().forEach(log -> Counters.LOG.warn("Headway's sync journal: {}.", log));
    report.problems().forEach(one -> Counters.LOG.error("Headway's sync journal: {}.", one));
    if (!report.isEmpty()) {
      Counters.LOG.info("Headway drained its sync journal. {}", report.summary());
    }
    for (Path volume : volumes) {
      if (Drain.isNeededBy(volume) && !Drain.isGuarded(volume)) {
        throw new IOException(
            volume
                + " may lack synced data, and Headway cannot write to it: "
                + String.join("; ", report.problems())
                + ". Mend that, or take it out of dfs.datanode.data.dir.");
      }
      if (SetAside.isOn(volume)) {
        Counters.LOG.error(
            "Headway has set replicas aside in {}, as they may lack synced bytes. {}",
            volume.resolve(SetAside.NAME),
            SetAside.ADVICE);
      }
    }
  }

  /** A bad value is reported when the journal fails to start. The markers name the logs anyway. */
  private static Optional<Path> journalFolder(Configuration conf) {
    try {
      return JournalSettings.FOLDER.in(conf::get);
    } catch (IllegalArgumentException | IllegalStateException e) {
      return Optional.empty();
    }
  }
}
