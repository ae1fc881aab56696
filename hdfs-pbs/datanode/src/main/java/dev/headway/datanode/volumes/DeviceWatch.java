package dev.headway.datanode.volumes;

import dev.headway.core.device.Behaviour;
import dev.headway.core.device.ScatteredRead;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.disk.Disk;
import dev.headway.profile.ScatteredReads;
import dev.headway.threads.Loop;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows how the devices behave whose kind no setting gives. It has one thread for its reads, for
 * which nobody waits: while a frozen disk holds that thread, the verdicts stay as they are.
 */
public final class DeviceWatch {
  /** As {@link ScatteredReads#read}. */
  public interface Probe {
    Optional<ScatteredRead> read(Path volume, Disk disk) throws IOException;
  }

  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** An SSD that sleeps takes milliseconds to wake, which must slow only a few of the reads. */
  private static final int BURST_READS = 4;

  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final class Device {
    final Disk disk;
    final Behaviour behaviour;
    long retryNanos;
    volatile List<Path> folders = Collections.emptyList();
    volatile Optional<Behaviour.Verdict> verdict = Optional.empty();

    Device(Disk disk, long nowNanos) {
      this.disk = disk;
      this.behaviour = new Behaviour(disk.isRotational(), nowNanos);
      this.retryNanos = nowNanos;
    }
  }

  private final Probe probe;
  private final DescriptorShare descriptors;
  private final Counters counters;
  private final LongSupplier clock;

  /** By the kernel's name, so that the volumes of one device get one verdict. Replaced whole. */
  private volatile Map<String, Device> devices = Collections.emptyMap();

  private volatile boolean paused;
  private @Nullable Loop loop;

  public DeviceWatch(
      Probe probe, DescriptorShare descriptors, Counters counters, LongSupplier clock) {
    this.probe = probe;
    this.descriptors = descriptors;
    this.counters = counters;
    this.clock = clock;
  }

  /** Empty while only its name is known. */
  Optional<Behaviour.Verdict> verdictOn(Disk disk) {
    Device device = devices.get(disk.deviceName());
    return device == null ? Optional.empty() : device.verdict;
  }

  /**
   * Watches these folders' disks and no others. With none, its thread ends.
   *
   * @param onChange runs on that thread when a device is to be treated otherwise
   */
  void follow(Map<Path, Disk> folders, Runnable onChange) {
    Map<String, Device> present = new HashMap<>();
    Map<Device, List<Path>> foldersOf = new HashMap<>();
    folders.forEach(
        (folder, disk) -> {
          Device device =
              present.computeIfAbsent(
                  disk.deviceName(),
                  name -> devices.getOrDefault(name, new Device(disk, clock.getAsLong())));
          foldersOf.computeIfAbsent(device, any -> new ArrayList<>()).add(folder);
        });
    foldersOf.forEach((device, own) -> device.folders = own);
    devices = present;
    if (loop == null && !present.isEmpty()) {
      loop =
          new Loop(
              "headway-devices",
              PAUSE,
              () -> look(onChange),
              () -> {},
              cause -> counters.fault("could not judge a device", cause));
    } else if (loop != null && present.isEmpty()) {
      loop.stop(Duration.ZERO);
      loop = null;
    }
  }

  /** While it is paused it reads nothing. */
  void pause(boolean pause) {
    paused = pause;
  }

  /** Makes a few reads of each device that is due. */
  synchronized void look(Runnable onChange) {
    for (Device device : devices.values()) {
      boolean seeks = device.behaviour.seeks();
      Optional<Behaviour.Verdict> before = device.verdict;
      for (int i = 0; i < BURST_READS && isDue(device); i++) {
        read(device);
      }
      device.verdict = device.behaviour.verdict();
      // A name may have changed since it was read, so a first verdict can be a change too.
      if (device.behaviour.seeks() != seeks || device.verdict.isPresent() != before.isPresent()) {
        onChange.run();
      }
    }
  }

  private boolean isDue(Device device) {
    long nowNanos = clock.getAsLong();
    return !paused && nowNanos - device.retryNanos >= 0 && device.behaviour.isDue(nowNanos);
  }

  @SuppressWarnings("try") // The lease is only held.
  private void read(Device device) {
    List<Path> folders = device.folders;
    Path folder = folders.get(ThreadLocalRandom.current().nextInt(folders.size()));
    Optional<ScatteredRead> read = Optional.empty();
    try (Closeable lease = descriptors.takeSlow(ScatteredReads.DESCRIPTORS, () -> {})) {
      read = probe.read(folder, device.disk);
    } catch (IOException e) {
      // Blocks come and go, and a sick disk is for Hadoop to find.
      Counters.LOG.debug("Cannot time a read in {}", folder, e);
    }
    if (read.isPresent()) {
      device.behaviour.add(read.get(), clock.getAsLong());
    } else {
      device.retryNanos = clock.getAsLong() + RETRY_NANOS;
    }
  }
}
