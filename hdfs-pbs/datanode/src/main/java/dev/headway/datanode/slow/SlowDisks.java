package dev.headway.datanode.slow;

import dev.headway.core.health.Condition;
import dev.headway.core.health.DiskHealth;
import dev.headway.core.health.WorkMeter;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.volumes.ServedVolume;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.disk.DiskCounts;
import dev.headway.status.Counter;
import dev.headway.threads.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Judges a DataNode's scheduled disks, and leaves each verdict with the disk's scheduler. Its
 * thread touches no disk, so a frozen one does not stop it.
 */
public final class SlowDisks {
  private final Volumes volumes;
  private final BooleanSupplier isOn;
  private final Probes probes;
  private final Counters counters;
  private final Map<ScheduledDisk, DiskHealth> healths = new HashMap<>();
  private @Nullable Loop loop;

  public SlowDisks(Volumes volumes, BooleanSupplier isOn, Probes probes, Counters counters) {
    this.volumes = volumes;
    this.isOn = isOn;
    this.probes = probes;
    this.counters = counters;
  }

  public void start() {
    loop =
        new Loop(
            "headway-slow-disks",
            DiskHealth.LOOK,
            this::look,
            () -> {},
            cause -> counters.fault("could not judge a disk's speed", cause));
  }

  public void stop() {
    if (loop != null) {
      loop.stop(Duration.ZERO);
      loop = null;
    }
  }

  private void look() {
    Map<ScheduledDisk, List<Volume>> disks = new HashMap<>();
    for (ServedVolume served : volumes.onHardDisks()) {
      ScheduledDisk disk = served.volume.scheduled;
      if (disk != null && !disk.isStopped() && isOn.getAsBoolean()) {
        disks.computeIfAbsent(disk, any -> new ArrayList<>()).add(served.volume);
      }
    }
    for (ScheduledDisk former : healths.keySet()) {
      if (!disks.containsKey(former)) {
        former.reads.judge(Condition.WELL);
      }
    }
    healths.keySet().retainAll(disks.keySet());
    disks.forEach(this::judge);
  }

  private void judge(ScheduledDisk disk, List<Volume> onIt) {
    Volume first = onIt.get(0);
    DiskHealth health = healths.computeIfAbsent(disk, any -> new DiskHealth());
    Condition before = disk.reads.condition();
    Condition now =
        health.look(
            disk.work.look(countsOf(first)),
            disk.work.stillLooks(),
            new ArrayList<>(healths.values()));
    disk.reads.judge(now);
    if (now.isBad()) {
      // Or the reads that return would find the drive's queue full for seconds.
      disk.blameDisk();
    }
    if (health.wantsProbe() && !now.isStalled()) {
      probes.start(disk, onIt, health.probeBytes());
    }
    announce(first.disk.name(), before, now);
  }

  private static WorkMeter.@Nullable Counts countsOf(Volume volume) {
    return volume
        .disk
        .leader()
        .attribute("stat")
        .flatMap(DiskCounts::parse)
        .map(
            counts ->
                new WorkMeter.Counts(
                    counts.requests(),
                    counts.readBytes() + counts.writtenBytes(),
                    TimeUnit.MILLISECONDS.toNanos(counts.busyMillis()),
                    counts.inFlight()))
        .orElse(null);
  }

  private void announce(String disk, Condition before, Condition now) {
    if (now.isBad() && !before.isBad()) {
      counters.count(Counter.SLOW_DISK_VERDICTS);
      Counters.LOG.warn(
          "Headway finds that {} {}. It gets no new blocks, and high reads go round it.",
          disk,
          now.isFrozen()
              ? "has frozen"
              : "takes " + Math.round(now.slowness()) + " times as long as it should");
    } else if (before.isBad() && !now.isBad()) {
      Counters.LOG.info("Headway finds that {} has recovered.", disk);
    }
  }
}
