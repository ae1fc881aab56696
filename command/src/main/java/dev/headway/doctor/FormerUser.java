package dev.headway.doctor;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A user as whom a stopped DataNode has run: with that name in {@code ${user.name}} or {@code
 * ${user.home}}, its settings name volumes that this user owns.
 */
record FormerUser(String name, DataNodeSettings settings) {
  private static final int MOST_ENTRIES = 10_000;
  private static final int FIRST_PERSONAL_UID = 1000;
  private static final int WRITABLE_BY_OTHERS = 0b010_010;

  /** All that fit. There are none if the folders do not depend on the user. */
  static List<FormerUser> all(Clues clues) {
    Set<String> candidates = new TreeSet<>();
    for (String entry : DataNodeSettings.ofStopped(clues, null).site().list(DataFolder.KEY, "")) {
      if (entry.contains("${" + Account.NAME + "}") || entry.contains("${" + Account.HOME + "}")) {
        candidates.addAll(List.of("hdfs", "hadoop", System.getProperty(Account.NAME)));
        candidates.addAll(ownersBeside(entry));
      }
    }
    List<FormerUser> users = new ArrayList<>();
    for (String name : candidates) {
      FormerUser user = new FormerUser(name, DataNodeSettings.ofStopped(clues, name));
      if (!user.ownVolumes().isEmpty()) {
        users.add(user);
      }
    }
    return users;
  }

  /** The settings of the one user who fits, or else with the user left open. */
  static DataNodeSettings settingsFor(Clues clues) {
    List<FormerUser> users = all(clues);
    return users.size() == 1 ? users.get(0).settings : DataNodeSettings.ofStopped(clues, null);
  }

  /**
   * Whether this process may write to the volumes on this evidence alone. Anyone can make a folder
   * in /tmp or at home whose journal names other users' files, so it takes a system account, in a
   * place that root has given it.
   */
  boolean isTrusted() throws IOException {
    if (name.equals(System.getProperty(Account.NAME))) {
      return true;
    }
    for (Path volume : ownVolumes()) {
      int user = (Integer) Files.getAttribute(volume.resolve("current"), "unix:uid");
      if (Integer.compareUnsigned(user, FIRST_PERSONAL_UID) >= 0) {
        return false;
      }
      for (Path path = volume; path.getParent() != null; path = path.getParent()) {
        int owner = (Integer) Files.getAttribute(path, "unix:uid", NOFOLLOW_LINKS);
        int modeAbove = (Integer) Files.getAttribute(path.getParent(), "unix:mode");
        if (owner != 0 && (owner != user || (modeAbove & WRITABLE_BY_OTHERS) != 0)) {
          return false;
        }
      }
    }
    return true;
  }

  /** The volumes that speak for this user. */
  List<Path> ownVolumes() {
    return settings.volumes().stream()
        .filter(DataFolder::isFormatted)
        .map(DataFolder::here)
        .filter(volume -> Account.owning(volume.resolve("current")).equals(Optional.of(name)))
        .toList();
  }

  /** The owners of what is in the last folder of an entry that has no variable. */
  private static List<String> ownersBeside(String entry) {
    String fixed = entry.substring(0, entry.indexOf("${"));
    int start = fixed.indexOf('/');
    if (start < 0) {
      return List.of();
    }
    try (Stream<Path> files =
        Files.list(Path.of(fixed.substring(start, fixed.lastIndexOf('/') + 1)))) {
      return files.limit(MOST_ENTRIES).flatMap(file -> Account.owning(file).stream()).toList();
    } catch (IOException missingOrHidden) {
      return List.of();
    }
  }
}
