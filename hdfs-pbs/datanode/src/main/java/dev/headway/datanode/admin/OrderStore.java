package dev.headway.datanode.admin;

import dev.headway.datanode.admin.OrderFile.Numbered;
import dev.headway.datanode.books.Counters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the last order of one kind on every volume, so that it outlasts a restart and the loss of
 * all disks but one. The greatest serial wins. Each volume's file is touched on a thread of its
 * own, outside the lock, so a frozen disk holds up neither the caller nor the other disks.
 */
public final class OrderStore<T> {
  private final OrderFile<T> file;
  private final Map<Path, Copy> copies = new LinkedHashMap<>();

  /** What the volumes are to hold; null leaves them as they are. */
  private @Nullable Numbered<T> latest;

  private long greatestSerial;

  OrderStore(OrderFile<T> file) {
    this.file = file;
  }

  /**
   * Finds the last order, and hands it on to the volumes that lack it.
   *
   * @return null if there has been none
   * @throws IOException if there may be one that cannot be read
   */
  synchronized @Nullable T load(Collection<Path> volumes, Duration patience) throws IOException {
    volumes.forEach(volume -> copies.put(volume, new Copy(volume)));
    copies.values().forEach(copy -> copy.start(() -> file.readFrom(copy.volume)));
    awaitIdle(patience);
    Numbered<T> newest = null;
    IOException unreadable = null;
    for (Copy copy : copies.values()) {
      if (copy.held != null && copy.held.serial >= greatestSerial) {
        newest = copy.held;
        greatestSerial = newest.serial;
      }
      if (copy.failure != null && !(unreadable instanceof OrderFile.LaterFormatException)) {
        unreadable = copy.failure;
      }
    }
    // A damaged file was once like the others. One of a later format may be newer than they are.
    if (unreadable != null
        && (newest == null || unreadable instanceof OrderFile.LaterFormatException)) {
      throw unreadable;
    }
    if (!copies.isEmpty() && copies.values().stream().allMatch(copy -> copy.busy)) {
      throw new IOException("no volume answered in time");
    }
    latest = newest;
    copies.values().forEach(Copy::refresh);
    return newest == null ? null : newest.order;
  }

  /** Starts to store a new order, and returns at once. */
  synchronized void store(T order) {
    // The clock ranks it above orders on volumes that this process has never seen.
    greatestSerial = Math.max(greatestSerial + 1, System.currentTimeMillis());
    latest = new Numbered<>(greatestSerial, order);
    copies.values().forEach(Copy::refresh);
  }

  /**
   * Follows the volumes in use. What an added one brings along must not count at the next start.
   */
  public synchronized void follow(Collection<Path> volumes) {
    copies.keySet().retainAll(volumes);
    for (Path volume : volumes) {
      Copy added = new Copy(volume);
      if (copies.putIfAbsent(volume, added) == null && latest == null) {
        added.start(
            () -> {
              Files.deleteIfExists(file.in(volume));
              return null;
            });
      }
    }
    copies.values().forEach(Copy::refresh);
  }

  /** Waits until no volume is being read or written, or for this long. */
  public synchronized void awaitIdle(Duration patience) {
    long endNanos = System.nanoTime() + patience.toNanos();
    try {
      while (isBusy() && endNanos - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, endNanos - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Whether a restart would find the last order, if there is one. */
  public synchronized boolean isStored() {
    return latest == null || copies.values().stream().anyMatch(Copy::isCurrent);
  }

  /** Why no volume has taken the last order; empty while one still may. */
  public synchronized Optional<String> failure() {
    if (isStored() || isBusy()) {
      return Optional.empty();
    }
    return Optional.of(
        copies.values().stream()
            .map(copy -> copy.failure)
            .filter(Objects::nonNull)
            .map(failure -> "no volume can be written to, as in " + failure)
            .findFirst()
            .orElse("the DataNode has no volume on a disk"));
  }

  private boolean isBusy() {
    return copies.values().stream().anyMatch(copy -> copy.busy);
  }

  /** Touches a volume's file, and returns what that then holds. */
  private interface Step<T> {
    @Nullable Numbered<T> take() throws IOException;
  }

  /** One volume's file. The store's lock guards the fields. */
  private final class Copy {
    final Path volume;
    @Nullable Numbered<T> held;
    @Nullable IOException failure;
    boolean busy;

    Copy(Path volume) {
      this.volume = volume;
    }

    boolean isCurrent() {
      return held != null && latest != null && held.serial == latest.serial;
    }

    void refresh() {
      Numbered<T> order = latest;
      if (order != null && !busy && !isCurrent()) {
        start(
            () -> {
              file.writeTo(volume, order);
              return order;
            });
      }
    }

    void start(Step<T> step) {
      Numbered<T> latestAtStart = latest;
      Thread thread =
          new Thread(() -> run(step, latestAtStart), "headway-" + file.subject + "-store");
      thread.setDaemon(true);
      thread.start();
      busy = true;
    }

    private void run(Step<T> step, @Nullable Numbered<T> latestAtStart) {
      Numbered<T> result = null;
      IOException failed = null;
      try {
        result = step.take();
      } catch (IOException | RuntimeException e) {
        failed = e instanceof IOException ? (IOException) e : new IOException(e);
        Counters.LOG.warn(
            "Headway cannot use its copy of the {} in {}: {}", file.subject, volume, e.toString());
      }
      synchronized (OrderStore.this) {
        held = result;
        failure = failed;
        busy = false;
        if (!Objects.equals(latest, latestAtStart)) {
          refresh();
        }
        OrderStore.this.notifyAll();
      }
    }
  }
}
