package dev.headway.profile;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headway.client.internal.Values;
import dev.headway.core.journal.WriteCycle;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** What {@code headway calibrate} measured of a disk, and the file on that disk which keeps it. */
public final class DiskProfile {
  /** Hadoop minds only {@code current} and the like in a volume's folder, and ignores this. */
  public static final String FILE_NAME = "headway-profile.properties";

  private static final int FORMAT = 1;
  private static final int MOST_FILE_BYTES = 16 << 10;

  // Wide enough for anything from an old laptop's disk to a striped array.
  private static final long LEAST_BYTES_PER_SECOND = 10_000_000L;
  private static final long MOST_BYTES_PER_SECOND = 3_000_000_000L;
  private static final long LEAST_POSITIONING_NANOS = 1_000_000L;
  private static final long MOST_POSITIONING_NANOS = 100_000_000L;

  /** Whether the drive served priority commands sooner than others. */
  public enum PriorityEffect {
    HELPS,
    NONE,
    UNTESTED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public final long sequentialBytesPerSecond;

  /** The mean time of a seek and the rotation after it. */
  public final long positioningNanos;

  public final PriorityEffect priorityEffect;
  public final Instant measured;

  /** Null if none was found. */
  public final @Nullable WriteCycle writeCycle;

  /** Throws IllegalArgumentException, with the reason, for figures that no hard disk gives. */
  public DiskProfile(
      long sequentialBytesPerSecond,
      long positioningNanos,
      PriorityEffect priorityEffect,
      Instant measured) {
    this(sequentialBytesPerSecond, positioningNanos, priorityEffect, measured, null);
  }

  private DiskProfile(
      long sequentialBytesPerSecond,
      long positioningNanos,
      PriorityEffect priorityEffect,
      Instant measured,
      @Nullable WriteCycle writeCycle) {
    if (positioningNanos < LEAST_POSITIONING_NANOS || positioningNanos > MOST_POSITIONING_NANOS) {
      throw implausible("a positioning time of %.2f ms", positioningNanos, "1 to 100 ms");
    }
    if (sequentialBytesPerSecond < LEAST_BYTES_PER_SECOND
        || sequentialBytesPerSecond > MOST_BYTES_PER_SECOND) {
      throw implausible("a speed of %.1f MB/s", sequentialBytesPerSecond, "10 to 3000 MB/s");
    }
    this.sequentialBytesPerSecond = sequentialBytesPerSecond;
    this.positioningNanos = positioningNanos;
    this.priorityEffect = priorityEffect;
    this.measured = measured;
    this.writeCycle = writeCycle;
  }

  /** The same figures, with this write cycle. */
  public DiskProfile with(@Nullable WriteCycle cycle) {
    return new DiskProfile(
        sequentialBytesPerSecond, positioningNanos, priorityEffect, measured, cycle);
  }

  /** The profile's file in this folder, or else in the nearest above it on the same filesystem. */
  public static Optional<Path> fileFor(Path volume) throws IOException {
    Path folder = volume.toRealPath();
    Object filesystem = Files.getAttribute(folder, "unix:dev");
    while (folder != null && filesystem.equals(Files.getAttribute(folder, "unix:dev"))) {
      if (Files.exists(folder.resolve(FILE_NAME))) {
        return Optional.of(folder.resolve(FILE_NAME));
      }
      folder = folder.getParent();
    }
    return Optional.empty();
  }

  /**
   * Reads a profile. Keys that it does not know are ignored.
   *
   * @throws IOException naming the file, if it is damaged, implausible or of another format
   */
  public static DiskProfile read(Path file) throws IOException {
    try {
      // Opening a FIFO would hold up the DataNode's start for ever.
      if (!Files.isRegularFile(file) || Files.size(file) > MOST_FILE_BYTES) {
        throw new IllegalArgumentException("it is not a regular file of at most 16 KiB");
      }
      Properties fields = new Properties();
      try (InputStream in = new FileInputStream(file.toFile())) {
        fields.load(in);
      }
      long format = number(fields, "format");
      if (format != FORMAT) {
        throw new IllegalArgumentException(
            "it has format " + format + ", and this release reads format " + FORMAT);
      }
      return new DiskProfile(
          number(fields, "sequential.bytes.per.second"),
          number(fields, "positioning.nanos"),
          Values.choice(PriorityEffect.class, "priority.effect", text(fields, "priority.effect")),
          time(fields, "measured"),
          cycle(fields));
    } catch (IOException | IllegalArgumentException e) {
      throw new IOException(file + " cannot be used: " + e.getMessage(), e);
    }
  }

  /** Replaces the folder's profile in one step, and returns its file. */
  public Path write(Path folder) throws IOException {
    // The time comes last: a file that was cut short lacks it, and so is never half believed.
    String text =
        "# Written by headway calibrate. It is safe to delete.\n"
            + ("format=" + FORMAT + "\n")
            + ("sequential.bytes.per.second=" + sequentialBytesPerSecond + "\n")
            + ("positioning.nanos=" + positioningNanos + "\n")
            + ("priority.effect=" + priorityEffect + "\n")
            + cycleLines()
            + ("measured=" + measured + "\n");
    Path draft = Files.createTempFile(folder, ".headway-profile-", "");
    try {
      try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
        out.write(text.getBytes(US_ASCII));
        out.getFD().sync();
      }
      // Root often writes it, and the DataNode's user reads it.
      Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
      return Files.move(draft, folder.resolve(FILE_NAME), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%.0f MB/s, positioning %.1f ms, priority effect %s, measured %s",
        sequentialBytesPerSecond / 1e6,
        positioningNanos / 1e6,
        priorityEffect,
        measured);
  }

  /** A drive without a write cycle has none of these keys. */
  private String cycleLines() {
    WriteCycle cycle = writeCycle;
    return cycle == null
        ? ""
        : ("write.fast.nanos=" + cycle.fastNanos + "\n")
            + ("write.middle.nanos=" + cycle.middleNanos + "\n")
            + ("write.slow.nanos=" + cycle.slowNanos + "\n")
            + ("write.fast.bytes=" + cycle.fastBytes + "\n")
            + ("write.middle.bytes=" + cycle.middleBytes + "\n")
            + ("write.spread.permille=" + cycle.spreadPermille + "\n");
  }

  private static @Nullable WriteCycle cycle(Properties fields) {
    if (fields.stringPropertyNames().stream().noneMatch(key -> key.startsWith("write."))) {
      return null;
    }
    return new WriteCycle(
        number(fields, "write.fast.nanos"),
        number(fields, "write.middle.nanos"),
        number(fields, "write.slow.nanos"),
        number(fields, "write.fast.bytes"),
        number(fields, "write.middle.bytes"),
        number(fields, "write.spread.permille"));
  }

  private static IllegalArgumentException implausible(String what, long value, String range) {
    return new IllegalArgumentException(
        String.format(Locale.ROOT, what, value / 1e6) + " is not a hard disk's (" + range + ")");
  }

  private static String text(Properties fields, String key) {
    String text = fields.getProperty(key);
    if (text == null) {
      throw new IllegalArgumentException("it has no " + key);
    }
    return Values.strip(text);
  }

  private static long number(Properties fields, String key) {
    String text = text(fields, key);
    if (!text.matches("[0-9]{1,18}")) {
      throw new IllegalArgumentException(key + " is " + Values.quote(text) + ", not a number");
    }
    return Long.parseLong(text);
  }

  private static Instant time(Properties fields, String key) {
    String text = text(fields, key);
    try {
      return Instant.parse(text);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(key + " is " + Values.quote(text) + ", not a time", e);
    }
  }
}
