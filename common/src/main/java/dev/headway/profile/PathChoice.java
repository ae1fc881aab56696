package dev.headway.profile;

import dev.headway.disk.Disk;
import dev.headway.disk.RawReader;
import dev.headway.settings.ReadPath;
import java.io.IOException;

/** The read path that a volume gets, and why it gets no better one. */
public final class PathChoice {
  /** What a process can do on one volume. The DataNode tries; {@code headway doctor} foretells. */
  public interface Trials {
    /** Whether it may set I/O class RT. */
    boolean canUseRealtime();

    /**
     * Returns if it can read the volume raw, and otherwise throws with the reason.
     *
     * @param force as for {@link RawReader#open}
     */
    void tryRaw(boolean force) throws IOException;
  }

  public final ReadPath path;
  public final String reason;

  private PathChoice(ReadPath path, String reason) {
    this.path = path;

    this.reason = reason;
  }

  /** Tries what the setting asks for. Whatever does not work ends in the plain path. */
  public static PathChoice of(ReadPath asked, Disk disk, Trials trials) {
    StringBuilder reason = new StringBuilder("headway.read.path is " + asked);
    boolean switchedOn = disk.ncqPriorityEnabled() || disk.durationLimitsEnabled();
    if (asked == ReadPath.KERNEL || (asked == ReadPath.AUTO && switchedOn)) {
      if (trials.canUseRealtime()) {
        return new PathChoice(ReadPath.KERNEL, reason.toString());
      }
      reason.append("; not kernel: I/O class RT needs CAP_SYS_NICE");
    } else if (asked == ReadPath.AUTO) {
      reason.append("; not kernel: the drive's priority switch in sysfs is absent or off");
    }
    if (asked == ReadPath.SGIO || asked == ReadPath.AUTO) {
      try {
        trials.tryRaw(asked == ReadPath.SGIO);
        return new PathChoice(ReadPath.SGIO, reason.toString());
      } catch (IOException e) {
        reason.append("; not sgio: ").append(e.getMessage());
      }
    }
    return new PathChoice(ReadPath.PLAIN, reason.toString());
  }
}
