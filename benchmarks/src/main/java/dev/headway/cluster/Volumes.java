package dev.headway.cluster;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The workers' hard-disk and SSD volumes. */
record Volumes(ClusterFolder folder, Shape shape) {
  static final String HDD = "hdd";
  static final String SSD = "ssd";

  /** Refuses to go on without data that HDFS knows of. */
  void checkKept() throws IOException {
    if (lost()) {
      throw new IOException(
          "a modelled drive ended without headway cluster down, and its data was in memory: start"
              + " afresh after headway cluster down --wipe");
    }
    for (Path subfolder : onUsersDisks().values()) {
      if (!Files.isDirectory(subfolder)) {
        throw new IOException(
            subfolder
                + " is missing: mount its disk, or start afresh after headway cluster down --wipe");
      }
    }
  }

  boolean lost() throws IOException {
    for (Drive drive : drives()) {
      if (drive.lost()) {
        return true;
      }
    }
    return false;
  }

  boolean anyDriveRuns() throws IOException {
    for (Drive drive : drives()) {
      if (drive.running()) {
        return true;
      }
    }
    return false;
  }

  /** Makes each volume appear in the cluster's folder. */
  void open() throws IOException {
    Files.createDirectories(folder.path().resolve("volumes"));
    for (Map.Entry<Path, Path> link : onUsersDisks().entrySet()) {
      Files.createDirectories(link.getValue());
      if (!Files.exists(link.getKey(), NOFOLLOW_LINKS)) {
        Files.createSymbolicLink(link.getKey(), link.getValue());
      }
    }
    for (Node worker : shape.ssds().isEmpty() ? shape.workerNodes() : List.<Node>of()) {
      Files.createDirectories(folder.volume(worker, SSD));
    }
    for (Drive drive : drives()) {
      drive.start();
    }
  }

  /** Ends the modelled drives. */
  void close(boolean keep) throws IOException {
    for (Drive drive : drives()) {
      if (keep) {
        drive.save();
      }
      drive.stop();
    }
  }

  /** Deletes the cluster's subfolders on the user's disks. */
  void wipe() throws IOException {
    for (Path subfolder : onUsersDisks().values()) {
      ClusterFolder.delete(subfolder);
    }
  }

  /** Where a volume really is. */
  Path location(Node worker, String kind) {
    Path link = folder.volume(worker, kind);
    return kind.equals(HDD) && shape.modelled()
        ? drive(worker).volume()
        : onUsersDisks().getOrDefault(link, link);
  }

  Drive drive(Node worker) {
    return new Drive(folder.volume(worker, HDD));
  }

  private List<Drive> drives() {
    return shape.modelled() ? shape.workerNodes().stream().map(this::drive).toList() : List.of();
  }

  /** The subfolders, by their links in the cluster's folder. */
  private Map<Path, Path> onUsersDisks() {
    Map<Path, Path> subfolders = new HashMap<>();
    Map.of(HDD, shape.hdds(), SSD, shape.ssds())
        .forEach(
            (kind, given) -> {
              for (int i = 0; i < shape.workers() && !given.isEmpty(); i++) {
                Path link = folder.volume(Node.worker(i + 1), kind);
                String name = shape.name() + "-" + link.getFileName();
                subfolders.put(link, Path.of(given.get(i % given.size()), name));
              }
            });
    return subfolders;
  }
}
