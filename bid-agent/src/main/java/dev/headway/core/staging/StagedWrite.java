package dev.headway.core.staging;

import dev.headway.core.dispatch.Chunk;
import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.dispatch.Stream;
import dev.headway.core.share.TenantId;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A writer whose dirty pages wait for its turns, and who is paused if they grow too many. */
public abstract class StagedWrite extends Stream {
  /** How far ahead of its disk a writer may be, as a multiple of the usual. */
  public enum Lead {
    USUAL(1),
    /** A memstore flush that is held up blocks puts, so it is the last to be slowed. */
    FLUSH(4),
    /** A write-ahead log is never slowed, unless it is a bulk stream by that name. */
    LOG(Double.POSITIVE_INFINITY);

    private final double factor;

    Lead(double factor) {
      this.factor = factor;
    }
  }

  /** The longest pause: under the 300 ms at which the DataNode before logs a slow pipeline. */
  public static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** Closed blocks hold their descriptors until they are old, however patient the flusher is. */
  private static final long LATEST_OLD_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** What a writer that syncs gathers before it is written out: enough to pay for a seek. */
  private static final long SEEK_WORTH_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** Is told of an urgent writer's packets. */
  public final BulkWatch watch = new BulkWatch();

  private final DiskScheduler scheduler;
  private final Leads leads;
  private final Lead lead;
  private boolean due;
  private boolean syncs;
  private boolean writingOut;
  private boolean aging;
  private boolean usesMemory;
  private long dirtySinceNanos;

  protected StagedWrite(ServiceClass service, TenantId tenant, Lead lead, Leads leads) {
    super(service, tenant, Direction.WRITE);
    this.lead = lead;
    this.scheduler = leads.scheduler;
    this.leads = leads;
  }

  /** What has been written and is not yet on the disk. */
  protected abstract long dirtyBytes();

  /** The chunk that writes the oldest dirty pages out, or null if there is none. */
  protected abstract @Nullable Chunk write(long mostBytes);

  /** Takes a share of the memory, or gives it back. Nearly idle files must not shrink others'. */
  public final void countMemory() {
    usesMemory = leads.count(usesMemory, dirtyBytes() >= StagingMemory.LEAST_SHARE_BYTES);
  }

  /** Whether the writer should pause. */
  public final boolean isTooFarAhead(long slackBytes) {
    Lead granted = lead == Lead.LOG && watch.isBulk() ? Lead.USUAL : lead;
    return dirtyBytes() > granted.factor * leads.bytes(this) + slackBytes;
  }

  /** Whether writing out early would protect anybody from the kernel's flusher. */
  protected final boolean isInAnybodysWay() {
    return scheduler.isProtecting();
  }

  /** Notes that the writer waits for its pages to be synced, and so gains nothing by a lead. */
  public final void expectSyncs() {
    syncs = true;
  }

  /** Asks for a turn however little is dirty. The caller then tells the scheduler. */
  public final void makeDue() {
    due = true;
  }

  /**
   * Whether it has had something to write out for so long that it should be made due.
   *
   * @param expiryNanos the age at which the kernel's flusher steps in. Two thirds of it are left
   *     for the turn to come round.
   */
  public final boolean isOld(boolean hasAny, long nowNanos, long expiryNanos) {
    dirtySinceNanos = aging ? dirtySinceNanos : nowNanos;
    aging = hasAny;
    return aging && nowNanos - dirtySinceNanos >= Math.min(LATEST_OLD_NANOS, expiryNanos / 3);
  }

  /**
   * Less than a least share is left to grow old: a log would otherwise seek every second. Writing a
   * file out slows its writer, so a burst that is in nobody's way first uses its lead.
   */
  @Override
  public final Demand demand() {
    writingOut =
        isInHurry()
            && (writingOut
                || syncs
                || isInAnybodysWay()
                || dirtyBytes() >= leads.bytes(this) - scheduler.turnBytes());
    if (due || writingOut) {
      return Demand.FULL;
    }
    return dirtyBytes() >= StagingMemory.LEAST_SHARE_BYTES ? Demand.SOME : Demand.NONE;
  }

  /** Whether it has a whole turn's worth. */
  @Override
  public final boolean isInHurry() {
    long turnBytes = Math.min(scheduler.turnBytes(), leads.mostBytes() / 2);
    return dirtyBytes()
        >= (syncs ? Math.min(turnBytes, scheduler.bytesIn(SEEK_WORTH_NANOS)) : turnBytes);
  }

  @Override
  public final @Nullable Chunk nextChunk(long mostBytes) {
    Chunk chunk = write(mostBytes);
    writingOut = chunk != null;
    due &= chunk != null;
    aging &= chunk != null;
    return chunk;
  }
}
