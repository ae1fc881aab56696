package dev.headway.datanode;

import dev.headway.core.journal.Steering;
import dev.headway.settings.Setting;
import java.nio.file.Path;
import java.util.List;

/** Chooses how a DataNode's journal spreads its records. */
final class JournalSteering {
  private JournalSteering() {}

  /**
   * Called before the volumes are up.
   *
   * @param diskFolders the volumes of the logs from 1 on
   */
  static Steering create(Node node, Setting.Source settings, List<Path> diskFolders) {
    return (bytes, logs, nowNanos) -> Steering.SSD;
  }
}
