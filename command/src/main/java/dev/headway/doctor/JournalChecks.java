package dev.headway.doctor;

import static dev.headway.doctor.Finding.Severity.NOTE;
import static dev.headway.doctor.Finding.Severity.WARNING;

import dev.headway.datanode.journal.store.Drain;
import dev.headway.datanode.journal.store.SetAside;
import dev.headway.settings.JournalSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Whether any volume depends on the sync journal, whatever the settings say now. */
record JournalChecks(SiteSettings site, List<Path> volumes, Consumer<Finding> findings) {
  void run(@Nullable JavaProcess datanode) {
    List<Path> setAside =
        volumes.stream().filter(SetAside::isOn).map(it -> it.resolve(SetAside.NAME)).toList();
    if (!setAside.isEmpty()) {
      findings.accept(
          WARNING.of(
              "replicas-set-aside",
              "Replicas that may lack synced bytes are set aside in " + setAside + ".",
              SetAside.ADVICE));
    }
    List<Path> depending = volumes.stream().filter(Drain::isNeededBy).toList();
    if (depending.isEmpty()) {
      return;
    }
    if (datanode != null && (datanode.agentJar().isPresent() || datanode.hasLoadedLibrary())) {
      findings.accept(
          NOTE.of(
              "journal-in-use",
              "The sync journal is in use for " + depending + ".",
              "Before you remove the agent, stop the DataNode and run: sudo headway drain"));
    } else {
      findings.accept(
          WARNING.of(
              "undrained-journal",
              "The sync journal has not been drained. Until it is, stock Hadoop must not use "
                  + depending
                  + ".",
              "Start the DataNode with the agent, or stop it and run: sudo headway drain"));
    }
  }

  /** The folders that a per-volume key may name. */
  List<Path> foldersWithSettings() {
    List<Path> folders = new ArrayList<>(volumes);
    try {
      JournalSettings.FOLDER.in(site).ifPresent(folders::add);
      return folders;
    } catch (IllegalArgumentException reportedWithTheKeys) {
      return volumes;
    }
  }
}
