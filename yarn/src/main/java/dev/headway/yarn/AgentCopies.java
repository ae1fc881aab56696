package dev.headway.yarn;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarInputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.localizer.ContainerLocalizer;

/**
 * Copies of the agent's jar for containers, which outlast an upgrade or a removal of the package.
 *
 * <p>They lie in YARN's public cache. Every user can read it, the Docker and runC runtimes mount it
 * at the same path, and a NodeManager empties it at a start that recovers no containers. A copy is
 * named for its content, so a running container's never changes.
 */
final class AgentCopies {
  /** One word to the shell, and to the JVM, which ends an agent's path at "=". */
  private static final Pattern PLAIN_PATH = Pattern.compile("[\\w/.+@-]+");

  private final byte[] jar;
  private final String name;

  /** A copy from before this start may have been torn by a power cut. */
  private final Set<Path> written = ConcurrentHashMap.newKeySet();

  AgentCopies(Path source) throws IOException {
    jar = Files.readAllBytes(source);
    name = "headway-agent-" + UUID.nameUUIDFromBytes(jar) + ".jar";
    try (JarInputStream in = new JarInputStream(new ByteArrayInputStream(jar))) {
      Manifest manifest = in.getManifest();
      if (manifest == null || manifest.getMainAttributes().getValue("Premain-Class") == null) {
        throw new IOException(source + " is not the agent's jar: take it off the class path");
      }
    }
  }

  /** Reads the jar now, while it is still the one that this JVM runs. */
  static AgentCopies ofRunningJar() throws IOException {
    try {
      return new AgentCopies(
          Paths.get(AgentCopies.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
  }

  /** The copy in one of the NodeManager's local folders. Threads that race write the same bytes. */
  Path in(Path localFolder) throws IOException {
    Path cache = localFolder.toAbsolutePath().resolve(ContainerLocalizer.FILECACHE);
    Path copy = cache.resolve(name);
    if (!PLAIN_PATH.matcher(copy.toString()).matches()) {
      throw new IOException("the path " + localFolder + " may have only letters, digits and _.+@-");
    }
    if (!written.contains(copy) || copy.toFile().length() != jar.length) {
      Path draft = Files.createTempFile(cache, name, ".tmp");
      try {
        Files.write(draft, jar);
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("r--r--r--"));
        Files.move(draft, copy, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      written.add(copy);
    }
    return copy;
  }
}
