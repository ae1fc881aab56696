package dev.headway.datanode.report;

import dev.headway.client.Priority;
import dev.headway.core.device.DiskCosts;
import dev.headway.core.device.Learnt;
import dev.headway.core.device.Load;
import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.health.Condition;
import dev.headway.core.jobs.Standing;
import dev.headway.core.share.Level;
import dev.headway.core.share.Share;
import dev.headway.core.share.TenantId;
import dev.headway.datanode.books.InnerWork;
import dev.headway.datanode.books.Ledger;
import dev.headway.datanode.books.OutsideIo;
import dev.headway.datanode.books.SmallReads;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.outside.OutsideWatch;
import dev.headway.datanode.volumes.ServedVolume;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.disk.DiskCounts;
import dev.headway.settings.Mode;
import dev.headway.settings.RuledShares;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.Figure;
import dev.headway.status.Figures;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One disk's figures at one moment, for the metrics and the status alike. */
final class DiskFigures {
  private static final double SECOND_MILLIS = 1e3;

  final String name;
  final Map<Figure, Number> own = new EnumMap<>(Figure.class);
  final Map<Priority, Map<Figure, Number>> priorities;

  final Map<InnerWork, Map<Figure, Number>> inner;

  /** By name, which is a user's text. */
  final Map<String, Map<Figure, Number>> tenants = new TreeMap<>();

  final List<ObjectiveFigures> objectives = new ArrayList<>();

  final List<TenantId> tenantIds = new ArrayList<>();
  final Ledger ledger;
  final OutsideIo outside;

  private DiskFigures(Volume volume, RuledShares rules, OutsideIo outside) {
    this.outside = outside;
    ledger = volume.ledger;
    name = volume.disk.name();
    own.putAll(kernelFigures(volume.disk.leader().attribute("stat").orElse("")));
    own.put(Figure.ABANDONED, volume.isAbandoned() ? 1 : 0);
    if (volume.scheduled != null) {
      addScheduler(volume.scheduled);
    }
    priorities = volume.ledger.priorities();
    inner = volume.ledger.inner();
    inner.forEach(
        (work, figures) -> {
          Level level = rules.innerOf(work.tenant);
          if (level != null) {
            addShare(figures, level.share());
          }
        });
    volume
        .ledger
        .tenants()
        .forEach(
            (tenant, figures) -> {
              if (!tenant.equals(Ledger.OTHER)) {
                addShare(figures, rules.of(tenant));
                tenantIds.add(tenant);
              }
              tenants.put(tenant.name(), figures);
            });
    addOutside();
    if (volume.mode == Mode.OBSERVE) {
      addSmallReads(volume);
    }
  }

  /** Every hard disk of a node, by name. */
  static List<DiskFigures> of(
      Volumes volumes, OutsideWatch outside, RuledShares rules, List<Standing> ranked) {
    Map<String, DiskFigures> disks = new TreeMap<>();
    for (ServedVolume served : volumes.onHardDisks()) {
      Volume volume = served.volume;
      disks.computeIfAbsent(
          volume.disk.name(), name -> new DiskFigures(volume, rules, outside.on(name)));
    }
    disks.values().forEach(disk -> disk.addRanks(ranked));
    return new ArrayList<>(disks.values());
  }

  DataNodeStatus.Disk describe() {
    DataNodeStatus.Disk disk = fill(new DataNodeStatus.Disk(), name, own);
    inner.forEach(
        (work, figures) -> {
          DataNodeStatus.Inner entry = fill(new DataNodeStatus.Inner(), work.inner.name(), figures);
          entry.tenant = work.tenant.name();
          entry.table = work.table;
          entry.user = work.inner.user();
          disk.innerTenants.add(entry);
        });
    priorities.forEach(
        (priority, figures) ->
            disk.priorities.add(fill(new Figures(), priority.toString(), figures)));
    tenants.forEach((tenant, figures) -> disk.tenants.add(fill(new Figures(), tenant, figures)));
    objectives.forEach(objective -> disk.objectives.add(objective.describe()));
    disk.outside = outside.programs;
    return disk;
  }

  private static <F extends Figures> F fill(F entry, String name, Map<Figure, Number> figures) {
    entry.name = name;
    figures.forEach(entry::put);
    return entry;
  }

