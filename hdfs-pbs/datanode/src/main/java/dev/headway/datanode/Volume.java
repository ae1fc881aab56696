package dev.headway.datanode;

import dev.headway.settings.ReadPath;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A DataNode's folder on a hard disk. */
final class Volume {
  final String diskName;

  /** Shared with the disk's other volumes. Null, like the gate, when turns are off. */
  final @Nullable Writeback writeback;

  final @Nullable Gate gate;
  final RawReads raw;
  private final boolean kernelPath;
  private final List<Duration> durationLimits;

  Volume(
      String diskName,
      @Nullable Writeback writeback,
      PathChoice choice,
      RawReads raw,
      List<Duration> durationLimits) {
    this.diskName = diskName;
    this.writeback = writeback;
    this.gate = writeback == null ? null : writeback.gate;
    this.raw = raw;
    this.kernelPath = choice.path == ReadPath.KERNEL;
    this.durationLimits = durationLimits;
  }

  boolean isKernelPath() {
    return kernelPath;
  }

  /** Whether the disk's scheduler has given up, which leaves the volume to stock Hadoop. */
  boolean isAbandoned() {
    return gate != null && gate.isStopped();
  }

  int hintFor(Optional<Duration> deadline) {
    return deadline.isPresent() ? hintFor(deadline.get(), durationLimits) : 0;
  }

  /**
   * The drive's descriptor, counted from 1, with the longest limit within the deadline, or else the
   * shortest that it has. 0, for no hint, if it has none.
   */
  static int hintFor(Duration deadline, List<Duration> limits) {
    Optional<Duration> within =
        limits.stream().filter(limit -> limit.compareTo(deadline) <= 0).max(Duration::compareTo);
    return limits.isEmpty()
        ? 0
        : 1 + limits.indexOf(within.orElseGet(() -> Collections.min(limits)));
  }
}
