package dev.headway.core.dispatch;

import static dev.headway.core.dispatch.ServiceClass.TURNS;

import dev.headway.core.device.Attainment;
import dev.headway.core.device.CostModel;
import dev.headway.core.device.DiskCosts;
import dev.headway.core.device.InFlightBudget;
import dev.headway.core.device.Learnt;
import dev.headway.core.device.Load;
import dev.headway.core.dispatch.Request.State;
import dev.headway.core.dispatch.ServiceClass.Entry;
import dev.headway.core.dispatch.ServiceClass.Trait;
import dev.headway.core.journal.DiskUse;
import dev.headway.core.share.Level;
import dev.headway.core.share.Ranks;
import dev.headway.core.share.ShareNode;
import dev.headway.core.share.ShareTree;
import dev.headway.core.share.Shares;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may touch one disk.
 *
 * <p>A drive serves its queue by shortest seek, so a sequential stream starves everything else in
 * it. The cure is to keep that queue short and to choose on the host. Four things decide:
 *
 * <ul>
 *   <li>The {@link ServiceClass} of a request gives its rank. Work at the disk holds less urgent
 *       work back, but leaves it a {@link Reserve}. {@link HighReads} gathers urgent reads, and
 *       keeps them fair.
 *   <li>The {@link ShareTree} says whose turn it is, and who has credit to go out of turn.
 *   <li>The {@link InFlightBudget} says how much may be at the disk, and so how long a chunk is.
 *   <li>All that waits has a due time, at which it goes whatever the other three say.
 * </ul>
 *
 * <p>Nothing changes between calls but with time, and {@link #sleepNanos} says exactly when.
 */
public final class DiskScheduler {
  /** Beyond one turn, this much disk time may be taken ahead of a share's turn, or saved up. */
  private static final long CREDIT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final CostModel costs;
  private final InFlightBudget budget;
  private final Books books;
  private final ShareTree<Line> tree;
  private final Turns turns;
  private final Streams streams;
  private final DueTimes dueTimes = new DueTimes();
  private final HighReads highReads;
  private final DiskUse use;
  private final RankList ranks;

  private Limits limits;
  private Shares shares;
  private long nowNanos;
  private int requests;

  /** The stream whose turn it is, if it may send a chunk now. */
  private @Nullable StreamFlow nextStream;

  /** How long the turn's next chunk waits for the journal's log, or for the drive's cache. */
  private long untilChunkNanos;

  /** {@code start} is where the learning of the disk begins. */
  public DiskScheduler(Limits limits, Shares shares, DiskCosts start, long nowNanos) {
    this.limits = limits;
    this.shares = shares;
    this.nowNanos = nowNanos;
    this.costs = new CostModel(start);
    this.budget = new InFlightBudget(limits.goal, costs, TURNS + 1, nowNanos);
    this.books = new Books(costs, budget, nowNanos);
    this.highReads = new HighReads(costs, budget, nowNanos);
    this.use = new DiskUse(nowNanos);
    this.tree = new ShareTree<>(Line::new, this::creditNanos);
    this.streams = new Streams(limits, tree, costs, dueTimes, this::holdShare, nowNanos);
    this.turns = streams.turns;
    this.ranks = new RankList(turns);
  }

  /** Changes the limits and shares, also for work that is waiting. */
  public void configure(Limits newLimits, Shares newShares, long timeNanos) {
    elapse(timeNanos);
    limits = newLimits;
    shares = newShares;
    budget.aimAt(limits.goal);
    rank(ServiceClass.URGENT).reserve.keep(limits.floorShare);
    for (Waiter waiter : dueTimes.all()) {
      if (waiter instanceof Request) {
        withdraw((Request) waiter);
        leaveShare((Request) waiter);
        route((Request) waiter);
      }
    }
    streams.configure(limits);
    dispatch();
  }

  /** Changes the order of the jobs. */
  public void rankJobs(Ranks order, long timeNanos) {
    elapse(timeNanos);
    tree.rank(order);
    dispatch();
  }

  /** Asks for the disk. Every request must be given to {@link #finish}, started or not. */
  public void ask(Request request, long timeNanos) {
    elapse(timeNanos);
    requests++;
    use.begin();
    if (request.service.is(Trait.PROTECTED)) {
      budget.protect(request.service.rank, nowNanos);
      budget.afford(HighReads.affordedNanos(request), nowNanos);
    }
    highReads.asked(request, nowNanos);
    if (!request.service.is(Trait.FLUSHES)) {
      use.read(nowNanos);
    }
    route(request);
    dispatch();
    if (!request.isStarted()) {
      long patienceNanos = Math.min(limits.patienceNanos(), highReads.patienceNanos(request));
      dueTimes.set(request, nowNanos + patienceNanos);
    }
  }

  /** Ends a request or a chunk, or withdraws one that still waits. A second call does nothing. */
  public void finish(Request request, long timeNanos) {
    elapse(timeNanos);
    if (request.state != State.NEW && request.state != State.FINISHED) {
      if (request.isStarted()) {
        settle(request);
      } else {
        withdraw(request);
        dueTimes.clear(request);
      }
      highReads.finished(request, nowNanos);
      leaveShare(request);
      request.state = State.FINISHED;
      requests -= request instanceof Chunk ? 0 : 1;
      use.end(nowNanos);
    }
    dispatch();
  }

  /** Says that a stream has new work. Call it each time: the gaps set the stream's wait timer. */
  public void join(Stream stream, long timeNanos) {
    elapse(timeNanos);
    streams.arrive(stream.flow);
    dispatch();
  }

  /** Whether {@link #nextChunk} is worth calling. */
  public boolean hasChunk() {
    return nextStream != null || (streams.anyOverdue() && budget.admitsChunk(TURNS));
  }

  /** A chunk to start now, or null. */
  public @Nullable Chunk nextChunk(long timeNanos) {
    advance(timeNanos);
    Chunk chunk = null;
    while (chunk == null && hasChunk()) {
      StreamFlow overdue = streams.nextOutOfTurn();
      StreamFlow flow = overdue == null ? nextStream : overdue;
      chunk = flow == null ? null : streams.take(flow, budget.chunkBytes(TURNS, nowNanos));
      if (chunk != null) {
        use.begin();
        start(chunk, true);
      }
      dispatch();
    }
    return chunk;
  }

  /** Lets time pass, and starts the requests that may go. */
  public void advance(long timeNanos) {
    elapse(timeNanos);
    dispatch();
  }

  /**
   * How long after the last call to {@link #advance}; {@link Long#MAX_VALUE} if there is no need.
   */
  public long sleepNanos() {
    long nanos = Math.min(dueTimes.untilFirstNanos(nowNanos), turns.untilChangeNanos());
    nanos = Math.min(nanos, highReads.untilReleaseNanos());
    nanos = untilChunkNanos > 0 ? Math.min(nanos, untilChunkNanos) : nanos;
    return Math.min(nanos, ranks.untilChangeNanos());
  }

  /**
   * Books what a reader has read by itself, and says whether it may go on so. A stream that is in
   * nobody's way, and has nobody to take turns with, needs no scheduler.
   */
  public boolean goesAlone(Stream reader, long bytes, long timeNanos) {
    elapse(timeNanos);
    use.begin();
    use.end(nowNanos);
    books.untimed(bytes);
    ShareNode<Line> share = holdShare(reader);
    boolean capped = tree.hasCap(share);
    tree.release(share);
    return !capped && budget.isUnlimited(TURNS, nowNanos) && streams.goesAlone(reader.flow);
  }

  /** Says that a stream is over, so that it is nobody's company. */
  public void forget(Stream stream) {
    streams.forget(stream.flow);
  }

  /** How long a turn is at most. */
  public long turnBytes() {
    return limits.turnBytes(costs);
  }

  /** How much a stream moves in this time. */
  public long bytesIn(long nanos) {
    return costs.bytesIn(nanos);
  }

  /** How long a chunk is now. */
  public long chunkBytes() {
    return budget.chunkBytes(TURNS, nowNanos);
  }

  /** Whether there has lately been work whose latency streams could harm. */
  public boolean isProtecting() {
    return budget.isTight(TURNS, nowNanos);
  }

  /** Notes work of this class that has turned out to be short, and so to want low latency. */
  public void protect(ServiceClass service, long timeNanos) {
    elapse(timeNanos);
    budget.protect(service.rank, nowNanos);
  }

  /** What a stream can expect to move in a round. */
  public long bytesPerRound(Stream stream) {
    ShareNode<Line> share = stream.flow.share;
    double part =
        share == null
            ? Math.min(
                shares.capOf(stream.tenant, costs.costs().sequentialBytesPerSecond()),
                1.0 / (turns.streams() + 1))
            : tree.fraction(share) / share.queue().flows.size();
    return costs.bytesIn((long) (part * limits.usualRoundNanos()));
  }

  /** How long work that nobody waits for should leave the disk to the sync journal's log. */
  public long keptForLogNanos() {
    return streams.anyInHurry() ? 0 : use.keptForLogNanos(nowNanos);
  }

  /** Tells the sync journal when its log may have the disk. */
  public DiskUse use() {
    return use;
  }

  /** The disk's load at the last call. */
  public Load load() {
    return new Load(
        turns.streams(),
        requests,
        books.busyShare(),
        isProtecting(),
        budget.isOverrun(),
        costs.costs());
  }

  public void forgetOutsideDelay() {
    budget.forgetOutsideDelay();
  }

  /** What it knows of its device. */
  public Learnt learnt() {
    return budget.learnt(TURNS, nowNanos);
  }

  /** How each objective has fared lately. */
  public List<Attainment> attainments() {
    return highReads.attainments(limits.objectives.all, nowNanos);
  }

  /** The one loop: starts whatever may go, from the most urgent rank down to the turns. */
  private void dispatch() {
    for (Waiter due = dueTimes.pollDue(nowNanos); due != null; due = dueTimes.pollDue(nowNanos)) {
      if (due instanceof Request) {
        fallDue((Request) due);
      } else {
        streams.fallDue(((Stream) due).flow);
      }
    }
    Flow ready = turns.ready(nowNanos);
    highReads.release(turns.isStreaming() && !ranks.anyWaiting(), turns.wantDisk(), nowNanos);
    for (Request next = highReads.next(nowNanos); next != null; next = highReads.next(nowNanos)) {
      rank(next.service.rank).waiting.add(next);
    }
    for (int i = 0; i < ranks.size(); i++) {
      Rank rank = ranks.at(i);
      if (!ranks.isWantedBelow(i)) {
        rank.reserve.forgive();
      }
      while (!rank.waiting.isEmpty()
          && !rank.reserve.isDue()
          && mayStart(rank.waiting.getFirst(), rank.number)) {
        start(rank.waiting.removeFirst(), false);
        ready = turns.ready(nowNanos);
      }
    }
    while (ready instanceof RequestFlow && mayStart(((RequestFlow) ready).first(), TURNS)) {
      Request request = ((RequestFlow) ready).first();
      withdraw(request);
      start(request, true);
      ready = turns.ready(nowNanos);
    }
    boolean streamsTurn =
        ready instanceof StreamFlow && !ranks.isHeldBack(TURNS) && budget.admitsChunk(TURNS);
    boolean writes = ready instanceof StreamFlow && !((StreamFlow) ready).reads();
    untilChunkNanos =
        Math.max(
            streamsTurn ? keptForLogNanos() : 0,
            streamsTurn && writes ? budget.untilWriteNanos(TURNS, nowNanos) : 0);
    nextStream = streamsTurn && untilChunkNanos == 0 ? (StreamFlow) ready : null;
  }

  /** Only a high read is due before its patience has ended, for the sake of its deadline. */
  private void fallDue(Request request) {
    long patienceEndNanos = request.askedAtNanos + limits.patienceNanos();
    if (patienceEndNanos - nowNanos > 0
        && !highReads.excuses(request, rank(request.service.rank).reserve)) {
      dueTimes.set(request, patienceEndNanos);
    } else {
      boolean inTurn = request.state == State.WAITING_FOR_TURN;
      withdraw(request);
      start(request, inTurn);
    }
  }

  private boolean mayStart(Request request, int asRank) {
    return !ranks.isHeldBack(asRank)
        && (!request.service.is(Trait.BUDGETED)
            || budget.admits(request.service.rank, request.bytes, nowNanos));
  }

  /** Puts a request where it waits: in its rank if it may go out of turn, or else in its line. */
  private void route(Request request) {
    ServiceClass service = request.service;
    ShareNode<Line> share = service.is(Trait.CHARGED) ? holdShare(request) : null;
    request.share = share;
    if (share != null) {
      RequestFlow flow = share.queue().flowOf(request.run);
      request.flow = flow;
      flow.asked(nowNanos);
      if (service.entry == Entry.IN_TURN
          || (service.entry == Entry.ON_CREDIT && !hasCredit(request, share))) {
        request.state = State.WAITING_FOR_TURN;
        flow.waiting.add(request);
        if (flow.share == null) {
          turns.enter(flow, share, nowNanos);
        }
        return;
      }
    }
    request.state = State.WAITING;
    if (HighReads.covers(request)) {
      highReads.add(request);
    } else if (share != null && tree.isUnderFloor(share)) {
      rank(service.rank).waiting.addFirst(request);
    } else {
      rank(service.rank).waiting.add(request);
    }
  }

  /**
   * A share that has had to wait keeps to its turns until it lets up, or each bit of new credit
   * would cost a stream two seeks. So would a run that broke into another run's turn.
   */
  private boolean hasCredit(Request request, ShareNode<Line> share) {
    return share.queue().flows.isEmpty()
        && !rank(request.service.rank).reserve.isDue()
        && !(request.run != null && turns.serveRun())
        && tree.hasCredit(share, nowNanos);
  }

  private ShareNode<Line> holdShare(Waiter work) {
    ServiceClass service = work.service;
    Level lane = service.entry == Entry.IN_TURN ? null : service.lane;
    return tree.hold(shares.pathOf(work.tenant, lane, service.queue), shares, nowNanos);
  }

  private void withdraw(Request request) {
    if (request.flow instanceof RequestFlow && request.state == State.WAITING_FOR_TURN) {
      ((RequestFlow) request.flow).waiting.remove(request);
    } else {
      rank(request.service.rank).waiting.remove(request);
      highReads.withdraw(request);
    }
  }

  private void leaveShare(Request request) {
    if (request.flow instanceof RequestFlow) {
      ((RequestFlow) request.flow).answered();
    }
    if (request.share != null) {
      tree.release(request.share);
    }
  }

  private void start(Request request, boolean inTurn) {
    dueTimes.clear(request);
    request.overtakeAtNanos = nowNanos;
    if (inTurn && request.flow != null) {
      request.seeks = turns.started(request.flow, request, nowNanos);
    } else if (!budget.isOverrun()) {
      request.holdsBack = true;
      request.overtakeAtNanos = nowNanos + turns.interrupt();
      rank(request.service.rank).atDisk(request.service, 1);
    }
    books.started(request, nowNanos);
    highReads.started(request);
    request.start(inTurn, nowNanos);
  }

  private void settle(Request request) {
    books.finished(request, nowNanos);
    if (request.holdsBack) {
      rank(request.service.rank).atDisk(request.service, -1);
    }
    if (request.flow != null && request.share != null) {
      request.flow.activeAtNanos = nowNanos;
      if (request.state == State.AT_DISK_IN_TURN) {
        turns.finished(request.flow, request);
      }
      double cost = shares.chargesBytes() ? costs.transferNanos(request.bytes) : request.diskNanos;
      tree.charge(request.share, request.diskNanos, request.bytes, cost, nowNanos);
    }
    turns.passed(request);
  }

  private void elapse(long timeNanos) {
    long nanos = Math.max(0, timeNanos - nowNanos);
    ranks.elapse(nanos);
    books.elapse(nanos);
    nowNanos += nanos;
    streams.tick(nowNanos);
  }

  private Rank rank(int number) {
    return ranks.numbered(number, limits.floorShare);
  }

  private long creditNanos() {
    return costs.transferNanos(limits.turnBytes(costs)) + CREDIT_NANOS;
  }
}
