package dev.headway.datanode.volumes;

import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.read.RawReads;
import dev.headway.datanode.write.Writeback;
import dev.headway.settings.Mode;
import dev.headway.settings.ReadPath;
import org.jspecify.annotations.Nullable;

/** A volume with its raw reads and the writers of its disk, in one mode. */
public final class ServedVolume {
  public final Volume volume;
  public final RawReads raw;

  /** Shared with the disk's other volumes. Null, like the scheduler, when nothing takes turns. */
  public final @Nullable Writeback writeback;

  ServedVolume(Volume volume, RawReads raw, @Nullable Writeback writeback) {
    this.volume = volume;
    this.raw = raw;
    this.writeback = writeback;
  }

  ServedVolume in(Mode mode, @Nullable Writeback disk) {
    return new ServedVolume(
        new Volume(volume, mode, disk == null ? null : disk.scheduled), raw, disk);
  }

  /** The path that high reads take now. */
  public ReadPath path() {
    return raw.givenUp().isPresent() ? ReadPath.PLAIN : volume.choice.path;
  }

  public String pathReason() {
    return volume.choice.reason + raw.givenUp().map(why -> "; no more sgio: " + why).orElse("");
  }
}
