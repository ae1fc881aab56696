package dev.headway.doctor;

import dev.headway.conf.ConfFolder;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the operator has said of the DataNode.
 *
 * @param folder the settings to start from; null if there are none
 * @param definitions settings, and values for {@code ${…}}, which win over all others
 */
public record Clues(@Nullable ConfFolder folder, Origin origin, Map<String, String> definitions) {
  /** The refusal for a machine on which nothing says where the DataNode's files are. */
  public static final String NO_SETTINGS =
      "found no Hadoop settings: give --conf DIR, or set HADOOP_CONF_DIR";

  /** Who chose the folder. A usual one may well hold only clients' settings. */
  public enum Origin {
    OPTION,
    VARIABLE,
    USUAL
  }

  /**
   * Whether the operator has picked a DataNode, with these volumes, so that none is searched for.
   */
  boolean pick(List<DataFolder> volumes) {
    return (origin != Origin.USUAL || definitions.containsKey(DataFolder.KEY))
        && volumes.stream().anyMatch(volume -> Files.exists(volume.here()));
  }

  /** Whether there are neither files nor named volumes. */
  boolean areEmpty() {
    return folder == null && !definitions.containsKey(DataFolder.KEY);
  }
}
