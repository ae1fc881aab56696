package dev.headway.doctor;

import static dev.headway.doctor.Finding.Severity.NOTE;
import static dev.headway.doctor.Finding.Severity.WARNING;

import dev.headway.journal.Drain;
import dev.headway.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Whether any volume depends on the sync journal, whatever the settings say now. */
record JournalChecks(SiteSettings site, List<Path> volumes, Consumer<Finding> findings) {
  void run(@Nullable JavaProcess datanode) {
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
              "The sync journal has not been drained. Without it, synced data may be missing from "
                  + depending
                  + ".",
              "Start the DataNode with the agent, or stop it and run: sudo headway drain"));
    }
  }

  /** The folders that a per-volume key may name. */
  List<Path> foldersWithSettings() {
    List<Path> folders = new ArrayList<>(volumes);
    try {
      Settings.JOURNAL_FOLDER.in(site).ifPresent(folders::add);
      return folders;
    } catch (IllegalArgumentException reportedWithTheKeys) {
      return volumes;
    }
  }
}
