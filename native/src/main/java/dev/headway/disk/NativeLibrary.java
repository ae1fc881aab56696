package dev.headway.disk;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Loads the C library behind {@link OpenFile}, {@link IoPriority} and {@link RawReader}. */
public final class NativeLibrary {
  private static final String FILE_NAME = "libheadway.so";

  private static volatile boolean loaded;

  /** One way to get the jar's library into a file that can be mapped. */
  private interface Way {
    void load(byte[] library) throws IOException;
  }

  private NativeLibrary() {}

  /**
   * Loads the jar's library. Does nothing once it has succeeded; after a failure it may be called
   * again.
   *
   * @param folder where to unpack it for a moment. With null: the temporary folder; if that is
   *     noexec, the copy that packages put beside the jar; then the user's home, /var/tmp, /dev/shm
   */
  public static synchronized void load(@Nullable Path folder) throws IOException {
    if (!loaded) {
      if (folder != null) {
        unpackAndLoad(platform(), folder);
      } else {
        loadByFirst(platform(), usualWays());
      }
      loaded = true;
    }
  }

  /** The supervisor for this machine, a program that keeps processes in I/O class IDLE. */
  public static byte[] supervisor() throws IOException {
    return packed(platform(), "headway");
  }

  static void requireLoaded() throws IOException {
    if (!loaded) {
      throw new IOException("The native library is not loaded; call NativeLibrary.load first");
    }
  }

  static String platform() {
    String architecture = System.getProperty("os.arch");
    return System.getProperty("os.name").toLowerCase(Locale.ROOT)
        + "-"
        + ("amd64".equals(architecture) ? "x86_64" : architecture);
  }

  static void unpackAndLoad(String platform, Path folder) throws IOException {
    loadByFirst(platform, Collections.singletonList(library -> loadCopy(library, folder)));
  }

  // A copy of our own comes first: overwriting a mapped file in an upgrade would kill the daemon.
  private static List<Way> usualWays() {
    List<Way> ways = new ArrayList<>();
    ways.add(library -> loadCopy(library, Paths.get(System.getProperty("java.io.tmpdir"))));
    ways.add(NativeLibrary::loadBesideJar);
    for (String folder : Arrays.asList(System.getProperty("user.home"), "/var/tmp", "/dev/shm")) {
      ways.add(library -> loadCopy(library, Paths.get(folder)));
    }
    return ways;
  }

  private static void loadByFirst(String platform, List<Way> ways) throws IOException {
    byte[] library = packed(platform, FILE_NAME);
    StringJoiner failures = new StringJoiner("; ");
    Throwable firstCause = null;
    for (Way way : ways) {
      try {
        way.load(library);
        return;
      } catch (IOException e) {
        failures.add(e.getMessage());
        firstCause = firstCause == null ? e.getCause() : firstCause;
      }
    }
    throw new IOException(
        "Cannot load the native library, so set headway.native.folder to a folder that works: "
            + failures,
        firstCause);
  }

  private static byte[] packed(String platform, String name) throws IOException {
    try (InputStream in = NativeLibrary.class.getResourceAsStream(platform + "/" + name)) {
      if (in == null) {
        throw new IOException(
            "This jar has no native library for " + platform + "; build it on that platform");
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      byte[] buffer = new byte[1 << 16];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        bytes.write(buffer, 0, count);
      }
      return bytes.toByteArray();
    }
  }

  private static void loadBesideJar(byte[] library) throws IOException {
    String name = "libheadway-" + platform() + ".so";
    try {
      CodeSource source = NativeLibrary.class.getProtectionDomain().getCodeSource();
      if (source == null || source.getLocation() == null) {
        throw new IOException("the jar's place is unknown");
      }
      Path jar = Paths.get(source.getLocation().toURI());
      Path copy = jar.resolveSibling(name).toRealPath();
      // In a shared folder, another user's file could change between the check and the load.
      if (!Files.getOwner(copy).equals(Files.getOwner(jar))
          || Files.size(copy) != library.length
          || !Arrays.equals(Files.readAllBytes(copy), library)) {
        throw new IOException("it differs from the jar's, or has another owner");
      }
      System.load(copy.toString());
    } catch (IOException | URISyntaxException | RuntimeException | UnsatisfiedLinkError e) {
      throw new IOException("not from " + name + " beside the jar: " + e, e);
    }
  }

  private static void loadCopy(byte[] library, Path folder) throws IOException {
    try {
      // A new folder that only its owner can enter: nobody can swap the file before it is loaded.
      Path own = Files.createTempDirectory(folder, "headway-").toAbsolutePath();
      Path copy = own.resolve(FILE_NAME);
      try {
        try (OutputStream out = new FileOutputStream(copy.toFile())) {
          out.write(library);
        }
        System.load(copy.toString());
      } finally {
        // NFS keeps a mapped file under another name; that must not undo a load that worked.
        if (!(copy.toFile().delete() & own.toFile().delete())) {
          own.toFile().deleteOnExit();
        }
      }
    } catch (IOException | UnsatisfiedLinkError | SecurityException e) {
      throw new IOException(
          "not through "
              + folder
              + ", which must exist, be writable and not be mounted noexec: "
              + e,
          e);
    }
  }
}
