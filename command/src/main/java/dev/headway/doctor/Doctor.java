package dev.headway.doctor;

import dev.headway.conf.ConfFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Examines a node, and changes nothing on it. */
public final class Doctor {
  private Doctor() {}

  /**
   * Runs every check.
   *
   * @param pid the DataNode's; null to look for the one that the clues point to
   */
  public static Diagnosis examine(
      Host host, Clues clues, @Nullable ConfFolder hbase, @Nullable Long pid) throws IOException {
    // A set, since like volumes, and files that several daemons read, give the same findings.
    Set<Finding> findings = new LinkedHashSet<>();
    DaemonChecks daemons = new DaemonChecks(host, findings::add);
    JavaProcess datanode = daemons.findDataNode(clues, pid).orElse(null);
    DataNodeSettings settings =
        datanode == null ? FormerUser.settingsFor(clues) : DataNodeSettings.of(datanode, clues);
    ConfFolder hadoop = settings.folder();
    List<DataFolder> folders = settings.volumes(findings::add);
    if (datanode != null) {
      daemons.checkDataNode(datanode, hadoop);
    } else {
      lookElsewhere(host, clues, folders, findings);
    }
    daemons.checkOtherServers();

    SiteSettings hdfs = settings.site();
    List<Path> paths = folders.stream().map(DataFolder::path).toList();
    new JournalChecks(hdfs, folders.stream().map(DataFolder::here).toList(), findings::add)
        .run(datanode);
    List<Path> withSettings = new JournalChecks(hdfs, paths, findings::add).foldersWithSettings();
    KeyChecks keys = new KeyChecks(hdfs, withSettings, findings::add);
    keys.run();
    new PlacementChecks(hdfs, folders, findings::add).run();
    keys.checkScheduling();
    keys.checkAclsKnowUsers();
    List<VolumeReport> volumes =
        new VolumeChecks(host, hdfs, datanode, findings::add).examine(folders);

    HadoopChecks others = new HadoopChecks(host, scheduledDisks(volumes), findings::add);
    others.checkShortCircuit(hdfs, hdfs);
    others.checkDataNode(hdfs);
    if (datanode != null) {
      daemons.checkOtherDataNodes(datanode, scheduledDisks(volumes));
    }
    // A cluster manager gives a DataNode's folder no yarn-site.xml.
    Optional<Configuration> yarn =
        Stream.of(hadoop, clues.folder())
            .filter(Objects::nonNull)
            .flatMap(folder -> folder.yarn().stream())
            .findFirst();
    if (yarn.isPresent()) {
      SiteSettings site =
          new SiteSettings(
              yarn.get(), daemons.variablesOf(DaemonChecks.NODEMANAGER, settings.variables()));
      new KeyChecks(site, paths, findings::add).run();
      others.checkYarn(site);
    }
    if (hbase != null) {
      SiteSettings site =
          new SiteSettings(
              hbase.hbase(), daemons.variablesOf(DaemonChecks.REGIONSERVER, settings.variables()));
      new KeyChecks(site, paths, findings::add).run();
      others.checkShortCircuit(site, hdfs);
    }
    return new Diagnosis(
        hadoop == null ? null : hadoop.path(),
        datanode,
        volumes,
        findings.stream().sorted(Comparator.comparing(Finding::severity)).toList());
  }

  /** The DataNode that ran last may have had other settings than these. */
  private static void lookElsewhere(
      Host host, Clues clues, List<DataFolder> folders, Set<Finding> findings) throws IOException {
    if (clues.pick(folders)) {
      return;
    }
    List<Finding> found = new ArrayList<>();
    FoundVolumes.reportUndrained(host, folders, found::add);
    if (found.isEmpty() && clues.areEmpty()) {
      throw new IllegalArgumentException(Clues.NO_SETTINGS);
    }
    findings.addAll(found);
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
