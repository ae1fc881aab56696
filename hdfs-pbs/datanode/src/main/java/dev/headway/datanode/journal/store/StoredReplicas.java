package dev.headway.datanode.journal.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds replicas by their {@code .meta} files, in a volume or a folder that is laid out as one. */
final class StoredReplicas {
  /** By then a clean-up, or the kernel by itself, has written a closed block out. */
  private static final Duration SETTLED = Duration.ofMinutes(2);

  private static final Pattern META = Pattern.compile("blk_(-?\\d+)_(\\d+)\\.meta");

  private StoredReplicas() {}

  static List<ReplicaId> all(Path volume) throws IOException {
    return writtenSince(volume, Long.MIN_VALUE);
  }

  /**
   * What may depend on a log, on a volume that has no list: the open replicas, and those that were
   * written shortly before the volume last changed.
   */
  static List<ReplicaId> writtenLast(Path volume) throws IOException {
    long lastMillis = 0;
    for (Path pool : Folders.list(volume.resolve("current"))) {
      List<Path> changing = finalizedFolders(pool);
      changing.addAll(Folders.list(pool.resolve("current/rbw")));
      for (Path path : changing) {
        lastMillis = Math.max(lastMillis, millisOf(path));
      }
    }
    return writtenSince(volume, lastMillis - SETTLED.toMillis());
  }

  private static List<ReplicaId> writtenSince(Path volume, long millis) throws IOException {
    List<ReplicaId> replicas = new ArrayList<>();
    for (Path pool : Folders.list(volume.resolve("current"))) {
      if (Files.isDirectory(pool)) {
        collect(pool, pool.resolve("current/rbw"), Long.MIN_VALUE, replicas);
      }
      for (Path folder : finalizedFolders(pool)) {
        if (millisOf(folder) >= millis) {
          collect(pool, folder, millis, replicas);
        }
      }
    }
    return replicas;
  }

  private static void collect(Path pool, Path folder, long sinceMillis, List<ReplicaId> into)
      throws IOException {
    for (Path file : Folders.list(folder)) {
      Matcher name = META.matcher(String.valueOf(file.getFileName()));
      if (name.matches() && millisOf(file) >= sinceMillis) {
        ReplicaId.parse(String.valueOf(pool.getFileName()), name.group(1), name.group(2))
            .ifPresent(into::add);
      }
    }
  }

  private static List<Path> finalizedFolders(Path pool) throws IOException {
    List<Path> folders = new ArrayList<>();
    for (Path upper : Folders.list(pool.resolve("current/finalized"))) {
      folders.addAll(Folders.list(upper));
    }
    return folders;
  }

  private static long millisOf(Path path) throws IOException {
    return Files.getLastModifiedTime(path).toMillis();
  }
}
