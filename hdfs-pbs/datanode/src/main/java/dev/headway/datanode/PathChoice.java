package dev.headway.datanode;

import dev.headway.disk.Disk;
import dev.headway.disk.IoPriority;
import dev.headway.disk.RawReader;
import dev.headway.settings.ReadPath;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The read path that a volume gets, and why it gets no better one. */
final class PathChoice {
  final ReadPath path;
  final RawReads.@Nullable Device reader;
  final String reason;

  private PathChoice(ReadPath path, RawReads.@Nullable Device reader, String reason) {
    this.path = path;
    this.reader = reader;
    this.reason = reason;
  }

  /** Tries what the setting asks for. Whatever does not work ends in the plain path. */
  static PathChoice of(ReadPath asked, Path folder, Disk disk, @Nullable Path rawDevice) {
    StringBuilder reason = new StringBuilder("headway.read.path is " + asked);
    boolean switchedOn = disk.ncqPriorityEnabled() || disk.durationLimitsEnabled();
    if (asked == ReadPath.KERNEL || (asked == ReadPath.AUTO && switchedOn)) {
      if (canUseRealtime()) {
        return new PathChoice(ReadPath.KERNEL, null, reason.toString());
      }
      reason.append("; not kernel: I/O class RT needs CAP_SYS_NICE");
    } else if (asked == ReadPath.AUTO) {
      reason.append("; not kernel: the drive's priority switch in sysfs is absent or off");
    }
    if (asked == ReadPath.SGIO || asked == ReadPath.AUTO) {
      RawReader reader = null;
      try {
        reader = RawReader.open(folder, rawDevice, asked == ReadPath.SGIO);
        reader.probe(folder);
        return new PathChoice(ReadPath.SGIO, RawReads.Device.of(reader), reason.toString());
      } catch (IOException e) {
        IOUtils.closeStream(reader);
        reason.append("; not sgio: ").append(e.getMessage());
      }
    }
    return new PathChoice(ReadPath.PLAIN, null, reason.toString());
  }

  private static boolean canUseRealtime() {
    try {
      int former = IoPriority.current();
      IoPriority.set(IoPriority.realtime(0));
      IoPriority.set(former);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
