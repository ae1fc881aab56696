package dev.headway.disk;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Optional;

/** Finds block devices' folders in sysfs. A folder may be given as a link to it. */
public final class Sysfs {
  /** This machine's. */
  public static final Path ROOT = Paths.get("/sys");

  private static final int MAX_ATTRIBUTE_BYTES = 4096;

  private final Path root;

  public Sysfs(Path root) {
    this.root = root;
  }

  /** The disk or partition that holds a file. Empty on tmpfs or NFS, and also on btrfs. */
  public Optional<Path> deviceHolding(Path file) throws IOException {
    return device(number(file, "unix:dev"));
  }

  /** The device that a node such as {@code /dev/sda1} stands for. */
  Optional<Path> deviceOfNode(Path node) throws IOException {
    return device(number(node, "unix:rdev"));
  }

  /** The device of a major and minor number, such as {@code 8:1}. */
  Optional<Path> device(String number) {
    Path link = root.resolve("dev/block").resolve(number);
    if (Files.exists(link)) {
      return Optional.of(link);
    }
    // Podman and CRI-O mask the index by number, but not the one by name.
    return Arrays.stream(entries(root.resolve("class/block")))
        .map(File::toPath)
        .filter(device -> read(device.resolve("dev")).equals(Optional.of(number)))
        .findAny();
  }

  /** None if the folder is missing. */
  static File[] entries(Path folder) {
    File[] entries = folder.toFile().listFiles();
    return entries == null ? new File[0] : entries;
  }

  static Optional<String> read(Path attribute) {
    try (InputStream in = new FileInputStream(attribute.toFile())) {
      byte[] text = new byte[MAX_ATTRIBUTE_BYTES];
      return Optional.of(new String(text, 0, Math.max(0, in.read(text)), US_ASCII).trim());
    } catch (IOException unsupported) {
      return Optional.empty();
    }
  }

  /** Splits glibc's {@code dev_t}. */
  static String majorAndMinor(long device) {
    long major = (device >>> 8 & 0xfffL) | (device >>> 32 & 0xfffff000L);
    long minor = (device & 0xffL) | (device >>> 12 & 0xffffff00L);
    return major + ":" + minor;
  }

  private static String number(Path file, String attribute) throws IOException {
    try {
      return majorAndMinor((Long) Files.getAttribute(file, attribute));
    } catch (IOException | UnsupportedOperationException e) {
      throw new IOException("Cannot find the disk of " + file + ": " + e, e);
    }
  }
}
