package dev.headway.doctor;

import dev.headway.disk.Mount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The files as another process sees them, from its working folder, and within its container.
 *
 * @param process its folder in {@code /proc}
 */
record ProcessFiles(Path process) {
  private static final Path TOP = Path.of("/");
  private static final int MOST_LINKS = 40;

  /** Its own name for its working folder. */
  Optional<Path> workingFolder() {
    return target(process.resolve("cwd"));
  }

  /** Its own name for what one of its links in {@code /proc} points to. */
  Optional<Path> target(Path link) {
    Path root = readLink(process.resolve("root")).orElse(TOP);
    return readLink(link).map(to -> to.startsWith(root) ? TOP.resolve(root.relativize(to)) : to);
  }

  /** Whether it has other mounts or another root than this process. */
  boolean isConfined() {
    Optional<Path> mounts = readLink(process.resolve("ns/mnt"));
    return !readLink(process.resolve("root")).orElse(TOP).equals(TOP)
        || (mounts.isPresent() && !mounts.equals(readLink(process.resolveSibling("self/ns/mnt"))));
  }

  /** Where this process finds what that one calls {@code path}. */
  Path locate(Path path) {
    Path absolute = workingFolder().orElse(process.resolve("cwd")).resolve(path);
    if (!isConfined()) {
      return absolute;
    }
    Path real = withoutLinks(absolute);
    Path throughProc = inRoot(real);
    // Java resolves a path's links to find its filesystem, which would lead out of the container.
    return isSameFile(absolute, throughProc)
        ? absolute
        : onOurMounts(real, throughProc).orElse(throughProc);
  }

  /** False also if either is missing. */
  static boolean isSameFile(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException missing) {
      return false;
    }
  }

  /** The kernel would take an absolute link in a container to start at our root. */
  private Path withoutLinks(Path absolute) {
    Path path = absolute;
    int followed = 0;
    for (int names = 1; names <= path.getNameCount() && followed < MOST_LINKS; names++) {
      Path head = TOP.resolve(path.subpath(0, names)).normalize();
      Optional<Path> link = head.equals(TOP) ? Optional.empty() : readLink(inRoot(head));
      if (link.isPresent()) {
        Path replaced = head.resolveSibling(link.get());
        int all = path.getNameCount();
        path = names < all ? replaced.resolve(path.subpath(names, all)) : replaced;
        names = 0;
        followed++;
      }
    }
    return path.normalize();
  }

  private Optional<Path> onOurMounts(Path real, Path throughProc) {
    try {
      Optional<Mount> theirs = Mount.holding(real, process.resolve("mountinfo"));
      if (theirs.isEmpty()) {
        return Optional.empty();
      }
      Mount holder = theirs.get();
      Path inFilesystem = Path.of(holder.root).resolve(Path.of(holder.point).relativize(real));
      return Mount.all(process.resolveSibling("self/mountinfo")).stream()
          .filter(ours -> ours.device.equals(holder.device) && inFilesystem.startsWith(ours.root))
          .map(ours -> Path.of(ours.point).resolve(Path.of(ours.root).relativize(inFilesystem)))
          .filter(candidate -> isSameFile(candidate, throughProc))
          .findFirst();
    } catch (IOException ended) {
      return Optional.empty();
    }
  }

  private Path inRoot(Path absolute) {
    return process.resolve("root").resolve(TOP.relativize(absolute));
  }

  private static Optional<Path> readLink(Path link) {
    try {
      return Optional.of(Files.readSymbolicLink(link));
    } catch (IOException noLinkOrHidden) {
      return Optional.empty();
    }
  }
}
