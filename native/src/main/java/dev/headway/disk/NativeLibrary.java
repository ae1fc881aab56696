package dev.headway.disk;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Loads the C library behind {@link OpenFile}, {@link IoPriority} and {@link RawReader}. */
public final class NativeLibrary {
  private static final String FILE_NAME = "libheadway.so";

  private static volatile boolean loaded;

  private NativeLibrary() {}

  /**
   * Unpacks the library from the jar, loads it, and removes the copy. Does nothing once it has
   * succeeded; after a failure it may be called again.
   *
   * @param folder an existing folder that is not mounted noexec; null for {@code java.io.tmpdir}
   */
  public static synchronized void load(@Nullable Path folder) throws IOException {
    if (!loaded) {
      unpackAndLoad(
          platform(), folder != null ? folder : Paths.get(System.getProperty("java.io.tmpdir")));
      loaded = true;
    }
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
    try (InputStream packed = NativeLibrary.class.getResourceAsStream(platform + "/" + FILE_NAME)) {
      if (packed == null) {
        throw new IOException(
            "This jar has no native library for " + platform + "; build it on that platform");
      }
      try {
        loadCopy(packed, folder);
      } catch (IOException | UnsatisfiedLinkError | SecurityException e) {
        throw new IOException(
            "Cannot load the native library through "
                + folder
                + ", which must exist, be writable and not be mounted noexec: "
                + e,
            e);
      }
    }
  }

  private static void loadCopy(InputStream packed, Path folder) throws IOException {
    // A new folder that only its owner can enter: nobody can swap the file before it is loaded.
    Path own = Files.createTempDirectory(folder, "headway-").toAbsolutePath();
    Path copy = own.resolve(FILE_NAME);
    try {
      try (OutputStream out = new FileOutputStream(copy.toFile())) {
        byte[] buffer = new byte[1 << 16];
        for (int count = packed.read(buffer); count >= 0; count = packed.read(buffer)) {
          out.write(buffer, 0, count);
        }
      }
      System.load(copy.toString());
    } finally {
      // NFS keeps a mapped file under another name; that must not undo a load that worked.
      if (!(copy.toFile().delete() & own.toFile().delete())) {
        own.toFile().deleteOnExit();
      }
    }
  }
}
