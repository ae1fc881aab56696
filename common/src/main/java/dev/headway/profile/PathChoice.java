package dev.headway.profile;

import dev.headway.disk.Disk;
import dev.headway.disk.KernelRelease;
import dev.headway.disk.RawReader;
import dev.headway.settings.DurationLimits;
import dev.headway.settings.ReadPath;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The read path that a volume gets, and why it gets no better one. {@code auto} takes a path only
 * if its priority reaches the drive. A path that is asked for by name need only leave the host with
 * it, and the reason then says what the drive lacks.
 */
public final class PathChoice {
  /** What a process can do on one volume. The DataNode tries; {@code headway doctor} foretells. */
  public interface Trials {
    KernelRelease kernel();

    /** Whether it may set I/O class RT. */
    boolean canUseRealtime();

    /** Returns if direct reads carry their thread's priority, and otherwise throws the reason. */
    void tryDirect() throws IOException;

    /**
     * Returns if it can read the volume raw, and otherwise throws with the reason.
     *
     * @param force as for {@link RawReader#open}
     */
    void tryRaw(boolean force) throws IOException;
  }

  private static final String NO_NCQ_PRIORITY = "the drive has duration limits, not NCQ priority";

  public final ReadPath path;

  /** Whether the path {@code kernel} has to read past the page cache to keep its priority. */
  public final boolean direct;

  /** Why some or all high reads have no priority at the drive, although the path is not plain. */
  public final Optional<String> shortfall;

  public final String reason;
  private final Supplier<Optional<String>> lapse;

  private PathChoice(
      ReadPath path,
      boolean direct,
      Optional<String> shortfall,
      String reason,
      Supplier<Optional<String>> lapse) {
    this.path = path;
    this.direct = direct;
    this.shortfall = shortfall;
    this.reason = reason + shortfall.map(why -> "; but " + why).orElse("");
    this.lapse = lapse;
  }

  /** Tries what the setting asks for. Whatever does not work ends in the plain path. */
  public static PathChoice of(ReadPath asked, Disk disk, DurationLimits limits, Trials trials) {
    String reason = "headway.read.path is " + asked;
    boolean auto = asked == ReadPath.AUTO;
    if (auto || asked == ReadPath.KERNEL) {
      try {
        return kernel(auto, disk, limits, trials, reason);
      } catch (IOException e) {
        reason += "; not kernel: " + e.getMessage();
      }
    }
    if (auto || asked == ReadPath.SGIO) {
      try {
        return sgio(auto, disk, trials, reason);
      } catch (IOException e) {
        reason += "; not sgio: " + e.getMessage();
      }
    }
    return new PathChoice(ReadPath.PLAIN, false, Optional.empty(), reason, Optional::empty);
  }

  /** Why {@code auto} would take this path no longer, if a switch of the drive has changed. */
  public Optional<String> lapse() {
    return lapse.get();
  }

  private static PathChoice kernel(
      boolean auto, Disk disk, DurationLimits limits, Trials trials, String reason)
      throws IOException {
    Supplier<Optional<String>> atDrive = () -> whyRealtimeIsIgnored(disk, limits);
    Optional<String> shortfall = refuseIf(auto, atDrive.get());
    KernelRelease kernel = trials.kernel();
    if (!trials.canUseRealtime()) {
      throw new IOException(
          kernel.allowsRealtimeToNice()
              ? "I/O class RT needs CAP_SYS_NICE"
              : "I/O class RT needs CAP_SYS_ADMIN before Linux 5.10");
    }
    boolean direct = !kernel.prioritisesBufferedReads(disk);
    String buffered = "buffered reads carry no priority on " + kernel;
    if (direct) {
      try {
        trials.tryDirect();
      } catch (IOException e) {
        throw new IOException(buffered + ", and " + e.getMessage(), e);
      }
    }
    if (!shortfall.isPresent()
        && disk.durationLimitsEnabled()
        && limits.hintFor(Optional.empty()) == 0) {
      shortfall = Optional.of("all duration limits abort, so a read with no deadline gets none");
    }
    String how = direct ? "; by direct reads, as " + buffered : "";
    return new PathChoice(
        ReadPath.KERNEL, direct, shortfall, reason + how, auto ? atDrive : Optional::empty);
  }

  private static PathChoice sgio(boolean auto, Disk disk, Trials trials, String reason)
      throws IOException {
    Supplier<Optional<String>> atDrive =
        () -> disk.durationLimitsEnabled() ? Optional.of(NO_NCQ_PRIORITY) : Optional.empty();
    Optional<String> shortfall = refuseIf(auto, atDrive.get());
    trials.tryRaw(!auto);
    return new PathChoice(
        ReadPath.SGIO, false, shortfall, reason, auto ? atDrive : Optional::empty);
  }

  private static Optional<String> whyRealtimeIsIgnored(Disk disk, DurationLimits limits) {
    if (disk.durationLimitsEnabled()) {
      return limits.isEmpty()
          ? Optional.of(NO_NCQ_PRIORITY + ", and headway.deadline.limits lists none")
          : Optional.empty();
    }
    if (!disk.ncqPriorityEnabled()) {
      return Optional.of("the drive's priority switch in sysfs is absent or off");
    }
    // Only a queued command has the priority field.
    return disk.attribute("device/queue_depth")
        .filter("1"::equals)
        .map(depth -> "NCQ is off, as the drive's queue_depth in sysfs is 1");
  }

  private static Optional<String> refuseIf(boolean auto, Optional<String> shortfall)
      throws IOException {
    if (auto && shortfall.isPresent()) {
      throw new IOException(shortfall.get());
    }
    return shortfall;
  }
}
