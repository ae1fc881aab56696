package dev.headway.yarn.cgroup;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds or makes a cgroup for a container that is to be limited, and sees to it that no limit is
 * left behind. A process that is moved into one of ours comes home, to the NodeManager's own.
 */
public final class Cgroups implements Closeable {
  private static final String CONTAINER = "container_\\w{1,80}";

  private final Hierarchy hierarchy;
  private final Path home;
  private final Path parent;
  private final List<String> devices;
  private final UndoList undo;
  private final Map<String, Cgroup> groups = new HashMap<>();
  private boolean madeParent;

  /**
   * Undoes what an earlier process has left.
   *
   * @param parent the cgroup under which new ones are made
   * @param undoFile in a folder that only this daemon's user can write to
   */
  public Cgroups(Hierarchy hierarchy, String parent, List<String> devices, Path undoFile)
      throws IOException {
    this.hierarchy = hierarchy;
    this.home = hierarchy.folderOf("self");
    this.parent = hierarchy.folder(parent);
    this.devices = new ArrayList<>(devices);
    this.undo = new UndoList(undoFile);
    undo.replay(hierarchy);
    removeEmpty();
  }

  /**
   * A cgroup with the container's processes but none of its JVMs: the one that is named after it,
   * or else a new one. Call it at each step, since processes come and go.
   *
   * @return empty if the container has ended, has a JVM in YARN's cgroup, or is in somebody else's
   * @throws IOException if it cannot have one, and is as it was before
   */
  public Optional<Cgroup> hold(String container, Family family, boolean mayMove)
      throws IOException {
    if (!container.matches(CONTAINER)) {
      throw new IllegalArgumentException("a container has an id of YARN's");
    }
    try {
      Optional<Path> folder = placeOf(container, family, mayMove);
      if (!folder.isPresent()) {
        release(container);
        return Optional.empty();
      }
      Cgroup group = groups.get(container);
      if (group == null) {
        group = open(container, folder.get());
      }
      if (isOurs(group.folder())) {
        hierarchy.move(family.others, home, group.folder());
        hierarchy.move(family.jvms, group.folder(), home);
      }
      return Optional.of(group);
    } catch (IOException e) {
      release(container);
      if (Hierarchy.isRunning(family.leader)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Lifts a container's limits. If its cgroup is ours, it leaves that, which is removed. */
  public void release(String container) throws IOException {
    Cgroup group = groups.get(container);
    if (group != null) {
      lift(group);
      // A user who was given only our cgroup cannot move it out. It then stays, with no limit.
      if (isOurs(group.folder()) && Files.isWritable(home.resolve(Hierarchy.PROCESSES))) {
        hierarchy.moveAll(group.folder(), home);
      }
      groups.remove(container);
      keepUndoList();
    }
    removeEmpty();
  }

  /** Removes cgroups whose last process has gone, and starts the watchdog if it was killed. */
  public void tidy() throws IOException {
    removeEmpty();
    if (!groups.isEmpty()) {
      undo.watch();
    }
  }

  /** Lifts all limits, and brings every process home. */
  @Override
  public void close() throws IOException {
    undo.replay(hierarchy);
    undo.discard();
    groups.clear();
    removeEmpty();
  }

  private Optional<Path> placeOf(String container, Family family, boolean mayMove)
      throws IOException {
    Path present = hierarchy.folderOf(family.leader);
    if (present.equals(home) || isOurs(present)) {
      if (!mayMove && family.jvms.isEmpty()) {
        throw new IOException("it runs as another user, and YARN has made no cgroup for it");
      }
      return mayMove ? Optional.of(parent.resolve(container)) : Optional.empty();
    }
    for (Path folder = present; folder != null; folder = folder.getParent()) {
      if (folder.endsWith(container) && family.jvms.isEmpty()) {
        // A limit of v2 covers all below it. One of v1 has to be where the process is.
        return Optional.of(hierarchy.version() == Version.V1 ? present : folder);
      }
    }
    return Optional.empty();
  }

  private Cgroup open(String container, Path folder) throws IOException {
    if (isOurs(folder)) {
      hierarchy.checkKeepsLimits(home, parent);
      madeParent |= !Files.exists(parent);
      try {
        Files.createDirectories(folder);
      } catch (IOException e) {
        throw new IOException("cannot make a cgroup in " + parent + ": " + e, e);
      }
    }
    hierarchy.passControllersTo(folder);
    Cgroup group = new Cgroup(hierarchy.version(), folder);
    // This tries the permission, and under v1 it also starts the kernel's counting.
    lift(group);
    groups.put(container, group);
    keepUndoList();
    return group;
  }

  private boolean isOurs(Path folder) {
    return parent.equals(folder.getParent());
  }

  private void lift(Cgroup group) throws IOException {
    for (String device : devices) {
      for (Direction direction : Direction.values()) {
        group.limit(device, direction, Version.UNLIMITED);
      }
    }
  }

  private void keepUndoList() throws IOException {
    Version version = hierarchy.version();
    List<String> lines = new ArrayList<>();
    for (Cgroup group : groups.values()) {
      for (String device : devices) {
        for (Direction direction : Direction.values()) {
          Path file = group.folder().resolve(version.limitFile(direction));
          lines.add(UndoList.write(file, version.limitText(device, direction, Version.UNLIMITED)));
        }
      }
      if (isOurs(group.folder())) {
        lines.add(UndoList.move(group.folder(), home));
      }
    }
    if (lines.isEmpty()) {
      undo.discard();
    } else {
      undo.keep(lines);
    }
  }

  /** The kernel refuses to remove a cgroup that has a process, which a later call then gets. */
  private void removeEmpty() {
    File[] ours = parent.toFile().listFiles(file -> file.getName().matches(CONTAINER));
    for (File folder : ours == null ? new File[0] : ours) {
      if (!groups.containsKey(folder.getName())) {
        folder.delete();
      }
    }
    if (madeParent && parent.toFile().delete()) {
      madeParent = false;
    }
  }
}
