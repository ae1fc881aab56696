package dev.headway.hbase.internal;

import static dev.headway.hbase.internal.CallKind.BULK;
import static dev.headway.hbase.internal.CallKind.HIGH;
import static dev.headway.hbase.internal.CallKind.HIGH_SCAN;
import static dev.headway.hbase.internal.CallKind.NORMAL;
import static dev.headway.hbase.internal.CallKind.SCAN;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides which calls may have a handler of one pool, and holds the others. It has no threads, no
 * lock and no clock.
 *
 * <p>Each {@link CallKind}, with all that are less urgent, may hold only part of the handlers. Held
 * calls go by rank, and within a kind the tenant with the fewest calls running is next. Holding
 * must protect somebody: until a high call is seen, normal calls pass in any number and wait in
 * HBase's own queue. Nothing starves, since each kind has a floor of handlers, and a call that has
 * used half of its patience goes first. At the end of its patience it goes whatever the limits.
 */
final class CallOrder<C> {
  /** How long after an urgent call room is kept for the next. */
  static final long LATELY_NANOS = TimeUnit.MINUTES.toNanos(10);

  private static final int FLOOR_ONE_IN = 15;
  private static final int ALWAYS_LEFT_ONE_IN = 10;
  private static final CallKind[] KINDS = CallKind.values();

  /** One call, from its arrival to its end. */
  static final class Ticket<C> {
    final C call;
    final CallKind kind;
    private final String tenant;
    private @Nullable Lane<C> lane;
    private long number;
    private long lateAtNanos;
    private long dueAtNanos;

    Ticket(C call, CallKind kind, String tenant) {
      this.call = call;
      this.kind = kind;
      this.tenant = tenant;
    }
  }

  /** One tenant's calls of one kind. */
  private static final class Lane<C> {
    int running;
    @Nullable Set<Ticket<C>> held;
  }

  /** All calls of one kind. */
  private static final class Line<C> {
    final Map<String, Lane<C>> lanes = new HashMap<>();
    final Set<Lane<C>> waiting = new LinkedHashSet<>();
    int running;
    int held;
  }

  private final int handlers;
  private final Map<CallKind, Line<C>> lines = new EnumMap<>(CallKind.class);
  private final NavigableSet<Ticket<C>> byDueTime;
  private int running;
  private long arrivals;
  private long highUntilNanos;
  private long shortUntilNanos;
  private long rivalsUntilNanos;
  private @Nullable String lastHighTenant;

  CallOrder(int handlers, long nowNanos) {
    this.handlers = handlers;
    highUntilNanos = nowNanos;
    shortUntilNanos = nowNanos;
    rivalsUntilNanos = nowNanos;
    byDueTime =
        new TreeSet<>(
            Comparator.<Ticket<C>>comparingLong(ticket -> ticket.dueAtNanos - nowNanos)
                .thenComparingLong(ticket -> ticket.number));
    for (CallKind kind : KINDS) {
      lines.put(kind, new Line<>());
    }
  }

  /** Whether a new call may run at once. If so it now counts as running; if not, {@link #hold}. */
  boolean tryStart(Ticket<C> ticket, long nowNanos) {
    notice(ticket, nowNanos);
    Line<C> line = line(ticket.kind);
    Lane<C> lane = line.lanes.get(ticket.tenant);
    boolean overtakes = lane != null && lane.held != null;
    if (overtakes || !hasRoom(ticket.kind, lane == null ? 0 : lane.running, nowNanos)) {
      return false;
    }
    start(ticket, lane == null ? laneOf(ticket) : lane);
    return true;
  }

  /** Keeps a call for {@link #next}, which gives it back within its patience. */
  void hold(Ticket<C> ticket, long patienceNanos, long nowNanos) {
    ticket.number = arrivals++;
    ticket.lateAtNanos = nowNanos + patienceNanos / 2;
    ticket.dueAtNanos = nowNanos + patienceNanos;
    Lane<C> lane = laneOf(ticket);
    if (lane.held == null) {
      lane.held = new LinkedHashSet<>();
      line(ticket.kind).waiting.add(lane);
    }
    lane.held.add(ticket);
    line(ticket.kind).held++;
    byDueTime.add(ticket);
  }

  /** A held call that may run now, and counts as running. Ask until there is none. */
  @Nullable Ticket<C> next(long nowNanos) {
    if (byDueTime.isEmpty()) {
      return null;
    }
    Ticket<C> first = byDueTime.first();
    boolean late = nowNanos - first.lateAtNanos >= 0;
    if (nowNanos - first.dueAtNanos >= 0 || (late && hasRoomIfLate(first.kind))) {
      return release(first);
    }
    Ticket<C> best = null;
    for (CallKind kind : KINDS) {
      Ticket<C> head = headOf(kind, nowNanos);
      if (head != null && (best == null || goesBefore(head, best))) {
        best = head;
      }
    }
    return best == null ? null : release(best);
  }

