package dev.headway.doctor;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * The stopped DataNode that {@code headway drain} writes to. Its folders come from the operator's
 * settings. What a search or a process shows is only reported, since any user can make those up.
 */
public final class DrainTarget {
  private final Host host;
  private final Clues clues;
  private final DataNodeSettings settings;

  private DrainTarget(Host host, Clues clues, DataNodeSettings settings) {
    this.host = host;
    this.clues = clues;
    this.settings = settings;
  }

  /**
   * Finds it. Wrong settings, or too few rights, must not look like a journal that is drained.
   *
   * @throws IllegalArgumentException if its volumes are in doubt, with the way to give them
   */
  public static DrainTarget find(Host host, Clues clues) throws IOException {
    List<FormerUser> users = FormerUser.all(clues);
    if (users.size() > 1 || (users.size() == 1 && !users.get(0).isTrusted())) {
      throw new IllegalArgumentException(
          "%s depends on ${user.name} or ${user.home}, and %s. Name the DataNode's user: %s"
              .formatted(
                  DataFolder.KEY,
                  users.stream()
                      .map(user -> user.name() + " has " + user.ownVolumes())
                      .collect(joining(", and ")),
                  users.stream()
                      .map(user -> "add -D user.name=" + Host.word(user.name()))
                      .collect(joining(", or "))));
    }
    DrainTarget target =
        new DrainTarget(
            host,
            clues,
            users.isEmpty() ? DataNodeSettings.ofStopped(clues, null) : users.get(0).settings());
    target.requireVolumes();
    return target;
  }

  /** Its settings, with every variable filled in and every folder absolute. */
  public Configuration settings() {
    Configuration filled = settings.site().configuration();
    filled.set(
        DataFolder.KEY,
        settings.volumes().stream()
            .map(volume -> "[" + volume.type() + "]" + volume.path())
            .collect(joining(",")));
    return filled;
  }

  /**
   * Other DataNodes' undrained journals, each with its fix, unless the operator has picked this
   * one. The text is users' own.
   */
  public List<String> undrainedElsewhere() throws IOException {
    return search(settings.volumes());
  }

  private void requireVolumes() throws IOException {
    List<Finding> wrong = new ArrayList<>();
    List<DataFolder> volumes = settings.volumes(wrong::add);
    wrong.removeIf(finding -> !finding.message().contains(DataFolder.UNKNOWN));
    if (wrong.isEmpty() && volumes.stream().anyMatch(DataFolder::isFormatted)) {
      return;
    }
    List<String> said = new ArrayList<>();
    if (clues.areEmpty()) {
      said.add(Clues.NO_SETTINGS + ".");
    } else if (wrong.isEmpty()) {
      said.add(
          "found no DataNode's volume in "
              + volumes.stream().map(DataFolder::path).toList()
              + ": give the DataNode's settings with --conf, and run this as root or as its user.");
    } else {
      wrong.forEach(finding -> said.add(finding.sentences()));
    }
    for (JavaProcess running : DaemonChecks.dataNodes(host)) {
      said.add(
          "The DataNode with pid %s runs with %s: a clean stop drains its journal."
              .formatted(running.pid(), running.lockedFolders()));
    }
    said.addAll(search(volumes));
    throw new IllegalArgumentException(String.join(" ", said));
  }

  private List<String> search(List<DataFolder> known) throws IOException {
    List<String> found = new ArrayList<>();
    if (!clues.pick(known)) {
      FoundVolumes.reportUndrained(host, known, finding -> found.add(finding.sentences()));
    }
    return found;
  }
}
