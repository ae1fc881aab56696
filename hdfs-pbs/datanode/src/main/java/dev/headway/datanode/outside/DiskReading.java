package dev.headway.datanode.outside;

import dev.headway.datanode.books.Ledger;
import dev.headway.disk.Disk;
import dev.headway.disk.DiskCounts;
import dev.headway.status.Figure;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A disk's totals at one moment, by the kernel's count and by Headway's books. */
final class DiskReading {
  private static final double SECOND_NANOS = 1e9;

  long countedRead;
  long countedWritten;
  long busyNanos;
  long bookedRead;
  long bookedWritten;
  long bookedNanos;
  long operations;

  /** The names of its devices. Two readings of different ones cannot be compared. */
  private final Set<String> deviceNames = new HashSet<>();

  private DiskReading() {}

  /**
   * Empty if the kernel's counts cannot be read now, as without a free descriptor.
   *
   * @param devices those under one scheduler. A disk that has none has no ledger
   */
  static Optional<DiskReading> of(Collection<Disk> devices, @Nullable Ledger ledger) {
    DiskReading reading = new DiskReading();
    for (Disk device : devices) {
      Optional<DiskCounts> counts = device.attribute("stat").flatMap(DiskCounts::parse);
      if (!counts.isPresent()) {
        return Optional.empty();
      }
      reading.add(counts.get());
      reading.deviceNames.add(device.deviceName());
    }
    if (ledger != null) {
      ledger.priorities().values().forEach(reading::add);
    }
    return Optional.of(reading);
  }

  /** What has been added since. A count that has wrapped or begun anew has added nothing. */
  DiskReading since(DiskReading before) {
    DiskReading added = new DiskReading();
    if (!deviceNames.equals(before.deviceNames)) {
      return added;
    }
    added.countedRead = Math.max(0, countedRead - before.countedRead);
    added.countedWritten = Math.max(0, countedWritten - before.countedWritten);
    added.busyNanos = Math.max(0, busyNanos - before.busyNanos);
    added.bookedRead = Math.max(0, bookedRead - before.bookedRead);
    added.bookedWritten = Math.max(0, bookedWritten - before.bookedWritten);
    added.bookedNanos = Math.max(0, bookedNanos - before.bookedNanos);
    added.operations = Math.max(0, operations - before.operations);
    return added;
  }

  private void add(DiskCounts counts) {
    countedRead += counts.readBytes();
    countedWritten += counts.writtenBytes();
    busyNanos = Math.max(busyNanos, TimeUnit.MILLISECONDS.toNanos(counts.busyMillis()));
  }

  private void add(Map<Figure, Number> account) {
    bookedRead += account.getOrDefault(Figure.READ, 0).longValue();
    bookedWritten += account.getOrDefault(Figure.WRITTEN, 0).longValue();
    bookedNanos += (long) (account.getOrDefault(Figure.DISK_TIME, 0).doubleValue() * SECOND_NANOS);
    operations += account.getOrDefault(Figure.OPERATIONS, 0).longValue();
  }
}