  /** Any held call, whatever the limits. It counts as running. */
  @Nullable Ticket<C> any() {
    return byDueTime.isEmpty() ? null : release(byDueTime.first());
  }

  /** A running call is over. Does nothing for any other. */
  void finish(Ticket<C> ticket) {
    Lane<C> lane = ticket.lane;
    if (lane != null) {
      ticket.lane = null;
      Line<C> line = line(ticket.kind);
      running--;
      line.running--;
      if (--lane.running == 0 && lane.held == null) {
        line.lanes.remove(ticket.tenant);
      }
    }
  }

  int held() {
    return byDueTime.size();
  }

  int held(CallKind kind) {
    return line(kind).held;
  }

  /** Whether only normal calls run, and none was high lately: then all is as on stock. */
  boolean isPlain(long nowNanos) {
    return running == line(NORMAL).running && !isBefore(highUntilNanos, nowNanos);
  }

  private void notice(Ticket<C> ticket, long nowNanos) {
    long untilNanos = nowNanos + LATELY_NANOS;
    if (ticket.kind.rank == HIGH.rank) {
      if (isBefore(highUntilNanos, nowNanos) && !ticket.tenant.equals(lastHighTenant)) {
        rivalsUntilNanos = untilNanos;
      }
      lastHighTenant = ticket.tenant;
      highUntilNanos = untilNanos;
    }
    if (ticket.kind.compareTo(SCAN) < 0) {
      shortUntilNanos = untilNanos;
    }
  }

  private boolean hasRoom(CallKind kind, int tenantsRunning, long nowNanos) {
    boolean forHigh = isBefore(highUntilNanos, nowNanos);
    if (forHigh && running >= handlers) {
      return false;
    }
    if (kind == HIGH) {
      return tenantsRunning < NORMAL.limit(handlers) || !isBefore(rivalsUntilNanos, nowNanos);
    }
    if (forHigh && !leavesRoomForHigh()) {
      return false;
    }
    if (kind.compareTo(SCAN) < 0) {
      return true;
    }
    int scans = line(SCAN).running + line(BULK).running;
    if (!isBefore(shortUntilNanos, nowNanos)) {
      return scans < handlers - handlers / ALWAYS_LEFT_ONE_IN;
    }
    // Above its floor, bulk work also gives up a handler for each that others use.
    boolean yields = kind == BULK && line(BULK).running >= Math.max(1, floor());
    return scans < SCAN.limit(handlers) && !(yields && running >= BULK.limit(handlers));
  }

  private boolean leavesRoomForHigh() {
    return running - line(HIGH).running < HIGH_SCAN.limit(handlers);
  }

  private boolean hasRoomIfLate(CallKind kind) {
    return running < handlers && (kind == HIGH || leavesRoomForHigh());
  }

  /** The oldest call of the tenant that has the fewest running, if there is room for it. */
  private @Nullable Ticket<C> headOf(CallKind kind, long nowNanos) {
    Lane<C> least = null;
    for (Lane<C> lane : line(kind).waiting) {
      if (least == null || lane.running < least.running) {
        least = lane;
      }
    }
    return least != null && least.held != null && hasRoom(kind, least.running, nowNanos)
        ? least.held.iterator().next()
        : null;
  }

  private boolean goesBefore(Ticket<C> one, Ticket<C> other) {
    int ahead = placeOf(other.kind) - placeOf(one.kind);
    return ahead > 0 || (ahead == 0 && one.number < other.number);
  }

  private int placeOf(CallKind kind) {
    return kind.rank - (line(kind).running < floor() ? KINDS.length : 0);
  }

  private int floor() {
    return handlers / FLOOR_ONE_IN;
  }

  private Ticket<C> release(Ticket<C> ticket) {
    Line<C> line = line(ticket.kind);
    Lane<C> lane = laneOf(ticket);
    byDueTime.remove(ticket);
    line.held--;
    // To the back, so that tenants with as many running take turns.
    line.waiting.remove(lane);
    if (lane.held != null && lane.held.remove(ticket) && !lane.held.isEmpty()) {
      line.waiting.add(lane);
    } else {
      lane.held = null;
    }
    start(ticket, lane);
    return ticket;
  }

  private void start(Ticket<C> ticket, Lane<C> lane) {
    ticket.lane = lane;
    lane.running++;
    line(ticket.kind).running++;
    running++;
  }

  private Lane<C> laneOf(Ticket<C> ticket) {
    return line(ticket.kind).lanes.computeIfAbsent(ticket.tenant, any -> new Lane<>());
  }

  private Line<C> line(CallKind kind) {
    return Objects.requireNonNull(lines.get(kind));
  }

  private static boolean isBefore(long endNanos, long nowNanos) {
    return endNanos - nowNanos > 0;
  }
}
