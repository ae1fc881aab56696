package dev.headway.datanode.outside;

import dev.headway.datanode.books.Ledger;
import dev.headway.disk.Disk;
import dev.headway.disk.DiskCounts;
import dev.headway.status.Figure;
import java.util.Collection;
import java.util.Map;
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

  private DiskReading() {}

  /** {@code devices} are those under one scheduler. A disk that has none has no ledger. */
  static DiskReading of(Collection<Disk> devices, @Nullable Ledger ledger) {
    DiskReading reading = new DiskReading();
    for (Disk device : devices) {
      device.attribute("stat").flatMap(DiskCounts::parse).ifPresent(reading::add);
    }
    if (ledger != null) {
      ledger.priorities().values().forEach(reading::add);
    }
    return reading;
  }

  /** What has been added since. A count that has wrapped or begun anew has added nothing. */
  DiskReading since(DiskReading before) {
    DiskReading added = new DiskReading();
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
