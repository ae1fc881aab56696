package dev.headway.datanode.books;

import dev.headway.status.Figure;
import dev.headway.status.RecentTimes;
import java.util.EnumMap;
import java.util.Map;

/** What one priority or tenant has had of a disk. Guarded by its ledger. */
final class Account {
  private final RecentTimes waits;
  private final RecentTimes services;
  private final Buckets allWaits = new Buckets();
  private final Buckets allServices = new Buckets();
  private long readBytes;
  private long writtenBytes;
  private long diskNanos;
  private long usedAtNanos;

  Account(long nowNanos) {
    waits = new RecentTimes(nowNanos);
    services = new RecentTimes(nowNanos);
    usedAtNanos = nowNanos;
  }

  void add(Work work, long nowNanos) {
    readBytes += work.isWrite ? 0 : work.bytes;
    writtenBytes += work.isWrite ? work.bytes : 0;
    diskNanos += work.diskNanos;
    if (work.serviceNanos != Work.UNTIMED) {
      services.add(work.serviceNanos, nowNanos);
      allServices.add(work.serviceNanos);
    }
    usedAtNanos = nowNanos;
  }

  void waited(long nanos, long nowNanos) {
    allWaits.add(nanos);
    waits.add(nanos, nowNanos);
    usedAtNanos = nowNanos;
  }

  long idleNanos(long nowNanos) {
    return nowNanos - usedAtNanos;
  }

  Histograms histograms() {
    return new Histograms(allWaits, allServices);
  }

  Map<Figure, Number> figures(long nowNanos) {
    Map<Figure, Number> figures = new EnumMap<>(Figure.class);
    figures.put(Figure.READ, readBytes);
    figures.put(Figure.WRITTEN, writtenBytes);
    figures.put(Figure.DISK_TIME, Figure.seconds(diskNanos));
    figures.put(Figure.OPERATIONS, allServices.count());
    figures.put(Figure.WAITED, Figure.seconds(allWaits.sumNanos()));
    waits.putInto(figures, Figure.WAIT_P50, Figure.WAIT_P95, Figure.WAIT_P99, nowNanos);
    services.putInto(figures, Figure.SERVICE_P50, Figure.SERVICE_P95, Figure.SERVICE_P99, nowNanos);
    return figures;
  }
}