  private void addOutside() {
    own.put(Figure.OUTSIDE_DELAYS, outside.isProblem() ? 1 : 0);
    if (outside.readBytes + outside.writtenBytes > 0) {
      Map<Figure, Number> figures = new EnumMap<>(Figure.class);
      figures.put(Figure.READ, outside.readBytes);
      figures.put(Figure.WRITTEN, outside.writtenBytes);
      figures.put(Figure.ESTIMATED_TIME, Figure.seconds(outside.diskNanos));
      tenants.put(RuledShares.OUTSIDE.name(), figures);
    }
  }

  private void addSmallReads(Volume volume) {
    SmallReads reads = ledger.smallReads();
    own.putAll(reads.figures());
    own.put(Figure.FREE_ESTIMATE, Figure.seconds(volume.costs.positioningNanos()));
    reads
        .inTheWay()
        .forEach(
            (tenant, part) -> {
              Map<Figure, Number> figures =
                  tenants.getOrDefault(tenant.name(), tenants.get(Ledger.OTHER.name()));
              if (figures != null) {
                figures.merge(Figure.IN_THE_WAY, part, (a, b) -> a.doubleValue() + b.doubleValue());
              }
            });
  }

  private void addRanks(List<Standing> ranked) {
    for (int i = 0; i < ranked.size(); i++) {
      Map<Figure, Number> figures = tenants.get(ranked.get(i).job());
      if (figures != null) {
        figures.put(Figure.RANK, i + 1);
        figures.put(Figure.REMAINING, ranked.get(i).remainingBytes());
      }
    }
  }

  /** Empty where sysfs keeps no counts. */
  static Map<Figure, Number> kernelFigures(String stat) {
    Map<Figure, Number> figures = new EnumMap<>(Figure.class);
    DiskCounts.parse(stat)
        .ifPresent(
            counts -> {
              figures.put(Figure.BUSY, counts.busyMillis() / SECOND_MILLIS);
              figures.put(Figure.ALL_READ, counts.readBytes());
              figures.put(Figure.ALL_WRITTEN, counts.writtenBytes());
            });
    return figures;
  }

  private void addScheduler(ScheduledDisk disk) {
    Load load = disk.load();
    DiskCosts costs = load.costs();
    Condition condition = disk.reads.condition();
    own.put(Figure.SLOW, condition.isBad() ? 1 : 0);
    own.put(Figure.FROZEN, condition.isFrozen() ? 1 : 0);
    own.put(Figure.SLOWNESS, condition.slowness());
    own.put(Figure.STREAMS, load.streams());
    own.put(Figure.WAITERS, disk.waiters());
    own.put(Figure.SPEED, costs.sequentialBytesPerSecond());
    own.put(Figure.POSITIONING, Figure.seconds(costs.positioningNanos()));
    Learnt learnt = disk.look(DiskScheduler::learnt);
    own.put(Figure.READ_SPEED, learnt.readBytesPerSecond());
    own.put(Figure.WRITE_SPEED, learnt.writeBytesPerSecond());
    own.put(Figure.CHUNK, learnt.chunkBytes());
    own.put(Figure.IN_FLIGHT, learnt.inFlightBytes());
    own.put(Figure.CACHES_WRITES, learnt.cachesWrites() ? 1 : 0);
    own.put(Figure.CACHED_WRITES, Figure.seconds(learnt.cachedWriteNanos()));
    own.put(Figure.OVERRUN, load.isOverrun() ? 1 : 0);
    disk.look(DiskScheduler::attainments)
        .forEach(each -> objectives.add(new ObjectiveFigures(each, outside)));
    own.put(
        Figure.OBJECTIVES_MISSED, objectives.stream().filter(ObjectiveFigures::isMissed).count());
  }

  private static void addShare(Map<Figure, Number> figures, Share share) {
    figures.put(Figure.WEIGHT, share.weight());
    figures.put(Figure.FLOOR, share.floor());
    figures.put(Figure.CAP, share.cap());
    if (Double.isFinite(share.capBytesPerSecond())) {
      figures.put(Figure.RATE_CAP, share.capBytesPerSecond());
    }
  }
}
