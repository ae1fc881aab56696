package dev.headway.doctor;

import static dev.headway.doctor.Finding.Severity.NOTE;
import static dev.headway.doctor.Finding.Severity.WARNING;

import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;

/** Hadoop's own settings that go round the scheduler, or work against it. */
record HadoopChecks(Host host, Set<String> scheduledDisks, Consumer<Finding> findings) {
  private record Throttle(Finding.Severity severity, String key, String effect) {}

  private static final String GO_ROUND =
      " never reach the DataNode: urgent ones get no priority, and bulk ones are not held back.";

  private static final List<Throttle> THROTTLES =
      List.of(
          new Throttle(
              WARNING,
              "dfs.datanode.data.read.bandwidthPerSec",
              "makes high reads wait behind bulk ones, for a limit that all of them share"),
          new Throttle(
              WARNING,
              "dfs.datanode.data.write.bandwidthPerSec",
              "slows write-ahead logs along with bulk writers"),
          new Throttle(
              NOTE,
              "dfs.datanode.data.transfer.bandwidthPerSec",
              "holds re-replication back even on an idle disk"),
          new Throttle(
              NOTE,
              "dfs.datanode.ec.reconstruct.read.bandwidthPerSec",
              "holds reconstruction back even on an idle disk"),
          new Throttle(
              NOTE,
              "dfs.datanode.ec.reconstruct.write.bandwidthPerSec",
              "holds reconstruction back even on an idle disk"));

  /** {@code site} is any HDFS client's, such as a RegionServer's. */
  void checkShortCircuit(SiteSettings site, SiteSettings datanode) {
    String key = "dfs.client.read.shortcircuit";
    String legacy = "dfs.client.use.legacy.blockreader.local";
    String acl = Settings.ACL_SHORT_CIRCUIT.key();
    if (scheduledDisks.isEmpty()) {
      return;
    }
    if (site.isTrue(legacy)) {
      findings.accept(
          WARNING.of(
              "short-circuit",
              legacy + " is true in " + site.fileOf(legacy) + ". Such reads" + GO_ROUND,
              "Set it to false, and restart the daemons and jobs that read that file."));
    } else if (site.isTrue(key) && !Settings.ACL_SHORT_CIRCUIT.textIn(datanode).isBlank()) {
      findings.accept(
          WARNING.of(
              "short-circuit",
              (key + " is true in " + site.fileOf(key) + ".")
                  + (" The reads of the users in " + acl + GO_ROUND),
              "Take out every user who can do with reads through the DataNode."));
    }
  }

  void checkDataNode(SiteSettings site) {
    if (scheduledDisks.isEmpty()) {
      return;
    }
    for (Throttle throttle : THROTTLES) {
      String value = Optional.ofNullable(site.get(throttle.key)).orElse("").trim();
      // Hadoop takes a size with a suffix, and throttles only above zero.
      if (value.matches("(?i)\\+?0*[1-9]\\d*[kmgtpe]?")) {
        findings.accept(
            throttle.severity.of(
                "throttle",
                throttle.key + " is " + value + ", which " + throttle.effect + ".",
                "Set it to 0 in " + site.fileOf(throttle.key) + ", unless it guards the network."));
      }
    }
    String syncBehind = "dfs.datanode.sync.behind.writes";
    if (site.isTrue(syncBehind)) {
      findings.accept(
          NOTE.of(
              "sync-behind",
              syncBehind + " has no effect on scheduled volumes: they are written out in turns."));
    }
    for (String key : List.of("dfs.namenode.name.dir", "dfs.journalnode.edits.dir")) {
      // Every node has these keys, but only a few the folders.
      folders(site, key, "").stream().filter(Files::exists).forEach(one -> checkShared(key, one));
    }
  }

  void checkYarn(SiteSettings site) {
    String local = "yarn.nodemanager.local-dirs";
    folders(site, local, "${hadoop.tmp.dir}/nm-local-dir").forEach(one -> checkShared(local, one));
    String logs = "yarn.nodemanager.log-dirs";
    folders(site, logs, "").forEach(one -> checkShared(logs, one));
  }

  private void checkShared(String key, Path folder) {
    Path existing = folder;
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    try {
      String disk = host.diskOf(existing).name();
      if (scheduledDisks.contains(disk)) {
        findings.accept(
            WARNING.of(
                "shared-disk",
                "%s has %s on %s, with a volume. What is done there goes round the scheduler."
                    .formatted(key, folder, disk),
                "Move it to a disk that holds no volume."));
      }
    } catch (IOException onNoDisk) {
      // Such as tmpfs, which is no volume's disk.
    }
  }

  private static List<Path> folders(SiteSettings site, String key, String fallback) {
    return site.list(key, fallback).stream().flatMap(entry -> folder(entry).stream()).toList();
  }

  private static Optional<Path> folder(String entry) {
    try {
      return entry.contains("${")
          ? Optional.empty()
          : Optional.of(Path.of(StorageLocation.parse(entry).getUri()));
    } catch (IOException | RuntimeException notLocal) {
      return Optional.empty();
    }
  }
}
