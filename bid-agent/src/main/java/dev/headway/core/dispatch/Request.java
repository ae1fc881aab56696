package dev.headway.core.dispatch;

import dev.headway.core.device.Head;
import dev.headway.core.device.Objective;
import dev.headway.core.share.ShareNode;
import dev.headway.core.share.TenantId;
import dev.headway.core.stream.Run;
import org.jspecify.annotations.Nullable;

/** One use of the disk that cannot be interrupted. Whoever asks for it does the I/O. */
public class Request extends Waiter {
  enum State {
    NEW,
    /** Behind more urgent work, or the budget. */
    WAITING,
    WAITING_FOR_TURN,
    AT_DISK,
    AT_DISK_IN_TURN,
    FINISHED
  }

  final long bytes;
  final @Nullable Run run;
  State state = State.NEW;
  long startedAtNanos;
  long overtakeAtNanos;
  long budgetNanos;
  long diskNanos;

  /** Whether less urgent work waits while it is at the disk. */
  boolean holdsBack;

  /** Whether the head was elsewhere. */
  boolean seeks = true;

  /** What the way to it takes, as a multiple of the mean. */
  double way = 1;

  long address = Head.NOWHERE;
  @Nullable Objective objective;
  long deadlineNanos = Long.MAX_VALUE;
  long askedAtNanos;

  /** Whether its tenant has lately read close by. */
  final boolean followsAnother;

  // What {@link HighReads} keeps of a read: when it should end, counted from its asking; how long
  // it has waited for company; and the disk time that high reads had had before it came.
  long plannedNanos;
  long gatheredNanos;
  long servedBeforeNanos;

  /** Its share and its place there. Null for work outside the shares that takes no turns. */
  @Nullable ShareNode<Line> share;

  @Nullable Flow flow;

  private final Runnable onStart;
  private volatile boolean started;

  /**
   * Describes a request.
   *
   * @param run the reads near which it lies, if it is a read
   * @param onStart runs when it may go to the disk, inside a call of the scheduler. It must not
   *     block
   */
  public Request(
      ServiceClass service, TenantId tenant, long bytes, @Nullable Run run, Runnable onStart) {
    super(service, tenant);
    this.bytes = bytes;
    this.run = run != null && run.isLocal() ? run : null;
    this.followsAnother = run != null && run.requests() > 1;
    this.onStart = onStart;
  }

  /**
   * Says how soon a read is wanted, before it is asked for. Only a high read is ever timed by it.
   *
   * @param nanos its deadline, counted from its asking; {@link Long#MAX_VALUE} if it has none
   */
  public final void aimAt(@Nullable Objective tenants, long nanos) {
    objective = tenants;
    deadlineNanos = nanos;
  }

  /** Says where it lies, before it is asked for, or else between its start and its finish. */
  public final void lieAt(long place) {
    address = place;
  }

  public final long bytes() {
    return bytes;
  }

  /** Whether it has been let go to the disk. */
  public final boolean isStarted() {
    return started;
  }

  /** Its run, if its tenant had read several times close by when it asked, and so may go on. */
  public final @Nullable Run run() {
    return run;
  }

  /** How long it was held so that others could go with it, once it is finished. */
  public final long gatheredNanos() {
    return gatheredNanos;
  }

  /** The disk time that it took, once it is finished. */
  public final long diskNanos() {
    return diskNanos;
  }

  /**
   * When a command that jumps the drive's queue should be sent, at most 2 ms after the start. Any
   * sooner, it would overtake a turn's last chunk, and the head would have to go back for that.
   */
  public final long overtakeAtNanos() {
    return overtakeAtNanos;
  }

  boolean writes() {
    return service.is(ServiceClass.Trait.FLUSHES);
  }

  final void start(boolean inTurn, long nowNanos) {
    state = inTurn ? State.AT_DISK_IN_TURN : State.AT_DISK;
    startedAtNanos = nowNanos;
    started = true;
    onStart.run();
  }
}
