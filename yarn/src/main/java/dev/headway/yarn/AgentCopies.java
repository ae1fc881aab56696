package dev.headway.yarn;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.jar.JarInputStream;
import java.util.jar.Manifest;

/** Copies of the agent's jar for containers. */
final class AgentCopies {
  private final CachedCopies copies;

  AgentCopies(Path source) throws IOException {
    byte[] jar = Files.readAllBytes(source);
    copies = new CachedCopies(jar, "headway-agent-", ".jar", "r--r--r--");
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

  /** The copy in one of the NodeManager's local folders. */
  Path in(Path localFolder) throws IOException {
    return copies.in(localFolder);
  }
}
