package dev.headway.doctor;

import dev.headway.conf.ConfFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Examines a node, and changes nothing on it. */
public final class Doctor {
  private Doctor() {}

  /**
   * Runs every check.
   *
   * @param pid the DataNode's; null to look for the one that reads {@code hadoop}
   */
  public static Diagnosis examine(
      Host host, ConfFolder hadoop, @Nullable ConfFolder hbase, @Nullable Long pid)
      throws IOException {
    // A set, since like volumes, and files that several daemons read, give the same findings.
    Set<Finding> findings = new LinkedHashSet<>();
    DaemonChecks daemons = new DaemonChecks(host, findings::add);
    JavaProcess datanode = daemons.findDataNode(hadoop.path(), pid).orElse(null);
    if (datanode != null) {
      daemons.checkDataNode(datanode, hadoop.path());
    }
    daemons.checkRegionServers();

    SiteSettings hdfs =
        new SiteSettings(hadoop.hdfs(), datanode == null ? Map.of() : datanode.substitutions());
    List<DataFolder> folders = DataFolder.all(hdfs, findings::add);
    List<Path> paths = folders.stream().map(DataFolder::path).toList();
    JournalChecks journal = new JournalChecks(hdfs, paths, findings::add);
    journal.run(datanode);
    KeyChecks keys = new KeyChecks(hdfs, journal.foldersWithSettings(), findings::add);
    keys.run();
    new PlacementChecks(hdfs, folders, findings::add).run();
    keys.checkScheduling();
    keys.checkAclsKnowUsers();
    VolumeChecks volumeChecks = new VolumeChecks(host, hdfs, datanode, findings::add);
    List<VolumeReport> volumes = folders.stream().map(volumeChecks::examine).toList();

    HadoopChecks others = new HadoopChecks(host, scheduledDisks(volumes), findings::add);
    others.checkShortCircuit(hdfs, hdfs);
    others.checkDataNode(hdfs);
    hadoop
        .yarn()
        .map(yarn -> new SiteSettings(yarn, Map.of()))
        .ifPresent(
            yarn -> {
              new KeyChecks(yarn, paths, findings::add).run();
              others.checkYarn(yarn);
            });
    if (hbase != null) {
      SiteSettings site = new SiteSettings(hbase.hbase(), Map.of());
      new KeyChecks(site, paths, findings::add).run();
      others.checkShortCircuit(site, hdfs);
    }
    return new Diagnosis(
        hadoop.path(),
        datanode,
        volumes,
        findings.stream().sorted(Comparator.comparing(Finding::severity)).toList());
  }

  private static Set<String> scheduledDisks(List<VolumeReport> volumes) {
    Set<String> disks = new HashSet<>();
    for (VolumeReport volume : volumes) {
      Drive drive = volume.drive();
      if (drive != null && volume.readPath() != null) {
        disks.add(drive.name());
      }
    }
    return disks;
  }
}
