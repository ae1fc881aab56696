package dev.headway.yarn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.localizer.ContainerLocalizer;

/**
 * Copies of a file for containers, which outlast an upgrade or a removal of the package.
 *
 * <p>They lie in YARN's public cache. Every user can read it, the Docker and runC runtimes mount it
 * at the same path, and a NodeManager empties it at a start that recovers no containers. A copy is
 * named for its content, so a running container's never changes.
 */
final class CachedCopies {
  /** One word to the shell, and to the JVM, which ends an agent's path at "=". */
  private static final Pattern PLAIN_PATH = Pattern.compile("[\\w/.+@-]+");

  private final byte[] content;
  private final String name;
  private final String permissions;

  /** A copy from before this start may have been torn by a power cut. */
  private final Set<Path> written = ConcurrentHashMap.newKeySet();

  /** The content's digest goes between the two parts of the name. */
  CachedCopies(byte[] content, String prefix, String suffix, String permissions) {
    this.content = content.clone();
    this.name = prefix + UUID.nameUUIDFromBytes(content) + suffix;
    this.permissions = permissions;
  }

  static Path cacheIn(Path localFolder) {
    return localFolder.toAbsolutePath().resolve(ContainerLocalizer.FILECACHE);
  }

  /** The local folder that a container works in, so that it depends on no further disk. */
  static Path folderOf(Map<String, String> variables, List<String> healthy) throws IOException {
    for (String folder : healthy) {
      if (variables.getOrDefault("PWD", "").startsWith(folder + "/")) {
        return Paths.get(folder);
      }
    }
    if (healthy.isEmpty()) {
      throw new IOException("no folder of " + YarnConfiguration.NM_LOCAL_DIRS + " is healthy");
    }
    return Paths.get(healthy.get(0));
  }

  /** The copy in one of the NodeManager's local folders. Threads that race write the same bytes. */
  Path in(Path localFolder) throws IOException {
    Path cache = cacheIn(localFolder);
    Path copy = cache.resolve(name);
    if (!PLAIN_PATH.matcher(copy.toString()).matches()) {
      throw new IOException("the path " + localFolder + " may have only letters, digits and _.+@-");
    }
    if (!written.contains(copy) || copy.toFile().length() != content.length) {
      Path draft = Files.createTempFile(cache, name, ".tmp");
      try {
        Files.write(draft, content);
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(permissions));
        Files.move(draft, copy, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      written.add(copy);
    }
    return copy;
  }
}
