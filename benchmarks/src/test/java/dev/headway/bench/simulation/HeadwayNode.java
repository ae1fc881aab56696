package dev.headway.bench.simulation;

import static dev.headway.bench.simulation.Machine.BLOCK_BYTES;
import static dev.headway.bench.simulation.Machine.KIB;
import static dev.headway.bench.simulation.Machine.MIB;
import static dev.headway.bench.simulation.Machine.MS;

import dev.headway.bench.drive.DriveModel.Operation;
import dev.headway.core.device.DiskCosts;
import dev.headway.core.device.Head;
import dev.headway.core.device.InFlightBudget;
import dev.headway.core.device.Objective;
import dev.headway.core.dispatch.Chunk;
import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.dispatch.Limits;
import dev.headway.core.dispatch.Objectives;
import dev.headway.core.dispatch.Request;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.dispatch.Stream;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import dev.headway.core.staging.FileLayout;
import dev.headway.core.staging.Leads;
import dev.headway.core.staging.ReadPlan;
import dev.headway.core.staging.StagedRead;
import dev.headway.core.staging.StagedWrite;
import dev.headway.core.staging.StagingMemory;
import dev.headway.core.stream.Locality;
import dev.headway.core.stream.Run;
import dev.headway.settings.Profile;
import dev.headway.settings.Settings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** The production core with its default settings, and events in place of the DataNode's threads. */
final class HeadwayNode implements Node {
  /** What it takes to wake a thread. */
  private static final long WAKE_NANOS = MS / 10;

  /** What it takes a client to receive or send 1 MiB. */
  private static final long MIB_NANOS = 2 * MS;

  private static final long TURN_BYTES = Settings.TURN_BYTES.in(key -> null);
  private static final long STAGING_BYTES = Settings.STAGING_BYTES.in(key -> null) / 2;

  final DiskScheduler scheduler;

  /** The disk time that each tenant has been charged, by its name. */
  final Map<String, Long> diskNanos = new HashMap<>();

  /** The longest that a reader has waited for its next bytes, or a writer has been paused. */
  long longestWaitNanos;

  private final Machine machine;
  private final Locality locality = new Locality();
  private final StagingMemory readMemory = new StagingMemory(STAGING_BYTES, Long.MAX_VALUE);

  /** The disk's thread waits for the oldest of these, and meanwhile begins no other. */
  private final Deque<Transfer> atDisk = new ArrayDeque<>();

  private final List<Writer> writers = new ArrayList<>();
  private final Leads leads;
  private final Shares shares;
  private Limits limits;
  private boolean threadIsWoken;
  private long timerAt = Long.MAX_VALUE;

  /** By the tenant's name. */
  Function<String, Long> deadlinesNanos = tenant -> Long.MAX_VALUE;

  /** Whether the filesystem tells where files lie. */
  boolean knowsAddresses = true;

  HeadwayNode(Machine machine, Shares shares) {
    this.machine = machine;
    this.shares = shares;
    InFlightBudget.Goal goal =
        new InFlightBudget.Goal(
            Profile.BALANCED.budget().toNanos(),
            Settings.CHUNK_BYTES.in(key -> null),
            Settings.QUIET_CHUNK_BYTES.in(key -> null));
    limits =
        new Limits(TURN_BYTES, Settings.FLOOR.in(key -> null) / 100.0, goal, Duration.ofMinutes(1))
            .stretched();
    this.scheduler = new DiskScheduler(limits, shares, DiskCosts.TYPICAL, machine.now);
    this.leads = new Leads(scheduler, new StagingMemory(STAGING_BYTES, Long.MAX_VALUE));
  }

  /** Gives all tenants an objective. */
  void aimAt(Objective objective) {
    limits = limits.aimingAt(new Objectives(List.of(objective), any -> Optional.of(objective)));
    scheduler.configure(limits, shares, machine.now);
  }

