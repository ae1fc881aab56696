package dev.headway.datanode.journal.store;

import dev.headway.disk.DirectFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.apache.hadoop.io.IOUtils;

/** A log file that this process has locked and opened for a new run. */
final class LogFile implements Closeable {
  static final String NAME = "headway-journal.log";

  final LogPlace place;
  private final LogHeader header;
  private final DirectFile file;
  private final FolderLock lock;
  private final Media media;
  private final LongSupplier clock;

  /** Why the log is flushed although its place is power-safe. */
  final Optional<String> whyFlushed;

  private LogFile(
      LogPlace place,
      LogHeader header,
      DirectFile file,
      FolderLock lock,
      Media media,
      LongSupplier clock)
      throws IOException {
    this.whyFlushed = place.powerSafe ? file.whyNotInPlace() : Optional.empty();
    this.place = place;
    this.header = header;
    this.file = file;
    this.lock = lock;
    this.media = media;
    this.clock = clock;
  }

  /** Creates the log, or takes over one that is drained. */
  static LogFile open(LogPlace place, Media media, LongSupplier clock) throws IOException {
    Path path = place.folder.resolve(NAME);
    createFolder(place.folder, media);
    Path lockFile = place.folder.resolve(FolderLock.OF_LOG);
    if (!Files.exists(lockFile)) {
      Files.createFile(lockFile);
    }
    FolderLock lock = FolderLock.take(lockFile);
    try {
      LogHeader last = Files.exists(path) ? LogHeader.read(path) : null;
      if (last != null && !last.drained) {
        throw new IOException(path + " has not been drained: run headway drain");
      }
      long run = last == null ? new SecureRandom().nextLong() : last.run + 1;
      LogHeader header = new LogHeader(run, place.bytes, false);
      if (last == null || Files.size(path) != place.bytes) {
        create(place.folder, header.asDrained(), media);
      }
      header.write(path, media);
      return new LogFile(
          place, header, DirectFile.open(path, bufferBytes(header)), lock, media, clock);
    } catch (IOException | RuntimeException | Error e) {
      lock.close();
      throw e;
    }
  }

  Path path() {
    return file.path();
  }

  long run() {
    return header.run;
  }

  /** The room for batches. */
  long ringBytes() {
    return place.bytes - Batch.BLOCK_BYTES;
  }

  /** Writes a batch durably, and returns how many nanoseconds the drive took. */
  long write(Ring.Slot slot, List<SyncRecord> records) throws IOException {
    Batch.write(file.buffer(), header.run, slot.number, slot.oldestNeeded, records, slot.bytes);
    long offset = Batch.BLOCK_BYTES + slot.offset;
    // Each time, since a copy of the file can come to share its extents at any moment.
    boolean isSafe = place.powerSafe && !whyFlushed.isPresent() && file.isPlain(offset, slot.bytes);
    long beganNanos = clock.getAsLong();
    media.write(file, offset, slot.bytes, !isSafe);
    return clock.getAsLong() - beganNanos;
  }

  /** Empties the drive's buffer, and returns how many nanoseconds that took. */
  long flush() throws IOException {
    long beganNanos = clock.getAsLong();
    file.sync();
    return clock.getAsLong() - beganNanos;
  }

  /** Says in the file that none of its records is needed. */
  void markDrained() throws IOException {
    header.asDrained().write(path(), media);
  }

  @Override
  public void close() {
    IOUtils.cleanupWithLogger(null, file, lock);
  }

  private static int bufferBytes(LogHeader header) {
    return (int) Math.min(Batch.MOST_BYTES, header.fileBytes);
  }

  private static void createFolder(Path folder, Media media) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createFolder(parent, media);
      Files.createDirectory(folder);
      media.sync(parent);
    }
  }

  /** Writes every block once, so that no later write changes the filesystem's metadata. */
  private static void create(Path folder, LogHeader header, Media media) throws IOException {
    Path draft = folder.resolve(NAME + ".new");
    Files.deleteIfExists(draft);
    // It will hold users' data.
    Files.createFile(
        draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try (DirectFile zeros = DirectFile.open(draft, bufferBytes(header))) {
      for (long at = 0; at < header.fileBytes; at += Batch.MOST_BYTES) {
        zeros.write(at, (int) Math.min(Batch.MOST_BYTES, header.fileBytes - at));
      }
      header.write(draft, media);
      Files.move(draft, folder.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    media.sync(folder);
  }
}
