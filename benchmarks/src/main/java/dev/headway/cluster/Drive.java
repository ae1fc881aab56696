package dev.headway.cluster;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.headway.bench.ModelledDrive;
import dev.headway.bench.host.Program;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A worker's modelled drive. Its contents are in memory, so they are copied to the cluster's folder
 * while the cluster is down.
 *
 * @param link to the volume on the drive; it exists exactly while the drive has the only good copy
 */
record Drive(Path link) {
  Path rawDevice() {
    return beside("drive").resolve("raw/disk");
  }

  Path volume() {
    return beside("drive").resolve("mnt/volume");
  }

  boolean running() throws IOException {
    return process().running();
  }

  /** Whether the drive ended before its contents were saved. */
  boolean lost() throws IOException {
    return Files.exists(link, NOFOLLOW_LINKS) && !running();
  }

  /** Starts the drive, with what was saved from it. */
  void start() throws IOException {
    removeMountPoints();
    ModelledDrive.launch(
        beside("drive"),
        List.of(),
        beside("drive.log"),
        (command, log) -> {
          process().start(command, log);
          return this::running;
        },
        "To use disks of your own instead, give --hdd DIR for each worker.");
    if (Files.exists(beside("saved"))) {
      copy(beside("saved"), volume());
    } else {
      Files.createDirectory(volume());
    }
    Files.createSymbolicLink(link, volume());
    ClusterFolder.delete(beside("saved"));
  }

  /** Saves the contents. If that fails, the drive still has them. */
  void save() throws IOException {
    if (!Files.exists(link, NOFOLLOW_LINKS) || !running()) {
      return;
    }
    ClusterFolder.delete(beside("saved"));
    try {
      copy(volume(), beside("saved"));
    } catch (IOException e) {
      ClusterFolder.delete(beside("saved"));
      throw new IOException(
          "cannot save a modelled drive's data (%s): make room in %s, and run down again"
              .formatted(e.getMessage(), link.getParent()),
          e);
    }
    Files.delete(link);
  }

  void stop() throws IOException {
    Detached.stop(List.of(process()));
    removeMountPoints();
  }

  // The script removes them itself, unless it was killed.
  private void removeMountPoints() throws IOException {
    for (String name : List.of("mnt", "raw")) {
      Path point = beside("drive").resolve(name);
      try {
        Files.deleteIfExists(point);
      } catch (FileSystemException e) {
        throw new IOException(
            "a killed drive has left %s mounted: unmount it, and detach any loop device on %s"
                .formatted(point, rawDevice()),
            e);
      }
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    Program.run("cp", "--archive", "--no-target-directory", from.toString(), to.toString());
    Program.run("sync", "--file-system", to.toString());
  }

  private Detached process() {
    return new Detached(beside("drive.pid"));
  }

  private Path beside(String suffix) {
    return link.resolveSibling(link.getFileName() + "." + suffix);
  }
}