  @Override
  public void request(
      ServiceClass service,
      TenantId tenant,
      long address,
      long bytes,
      Consumer<Runnable> io,
      Runnable done) {
    Run run =
        service.is(ServiceClass.Trait.FLUSHES)
            ? null
            : locality.place(tenant, address, bytes, machine.now);
    Request[] request = {null};
    Runnable end =
        () -> {
          request[0].lieAt(service.is(ServiceClass.Trait.FLUSHES) ? Head.NOWHERE : known(address));
          finish(request[0]);
          changed();
          done.run();
        };
    request[0] =
        new Request(service, tenant, bytes, run, () -> machine.after(0, () -> io.accept(end)));
    if (!service.is(ServiceClass.Trait.FLUSHES)) {
      request[0].aimAt(
          limits.objectives.of(tenant).orElse(null), deadlinesNanos.apply(tenant.name()));
    }
    scheduler.ask(request[0], machine.now);
    changed();
  }

  @Override
  public void reader(ServiceClass service, TenantId tenant, LongConsumer sent) {
    new Reader(service, tenant, sent).goOn();
  }

  @Override
  public void writer(TenantId tenant, LongConsumer written) {
    Writer writer = new Writer(tenant, written);
    writers.add(writer);
    writer.goOn();
  }

  @Override
  public void writeAllOut(Runnable done) {
    int[] left = {writers.size()};
    for (Writer writer : writers) {
      writer.flood(
          () -> {
            if (--left[0] == 0) {
              done.run();
            }
          });
    }
  }

  private void finish(Request request) {
    scheduler.finish(request, machine.now);
    diskNanos.merge(request.tenant().name(), request.diskNanos(), Long::sum);
  }

  private void waitedSince(long nanos) {
    longestWaitNanos = Math.max(longestWaitNanos, machine.now - nanos);
  }

  private long known(long address) {
    return knowsAddresses ? address : Head.NOWHERE;
  }

  private void offer(Stream stream) {
    scheduler.join(stream, machine.now);
    changed();
  }

  private void changed() {
    if (atDisk.isEmpty() && scheduler.hasChunk()) {
      wakeThread();
    }
    long sleepNanos = scheduler.sleepNanos();
    if (sleepNanos < timerAt - machine.now) {
      long at = machine.now + sleepNanos;
      timerAt = at;
      machine.after(
          sleepNanos,
          () -> {
            if (timerAt == at) {
              timerAt = Long.MAX_VALUE;
              scheduler.advance(machine.now);
              changed();
            }
          });
    }
  }

  private void wakeThread() {
    if (!threadIsWoken) {
      threadIsWoken = true;
      machine.after(WAKE_NANOS, this::transfer);
    }
  }

  private void transfer() {
    while (true) {
      if (scheduler.nextChunk(machine.now) instanceof Transfer chunk) {
        atDisk.add(chunk);
        Runnable done =
            () -> {
              chunk.done = true;
              if (chunk == atDisk.peek()) {
                wakeThread();
              }
            };
        if (chunk.operation == null) {
          machine.after(0, done);
        } else {
          machine.io(chunk.operation, chunk.address, chunk.bytes(), done);
        }
      } else if (!atDisk.isEmpty() && atDisk.peek().done) {
        Transfer chunk = atDisk.remove();
        finish(chunk);
        chunk.ended.run();
      } else {
        threadIsWoken = false;
        changed();
        return;
      }
    }
  }

  private static final class Transfer extends Chunk {
    /** Null if there is nothing left to do. */
    final Operation operation;

    final long address;
    final Runnable ended;
    boolean done;

    Transfer(Stream stream, Operation operation, long address, long bytes, Runnable ended) {
      super(stream, bytes);
      this.operation = operation;
      this.address = address;
      this.ended = ended;
    }
  }

  private record OnePiece(long start) implements FileLayout {
    @Override
    public long addressOf(long offset) {
      return start + offset;
    }

