package dev.headway.agent;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.headway.client.internal.Notices;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The files of the {@link WeavingCache}. They become code, so the folder has to be this user's
 * alone. It is only a cache: where it cannot be had, a JVM takes longer to start and says nothing.
 */
final class CacheFolder {
  static final int MOST_FILES = 200;

  private static final String SUFFIX = ".woven";
  private static final int WRITABLE_BY_OTHERS = 0022;

  private final Path folder;
  private final String maker;

  private CacheFolder(Path folder, String maker) {
    this.folder = folder;
    this.maker = maker;
  }

  /** The folder that the variables name, or in a YARN container one among its user's files. */
  static @Nullable CacheFolder forThisJvm(Map<String, String> variables) {
    String users = variables.getOrDefault("LOCAL_USER_DIRS", "").split(",", 2)[0];
    String name =
        variables.getOrDefault("HEADWAY_AGENT_CACHE", users.isEmpty() ? "" : users + "/headway");
    if (name.isEmpty()) {
      return null;
    }
    try (InputStream jar = new FileInputStream(ownJar())) {
      String runtime = System.getProperty("java.vendor") + System.getProperty("java.vm.version");
      return open(Paths.get(name), runtime + " " + Bytes.fingerprintOfRest(jar));
    } catch (IOException | URISyntaxException | RuntimeException e) {
      return null;
    }
  }

  /** Makes the folder if need be. An entry is seen only by JVMs with the same {@code maker}. */
  static @Nullable CacheFolder open(Path name, String maker) throws IOException {
    Path folder = name.toAbsolutePath();
    Object user = Files.getAttribute(Paths.get("/proc/self"), "unix:uid");
    Path nearest = folder;
    while (!Files.exists(nearest)) {
      nearest = Objects.requireNonNull(nearest.getParent());
    }
    // Under sudo the home may be somebody else's, who should find no folder of root's in it.
    if (!user.equals(Files.getAttribute(nearest, "unix:uid"))) {
      return null;
    }
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Map<String, Object> found = Files.readAttributes(folder, "unix:uid,mode", NOFOLLOW_LINKS);
    if (!user.equals(found.get("uid"))
        || ((Integer) found.getOrDefault("mode", -1) & WRITABLE_BY_OTHERS) != 0) {
      Notices.once("the agent starts without its cache: " + folder + " must be a private folder");
      return null;
    }
    return new CacheFolder(folder, maker);
  }

  /** What was written under the key, or null if that is missing or damaged. */
  byte @Nullable [] read(String key) {
    try (DataInputStream in = new DataInputStream(new FileInputStream(fileOf(key).toFile()))) {
      if (!in.readUTF().equals(maker + key)) {
        return null;
      }
      long fingerprint = in.readLong();
      byte[] content = Bytes.rest(in);
      return Bytes.fingerprint(content) == fingerprint ? content : null;
    } catch (IOException e) {
      return null;
    }
  }

  /** Replaces what the key holds in one step, if it can. */
  void write(String key, byte[] content) {
    try {
      emptyIfFull();
      Path draft = Files.createTempFile(folder, "draft", SUFFIX);
      try (DataOutputStream out = new DataOutputStream(new FileOutputStream(draft.toFile()))) {
        out.writeUTF(maker + key);
        out.writeLong(Bytes.fingerprint(content));
        out.write(content);
      }
      Files.move(draft, fileOf(key), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      // The next JVM does the work too, and a draft goes when the folder is emptied.
    }
  }

  /** Entries of earlier releases are never read again. */
  private void emptyIfFull() throws IOException {
    File[] entries = folder.toFile().listFiles((parent, name) -> name.endsWith(SUFFIX));
    if (entries != null && entries.length >= MOST_FILES) {
      for (File entry : entries) {
        Files.deleteIfExists(entry.toPath());
      }
    }
  }

  private Path fileOf(String key) {
    return folder.resolve(Integer.toHexString((maker + key).hashCode()) + SUFFIX);
  }

  private static File ownJar() throws URISyntaxException {
    return new File(Agent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
