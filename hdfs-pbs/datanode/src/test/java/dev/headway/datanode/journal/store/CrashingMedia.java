package dev.headway.datanode.journal.store;

import dev.headway.disk.DirectFile;
import dev.headway.disk.OpenFile;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/**
 * Follows what is durable in real files, and at one of its steps works out what a crash would have
 * left of them. A kill leaves everything. A power cut keeps what was synced, and of the rest any
 * sectors, any length, and each drive's changes of names up to any point.
 *
 * <p>Whoever changes the files holds this object's lock, and calls {@link #noteNames} afterwards.
 */
final class CrashingMedia extends Media {
  /** Something that touches files. */
  interface Action {
    void run() throws IOException;
  }

  private static final int SECTOR = 512;

  /** Runs at the crash, under the lock. */
  Action atCrash = () -> {};

  /** Runs before a clean-up's or a recovery's sync, without the lock. */
  Action beforeBlockSync = () -> {};

  /** Whether the present step is a write to a log, which a power cut may tear. */
  boolean isWritingLog;

  private final TestNode node;
  private final Random random;
  private final boolean powerCut;
  private final Map<Object, Inode> inodes = new HashMap<>();
  private final Map<Path, Inode> everNamed = new HashMap<>();

  /** For each drive, its names as they were last synced, and after each change since. */
  private final Map<Path, List<Map<Path, Inode>>> names = new TreeMap<>();

  private BooleanSupplier counted = () -> false;
  private int stepsLeft;
  private volatile Map<Path, byte[]> remains;

  CrashingMedia(TestNode node, long seed, boolean powerCut) throws IOException {
    this.node = node;
    this.random = new Random(seed);
    this.powerCut = powerCut;
    noteNames();
    for (Inode inode : inodes.values()) {
      inode.durable = inode.current();
    }
  }

  /** Counts only the steps at which the condition holds. */
  synchronized void crashAfter(int steps, BooleanSupplier condition) {
    counted = condition;
    stepsLeft = steps;
  }

  boolean hasCrashed() {
    return remains != null;
  }

  /** A moment at which the crash may come. */
  synchronized void step() throws IOException {
    if (counted.getAsBoolean() && stepsLeft-- == 0) {
      crash();
    }
  }

  synchronized void crash() throws IOException {
    if (hasCrashed()) {
      return;
    }
    noteNames();
    Map<Path, byte[]> left = new TreeMap<>();
    for (List<Map<Path, Inode>> history : names.values()) {
      int kept = powerCut ? random.nextInt(history.size()) : history.size() - 1;
      for (Map.Entry<Path, Inode> name : history.get(kept).entrySet()) {
        Inode inode = name.getValue();
        left.put(name.getKey(), powerCut ? mix(inode.durable, inode.current()) : inode.current());
      }
    }
    atCrash.run();
    remains = left;
  }

  /** Replaces the files by what the crash left. Nothing may be using them. */
  synchronized void restore() throws IOException {
    for (Inode inode : inodes.values()) {
      inode.file.close();
    }
    for (Path file : filesIn(node.root)) {
      Files.delete(file);
    }
    for (Path volume : node.volumes) {
      Files.deleteIfExists(volume.resolve(Guard.NAME));
      Files.deleteIfExists(volume.resolve(Guard.DRAFT));
    }
    for (Map.Entry<Path, byte[]> file : remains.entrySet()) {
      Files.createDirectories(file.getKey().getParent());
      Files.write(file.getKey(), file.getValue());
    }
  }

  synchronized void noteNames() throws IOException {
    for (Path drive : List.of(node.ssd, node.volumes.get(0), node.volumes.get(1))) {
      Map<Path, Inode> now = new TreeMap<>();
      for (Path file : filesIn(drive)) {
        try {
          Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
          if (!inodes.containsKey(key)) {
            inodes.put(key, new Inode(file));
          }
          now.put(file, inodes.get(key));
        } catch (NoSuchFileException | FileNotFoundException renamedMeanwhile) {
          continue;
        }
      }
      everNamed.putAll(now);
      List<Map<Path, Inode>> history = names.computeIfAbsent(drive, any -> new ArrayList<>());
      if (history.isEmpty() || !history.get(history.size() - 1).equals(now)) {
        history.add(now);
      }
    }
  }

  @Override
  synchronized void write(DirectFile log, long offset, int length, boolean flush)
      throws IOException {
    log.write(offset, length);
    if (hasCrashed()) {
      return;
    }
    isWritingLog = true;
    step();
    isWritingLog = false;
    // The hard disks are power-safe, and the SSD is not.
    if (flush || !log.path().startsWith(node.ssd)) {
      log.buffer().clear().get(everNamed.get(log.path()).durable, (int) offset, length);
    }
  }

  @Override
  void sync(OpenFile file, Path openedAs) throws IOException {
    beforeBlockSync.run();
    synchronized (this) {
      step();
      Inode inode = everNamed.get(openedAs);
      inode.durable = inode.current();
    }
  }

  @Override
  synchronized void sync(Path fileOrFolder) throws IOException {
    noteNames();
    step();
    if (Files.isDirectory(fileOrFolder)) {
      List<Map<Path, Inode>> history =
          names.get(node.root.resolve(node.root.relativize(fileOrFolder).getName(0)));
      history.subList(0, history.size() - 1).clear();
    } else {
      Inode inode = everNamed.get(fileOrFolder);
      inode.durable = inode.current();
    }
  }

  private byte[] mix(byte[] durable, byte[] current) {
    int some = durable.length + random.nextInt(Math.max(0, current.length - durable.length) + 1);
    byte[] left = Arrays.copyOf(durable, pick(durable.length, some, current.length));
    int percentKept = isWritingLog ? pick(10, 50, 90) : pick(0, 50, 100);
    for (int at = 0; at < Math.min(left.length, current.length); at += SECTOR) {
      if (random.nextInt(100) < percentKept) {
        int end = Math.min(at + SECTOR, Math.min(left.length, current.length));
        System.arraycopy(current, at, left, at, end - at);
      }
    }
    return left;
  }

  private int pick(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  static List<Path> filesIn(Path folder) {
    List<Path> files = new ArrayList<>();
    // A guard may be renamed meanwhile.
    for (File entry : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      files.addAll(entry.isDirectory() ? filesIn(entry.toPath()) : List.of(entry.toPath()));
    }
    return files;
  }

  /** Held open, so that it outlives its names and keeps its number. */
  private static final class Inode {
    final RandomAccessFile file;
    byte[] durable = new byte[0];

    Inode(Path path) throws IOException {
      file = new RandomAccessFile(path.toFile(), "r");
    }

    byte[] current() throws IOException {
      byte[] bytes = new byte[(int) file.length()];
      file.seek(0);
      file.readFully(bytes);
      return bytes;
    }
  }
}
