package dev.headway.yarn.cgroup;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds or makes a cgroup for each container, and sees to it that no limit is left behind. */
public final class Cgroups implements Closeable {
  private static final String CONTAINER = "container_\\w{1,80}";

  /** A family that is still growing after so many rounds of moving inherits the new cgroup. */
  private static final int MOST_ROUNDS = 5;

  private final Hierarchy hierarchy;
  private final Path parent;
  private final List<String> devices;
  private final UndoList undo;
  private final Map<String, Cgroup> groups = new HashMap<>();
  private boolean madeParent;

  /**
   * Lifts the limits that an earlier process has left.
   *
   * @param parent the cgroup under which new ones are made
   * @param undoFile in a folder that only this daemon's user can write to
   */
  public Cgroups(Hierarchy hierarchy, String parent, List<String> devices, Path undoFile)
      throws IOException {
    this.hierarchy = hierarchy;
    this.parent = hierarchy.folder(parent);
    this.devices = new ArrayList<>(devices);
    this.undo = new UndoList(undoFile);
    undo.replay(hierarchy);
    removeEmpty();
  }

  /**
   * The cgroup that is named after the container, or else a new one with its processes.
   *
   * @return empty if the process has ended, or somebody else has put it in a cgroup
   */
  public Optional<Cgroup> adopt(String container, String pid) throws IOException {
    if (!container.matches(CONTAINER) || !pid.matches("[1-9]\\d{0,8}") || pid.equals("1")) {
      throw new IllegalArgumentException("a container has an id of YARN's and a process");
    }
    try {
      Path present = hierarchy.folderOf(pid);
      Optional<Path> named = namedAfter(container, present);
      if (!named.isPresent() && !present.equals(hierarchy.folderOf("self"))) {
        return Optional.empty();
      }
      Cgroup group =
          new Cgroup(hierarchy.version(), named.isPresent() ? named.get() : make(container));
      hierarchy.passControllersTo(group.folder());
      for (String device : devices) {
        // This tries the permission, and under v1 it also starts the kernel's counting.
        group.limit(device, Version.UNLIMITED);
      }
      if (!named.isPresent()) {
        moveFamily(pid, group.folder());
      }
      groups.put(container, group);
      keepUndoList();
      return Optional.of(group);
    } catch (IOException e) {
      groups.remove(container);
      removeEmpty();
      if (isRunning(pid)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Lifts a container's limits, and removes its cgroup if that is ours. */
  public void release(String container) throws IOException {
    Cgroup group = groups.get(container);
    if (group != null) {
      for (String device : devices) {
        group.limit(device, Version.UNLIMITED);
      }
      groups.remove(container);
      keepUndoList();
    }
  }

  /** Removes cgroups whose last process has gone, and starts the watchdog if it was killed. */
  public void tidy() throws IOException {
    removeEmpty();
    if (!groups.isEmpty()) {
      undo.watch();
    }
  }

  /** Lifts all limits. A container that is still running keeps its cgroup, for the next start. */
  @Override
  public void close() throws IOException {
    undo.replay(hierarchy);
    undo.discard();
    groups.clear();
    removeEmpty();
    if (madeParent && parent.toFile().delete()) {
      madeParent = false;
    }
  }

  /** A limit of v2 covers all below it. One of v1 does not, and has to be where the process is. */
  private Optional<Path> namedAfter(String container, Path present) {
    for (Path folder = present; folder != null; folder = folder.getParent()) {
      if (folder.endsWith(container)) {
        return Optional.of(hierarchy.version() == Version.V1 ? present : folder);
      }
    }
    return Optional.empty();
  }

  private Path make(String container) throws IOException {
    madeParent |= !Files.exists(parent);
    try {
      return Files.createDirectories(parent.resolve(container));
    } catch (IOException e) {
      throw new IOException("cannot make a cgroup in " + parent + ": " + e, e);
    }
  }

  private void moveFamily(String leader, Path folder) throws IOException {
    Set<String> moved = new HashSet<>();
    for (int round = 0, known = -1; round < MOST_ROUNDS && known < moved.size(); round++) {
      known = moved.size();
      for (String pid : Family.of(leader)) {
        try {
          if (moved.add(pid)) {
            Hierarchy.write(folder.resolve("cgroup.procs"), pid);
          }
        } catch (IOException e) {
          if (isRunning(pid)) {
            throw e;
          }
        }
      }
    }
  }

  private void keepUndoList() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Cgroup group : groups.values()) {
      for (String device : devices) {
        hierarchy
            .version()
            .limit(device, Version.UNLIMITED)
            .forEach((file, text) -> lines.add(UndoList.line(group.folder().resolve(file), text)));
      }
    }
    undo.keep(lines);
  }

  /** The kernel refuses to remove a cgroup that has a process, which a later call then gets. */
  private void removeEmpty() {
    File[] ours = parent.toFile().listFiles(file -> file.getName().matches(CONTAINER));
    for (File folder : ours == null ? new File[0] : ours) {
      if (!groups.containsKey(folder.getName())) {
        folder.delete();
      }
    }
  }

  private static boolean isRunning(String pid) {
    return Files.exists(Paths.get("/proc", pid));
  }
}