    @Override
    public long breakAfter(long offset) {
      return Long.MAX_VALUE;
    }
  }

  /** One block of a file whose earlier blocks its client has read. */
  private final class Reader extends StagedRead {
    private final ReadPlan plan =
        new ReadPlan(0, BLOCK_BYTES, BLOCK_BYTES, 4 * MIB, BLOCK_BYTES, true);
    private final long block = machine.somewhere();
    private final ServiceClass priority;
    private final LongConsumer sent;
    private long offset;
    private boolean waits;
    private long askedAt;

    /** As in the DataNode, its place is known once a chunk has come. */
    private FileLayout layout = FileLayout.UNKNOWN;

    Reader(ServiceClass service, TenantId tenant, LongConsumer sent) {
      super(service, tenant, readMemory, BLOCK_BYTES);
      this.priority = service;
      this.sent = sent;
    }

    void goOn() {
      if (offset == BLOCK_BYTES) {
        end();
        new Reader(priority, tenant(), sent).goOn();
        return;
      }
      move(
          offset,
          offset,
          offset + MIB,
          plan.end(offset, offset + MIB, Math.min(scheduler.turnBytes(), readMemory.shareBytes())));
      offer(this);
      waits = true;
      askedAt = machine.now;
      sendIfStaged();
    }

    private void sendIfStaged() {
      if (waits && mayGoOn()) {
        waits = false;
        waitedSince(askedAt);
        offset += MIB;
        sent.accept(MIB);
        machine.after(MIB_NANOS, this::goOn);
      }
    }

    @Override
    protected FileLayout layout() {
      return layout;
    }

    @Override
    protected Chunk read(long from, long to) {
      return new Transfer(
          this,
          Operation.READ,
          block + from,
          to - from,
          () -> {
            staged(to);
            layout = knowsAddresses ? new OnePiece(block) : layout;
            sendIfStaged();
          });
    }
  }

  private final class Writer extends StagedWrite {
    private final LongConsumer written;
    private long block;
    private long writtenEnd;
    private long issuedEnd;
    private long cleanEnd;
    private long floodedEnd;
    private boolean paused;
    private long pausedAt;
    private long address = Head.NOWHERE;

    Writer(TenantId tenant, LongConsumer written) {
      super(ServiceClass.STREAM, tenant, Lead.USUAL, leads);
      this.written = written;
    }

    void goOn() {
      writtenEnd += MIB;
      countMemory();
      offer(this);
      paused = true;
      pausedAt = machine.now;
      resumeIfNear();
    }

    /** The scheduler is not told, and will find these pages clean. */
    void flood(Runnable done) {
      long from = Math.max(issuedEnd, floodedEnd);
      floodedEnd = writtenEnd;
      long bytes = Math.max(KIB, floodedEnd - from);
      machine.io(Operation.WRITE, block + from % BLOCK_BYTES, bytes, done);
    }

    private void resumeIfNear() {
      if (paused && !isTooFarAhead(0)) {
        paused = false;
        waitedSince(pausedAt);
        machine.after(MIB_NANOS, this::goOn);
      }
    }

    @Override
    public long address() {
      return address;
    }

    @Override
    protected long dirtyBytes() {
      return writtenEnd - cleanEnd;
    }

    @Override
    protected Chunk write(long mostBytes) {
      long from = issuedEnd;
      long to = Chunk.end(from, writtenEnd, mostBytes);
      issuedEnd = to;
      block = from % BLOCK_BYTES == 0 ? machine.somewhere() : block;
      return to == from
          ? null
          : new Transfer(
              this,
              to <= floodedEnd ? null : Operation.WRITE,
              block + from % BLOCK_BYTES,
              to - from,
              () -> {
                cleanEnd = to;
                address = known(block + from % BLOCK_BYTES);
                written.accept(to - from);
                resumeIfNear();
              });
    }
  }
}
