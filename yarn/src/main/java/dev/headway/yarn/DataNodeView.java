package dev.headway.yarn;

import dev.headway.core.device.DiskCosts;
import dev.headway.core.jobs.Claimant;
import dev.headway.core.share.Share;
import dev.headway.core.share.TenantId;
import dev.headway.settings.Mode;
import dev.headway.settings.RuledShares;
import dev.headway.settings.ShareRule;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.DataNodeStatus.Disk;
import dev.headway.status.DataNodeStatus.Job;
import dev.headway.status.Figure;
import dev.headway.status.Figures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What this node's DataNode is doing, from two of its status documents in a row. Immutable. */
final class DataNodeView {
  /** With no DataNode, or one without Headway. */
  static final DataNodeView NONE = new DataNodeView(new DataNodeStatus(), new DataNodeStatus(), 0);

  /** Longer than the longest pause between two looks, with one that is slow. */
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final DataNodeStatus status;
  private final DataNodeStatus before;
  private final long atNanos;

  private DataNodeView(DataNodeStatus status, DataNodeStatus before, long atNanos) {
    this.status = status;
    this.before = before;
    this.atNanos = atNanos;
  }

  /** The view after a newer document. */
  DataNodeView then(DataNodeStatus next, long nowNanos) {
    return new DataNodeView(next, freshAt(nowNanos).status, nowNanos);
  }

  /** A DataNode that has stopped answering holds nobody back. */
  DataNodeView freshAt(long nowNanos) {
    return nowNanos - atNanos < FRESH_NANOS ? this : NONE;
  }

  boolean isOn() {
    return status.mode.equals(Mode.ON.toString());
  }

  /** A setting as it is in effect there. */
  @Nullable String setting(String key) {
    return status.settings.get(key);
  }

  /** The throttles in force there. */
  List<ShareRule> throttles() {
    List<ShareRule> throttles = new ArrayList<>();
    if (status.policy != null) {
      status.policy.throttles.forEach(each -> throttles.addAll(ShareRule.parseAll(each.rule)));
    }
    return throttles;
  }

  /** A job in its queue, if the DataNode knows that. */
  TenantId withQueue(TenantId job) {
    return status.jobs.stream()
        .filter(one -> one.name.equals(job.job()))
        .findFirst()
        .map(one -> job.inQueue(one.queue))
        .orElse(job);
  }

  /** Whether it has recent times for high requests, which it keeps for 30 to 60 s. */
  boolean servesHigh(String disk) {
    return diskIn(status, disk).high().get(Figure.SERVICE_P99) > 0;
  }

  long bytesPerSecond(String disk) {
    long learnt = (long) diskIn(status, disk).get(Figure.SPEED);
    return learnt > 0 ? learnt : DiskCosts.TYPICAL.sequentialBytesPerSecond();
  }

  /** What each running job has moved in HDFS on this node. */
  Map<String, Long> movedBytes() {
    Map<String, Long> moved = new HashMap<>();
    status.jobs.forEach(job -> moved.put(job.name, job.movedHereBytes));
    return moved;
  }

  /** Each tenant's fraction of a disk's time between the two documents. */
  Map<String, Double> uses(String disk) {
    Map<String, Double> uses = new HashMap<>();
    double seconds = status.uptimeSeconds - before.uptimeSeconds;
    if (before != NONE.status && seconds > 0) {
      for (Figures tenant : diskIn(status, disk).tenants) {
        double used =
            tenant.get(Figure.DISK_TIME)
                - tenantIn(before, disk, tenant.name).get(Figure.DISK_TIME);
        uses.put(tenant.name, Math.max(0, Math.min(1, used / seconds)));
      }
    }
    // That is the containers themselves, which must not give way to their own I/O.
    uses.remove(RuledShares.OUTSIDE.name());
    return uses;
  }

  /** These tenants of a disk, with their shares as the DataNode has them. */
  List<Claimant> claimants(String disk, Map<String, Double> uses) {
    List<Claimant> claimants = new ArrayList<>();
    uses.forEach(
        (name, use) -> {
          Optional<Job> job = status.jobs.stream().filter(one -> one.name.equals(name)).findFirst();
          double weight = tenantIn(status, disk, name).get(Figure.WEIGHT);
          Share share =
              new Share(weight > 0 ? weight : 1, 0, 1, job.map(one -> one.rule).orElse(""));
          claimants.add(new Claimant(name, job.isPresent(), share, use));
        });
    return claimants;
  }

  private static Disk diskIn(DataNodeStatus document, String disk) {
    return Figures.named(document.disks, disk).orElseGet(Disk::new);
  }

  private static Figures tenantIn(DataNodeStatus document, String disk, String tenant) {
    return Figures.named(diskIn(document, disk).tenants, tenant).orElseGet(Figures::new);
  }
}
