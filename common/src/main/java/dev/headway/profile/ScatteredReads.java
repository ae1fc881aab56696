package dev.headway.profile;

import dev.headway.core.device.ScatteredRead;
import dev.headway.disk.DirectReader;
import dev.headway.disk.Disk;
import dev.headway.disk.DiskCounts;
import dev.headway.disk.OpenFile;
import dev.headway.disk.ThreadIo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Times direct reads at random places of a volume's finalized blocks. It writes nothing. */
public final class ScatteredReads {
  /** The most that one read has open at a time. */
  public static final int DESCRIPTORS = 3;

  private static final int READ_BYTES = 4096;

  /** A descent can end in an empty folder, or at a block that will not do. */
  private static final int TRIES = 8;

  /** A direct read writes a dirty page out first, and a younger file may still have some. */
  private static final long SETTLED_MILLIS = TimeUnit.MINUTES.toMillis(1);

  private static final Pattern POOL = Pattern.compile("BP-.*");
  private static final Pattern SUBDIR = Pattern.compile("subdir\\d+");
  private static final Pattern BLOCK = Pattern.compile("blk_-?\\d+");

  private final LongSupplier clock;
  private final Clock calendar;
  private final Random random = new Random();

  public ScatteredReads(LongSupplier clock, Clock calendar) {
    this.clock = clock;
    this.calendar = calendar;
  }

  /**
   * Makes one read. Empty if it finds no block whose read reaches the disk.
   *
   * @throws IOException also if a block goes meanwhile, or the kernel keeps no counts
   */
  public Optional<ScatteredRead> read(Path volume, Disk disk) throws IOException {
    for (int i = 0; i < TRIES; i++) {
      Optional<Path> block = anyBlock(volume);
      Optional<ScatteredRead> read = block.isPresent() ? time(block.get(), disk) : Optional.empty();
      if (read.isPresent()) {
        return read;
      }
    }
    return Optional.empty();
  }

  /** One of a volume's finalized blocks, at random. It may find none although there are some. */
  public Optional<Path> anyBlock(Path volume) {
    Optional<Path> found =
        anyIn(volume.resolve("current"), POOL).map(pool -> pool.resolve("current/finalized"));
    for (Pattern level : new Pattern[] {SUBDIR, SUBDIR, BLOCK}) {
      found = found.isPresent() ? anyIn(found.get(), level) : found;
    }
    return found.filter(block -> Files.isRegularFile(block, LinkOption.NOFOLLOW_LINKS));
  }

  private Optional<Path> anyIn(Path folder, Pattern name) {
    String[] all = folder.toFile().list();
    String[] names =
        (all == null ? Stream.<String>empty() : Stream.of(all))
            .filter(entry -> name.matcher(entry).matches())
            .toArray(String[]::new);
    return names.length == 0
        ? Optional.empty()
        : Optional.of(folder.resolve(names[random.nextInt(names.length)]));
  }

  private Optional<ScatteredRead> time(Path block, Disk disk) throws IOException {
    try (OpenFile file = OpenFile.open(block)) {
      long size = file.sizeBytes();
      if (size < READ_BYTES) {
        return Optional.empty();
      }
      long offset = Math.floorMod(random.nextLong(), size / READ_BYTES) * READ_BYTES;
      boolean cached = file.cachedBytes(offset, READ_BYTES) > 0;
      long ageMillis = calendar.millis() - TimeUnit.NANOSECONDS.toMillis(file.modifiedNanos());
      if (cached && ageMillis < SETTLED_MILLIS) {
        return Optional.empty();
      }
      byte[] into = new byte[READ_BYTES];
      long askedBytes = ThreadIo.readBytes();
      DiskCounts before = countsOf(disk);
      long beganNanos = clock.getAsLong();
      DirectReader.read(file, offset, into);
      long nanos = clock.getAsLong() - beganNanos;
      DiskCounts after = countsOf(disk);
      // A hole is read from no disk, and neither is a cached page where O_DIRECT is ignored.
      if (ThreadIo.readBytes() == askedBytes) {
        return Optional.empty();
      }
      return Optional.of(
          new ScatteredRead(block.toString(), cached ? 0 : size, nanos, between(before, after)));
    }
  }

  private static DiskCounts countsOf(Disk disk) throws IOException {
    return DiskCounts.parse(disk.attribute("stat").orElse(""))
        .orElseThrow(() -> new IOException("sysfs has no counts of " + disk.deviceName()));
  }

  private static ScatteredRead.Meanwhile between(DiskCounts before, DiskCounts after) {
    long others = Math.max(0, after.requests() - before.requests() - 1);
    // Counting can be turned off, and md on older kernels counts reads but not their time.
    boolean timed = after.reads() > before.reads() && after.readMillis() > 0;
    return new ScatteredRead.Meanwhile(
        timed
            ? TimeUnit.MILLISECONDS.toNanos(after.readMillis() - before.readMillis())
            : ScatteredRead.Meanwhile.UNTIMED,
        others,
        after.readBytes() + after.writtenBytes() - before.readBytes() - before.writtenBytes(),
        others == 0 && before.inFlight() == 0 && after.inFlight() == 0);
  }
}
