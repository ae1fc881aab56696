package dev.headway.datanode.volumes;

import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.read.UncachedReads;
import dev.headway.datanode.write.Writeback;
import dev.headway.settings.Mode;
import dev.headway.settings.ReadPath;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A volume with its uncached reads and the writers of its disk, in one mode. */
public final class ServedVolume {
  public final Volume volume;
  public final UncachedReads uncached;

  /** Shared with the disk's other volumes. Null, like the scheduler, when nothing takes turns. */
  public final @Nullable Writeback writeback;

  /** Whether its disk has turned out to be an SSD. Requests under way may still use it. */
  final boolean steppedAside;

  ServedVolume(
      Volume volume, UncachedReads uncached, @Nullable Writeback writeback, boolean steppedAside) {
    this.steppedAside = steppedAside;
    this.volume = volume;
    this.uncached = uncached;
    this.writeback = writeback;
  }

  ServedVolume in(Mode mode, @Nullable Writeback disk) {
    return new ServedVolume(
        new Volume(volume, mode, disk == null ? null : disk.scheduled),
        uncached,
        disk,
        steppedAside);
  }

  ServedVolume aside(boolean aside) {
    return new ServedVolume(volume, uncached, writeback, aside);
  }

  /** The path that high reads take now. */
  public ReadPath path() {
    return whyNoMore().isPresent() ? ReadPath.PLAIN : volume.choice.path;
  }

  public String pathReason() {
    return volume.choice.reason
        + whyNoMore().map(why -> "; no more " + volume.choice.path + ": " + why).orElse("");
  }

  private Optional<String> whyNoMore() {
    Optional<String> givenUp = uncached.givenUp();
    return givenUp.isPresent() ? givenUp : volume.choice.lapse();
  }
}
