package dev.headway.core.dispatch;

import static dev.headway.core.dispatch.TestScheduler.LIMITS;
import static dev.headway.core.dispatch.TestScheduler.MS;

import dev.headway.core.share.Level;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;

/**
 * Tenants on a disk that seeks, and serves the nearest request first. It keeps its own books, and
 * calls the scheduler only on events and when {@link DiskScheduler#sleepNanos} says so.
 */
final class SharedDisk {
  static final long SMALL_BYTES = 32 << 10;
  static final double NANOS_PER_BYTE = 5.5;

  private static final long CAPACITY = 1L << 40;
  private static final long NEAR_BYTES = 1 << 20;

  private record Command(String tenant, long address, long bytes, long since, Runnable onEnd) {}

  private record Event(long at, long serial, Runnable action) {}

  final Map<String, Share> shares = new HashMap<>();
  final Map<String, Long> diskNanos = new HashMap<>();
  final Map<String, Long> bytes = new HashMap<>();
  final Map<String, Long> longestWait = new HashMap<>();
  final TestScheduler scheduler;
  long now;
  int deepestQueue;
  int seeks;

  private final Random random;
  private final List<Command> queue = new ArrayList<>();
  private final Map<FakeStream, long[]> streams = new HashMap<>();
  private final PriorityQueue<Event> events =
      new PriorityQueue<>(
          (a, b) -> a.at != b.at ? Long.compare(a.at, b.at) : Long.compare(a.serial, b.serial));
  private long serials;
  private long head;
  private boolean busy;

  SharedDisk(long seed, boolean chargesBytes) {
    random = new Random(seed);
    scheduler = new TestScheduler(LIMITS, ruled(chargesBytes), now);
  }

  Shares ruled(boolean chargesBytes) {
    return new Shares(id -> shares.getOrDefault(id.name(), Share.DEFAULT), chargesBytes)
        .dividedBy(
            id -> Level.inner(id.inner().name(), shares.getOrDefault(nameOf(id), Share.DEFAULT)));
  }

  private static String nameOf(TenantId id) {
    return id.inner() == null ? id.name() : id.name() + "/" + id.inner().name();
  }

  /** Starts the paper's workload R (random), L (local) or S (sequential). */
  void start(char workload, String tenant, int clients) {
    long[] cursor = {random.nextLong(CAPACITY)};
    for (int i = 0; i < clients; i++) {
      switch (workload) {
        case 'S' -> stream(tenant, Long.MAX_VALUE, false);
        case 'L' -> readOnAndOn(tenant, cursor);
        default -> readOnAndOn(tenant, null);
      }
    }
  }

  FakeStream stream(String tenant, long chunks, boolean low) {
    var stream = new FakeStream(FakeStream.tenant(tenant), Stream.Direction.READ, chunks, low);
    streams.put(stream, new long[] {random.nextLong(CAPACITY), now});
    scheduler.join(stream, now);
    return stream;
  }

  void read(String tenant, Runnable after) {
    read(tenant, random.nextLong(CAPACITY), after);
  }

  void every(long nanos, Runnable action) {
    after(
        nanos,
        () -> {
          action.run();
          every(nanos, action);
        });
  }

  /** Opens new books, and runs for a time. */
  void run(long millis) {
    diskNanos.clear();
    bytes.clear();
    longestWait.clear();
    seeks = 0;
    long end = now + millis * MS;
    while (now < end) {
      dispatch();
      long next = now + Math.min(end - now, Math.max(1, scheduler.sleepNanos()));
      if (!events.isEmpty() && events.peek().at <= next) {
        now = events.peek().at;
        events.remove().action.run();
      } else {
        now = next;
      }
    }
  }

  double seconds(String tenant) {
    return diskNanos.getOrDefault(tenant, 0L) / 1e9;
  }

  private void readOnAndOn(String tenant, long[] cursor) {
    Runnable again = () -> after(MS / 4, () -> readOnAndOn(tenant, cursor));
    if (cursor == null) {
      read(tenant, again);
    } else {
      cursor[0] += SMALL_BYTES * 3 / 2;
      read(tenant, cursor[0], again);
    }
  }

  private void read(String tenant, long address, Runnable after) {
    long askedAt = now;
    Request[] pass = new Request[1];
    Runnable end =
        () -> {
          scheduler.finish(pass[0], now);
          longestWait.merge(tenant, now - askedAt, Math::max);
          after.run();
        };
    Runnable send = () -> queue.add(new Command(tenant, address, SMALL_BYTES, now, end));
    TenantId id = FakeStream.tenant(tenant);
    pass[0] = scheduler.ask(ServiceClass.SMALL_READ, id, address, SMALL_BYTES, send, now);
  }

  private void after(long nanos, Runnable action) {
    events.add(new Event(now + nanos, serials++, action));
  }

  private void dispatch() {
    for (var chunk = scheduler.nextChunk(now); chunk != null; chunk = scheduler.nextChunk(now)) {
      long[] place = streams.get(chunk.stream());
      String tenant = nameOf(chunk.stream().tenant());
      longestWait.merge(tenant, now - place[1], Math::max);
      place[1] = now;
      long address = place[0] + chunk.number * chunk.bytes();
      queue.add(new Command(tenant, address, chunk.bytes(), now, () -> scheduler.finishChunk(now)));
    }
    deepestQueue = Math.max(deepestQueue, queue.size());
    if (!busy && !queue.isEmpty()) {
      serve(choose());
    }
  }

  private Command choose() {
    Command best = queue.get(0);
    if (now - best.since < 1000 * MS) {
      for (Command request : queue) {
        best = Math.abs(request.address - head) < Math.abs(best.address - head) ? request : best;
      }
    }
    return best;
  }

  private void serve(Command request) {
    long distance = Math.abs(request.address - head);
    double seek =
        distance < NEAR_BYTES
            ? distance * NANOS_PER_BYTE
            : MS * (4 + 14 * Math.sqrt((double) distance / CAPACITY));
    long nanos = (long) (seek + request.bytes * NANOS_PER_BYTE);
    seeks += distance < NEAR_BYTES ? 0 : 1;
    queue.remove(request);
    head = request.address + request.bytes;
    busy = true;
    after(
        nanos,
        () -> {
          busy = false;
          diskNanos.merge(request.tenant, nanos, Long::sum);
          bytes.merge(request.tenant, request.bytes, Long::sum);
          request.onEnd.run();
        });
  }
}
