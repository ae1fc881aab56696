package dev.headway.core.dispatch;

import static dev.headway.core.dispatch.TestScheduler.MS;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Drives a scheduler with a fake clock, over a disk that serves its queue in order. */
final class OrderlyDisk {
  static final int PASS_MS = 10;
  static final int CHUNK_MS = 2;

  private record Job(ServiceClass kind, int millis, Runnable onEnd) {}

  // Starts near overflow, as System.nanoTime may.
  long now = Long.MAX_VALUE - 50 * MS;
  final TestScheduler scheduler = new TestScheduler(now);
  final Map<ServiceClass, Long> longestWaitMs = new HashMap<>();
  long chunkMs;
  long longestStreamWaitMs;
  int asked;
  int grants;
  int served;

  private final Deque<Job> disk = new ArrayDeque<>();
  private final Map<FakeStream, Long> lastChunk = new HashMap<>();
  private final List<Runnable> granted = new ArrayList<>();
  private int servedMs;

  FakeStream join(FakeStream stream) {
    lastChunk.put(stream, now);
    scheduler.join(stream, now);
    return stream;
  }

  /** Asks for a pass, uses the disk when it is granted, and then runs {@code after}. */
  void request(ServiceClass kind, Runnable after) {
    long askedAt = now;
    Request[] pass = new Request[1];
    asked++;
    Runnable end =
        () -> {
          scheduler.finish(pass[0], now);
          served++;
          after.run();
        };
    Runnable onGrant =
        () -> {
          grants++;
          longestWaitMs.merge(kind, (now - askedAt) / MS, Math::max);
          granted.add(() -> disk.add(new Job(kind, PASS_MS, end)));
        };
    pass[0] = scheduler.ask(kind, FakeStream.ANYONE, (long) asked << 30, 4096, onGrant, now);
  }

  /** Clients that each ask again as soon as they are served. */
  void flood(ServiceClass kind, int clients) {
    for (int i = 0; i < clients; i++) {
      request(kind, () -> flood(kind, 1));
    }
  }

  void run(int millis) {
    for (int i = 0; i < millis; i++) {
      dispatch();
      now += MS;
      Job job = disk.peek();
      if (job == null) {
        continue;
      }
      if (job.kind == null) {
        chunkMs++;
      }
      if (++servedMs == job.millis) {
        servedMs = 0;
        disk.remove().onEnd.run();
      }
    }
  }

  private void dispatch() {
    for (var chunk = scheduler.nextChunk(now); chunk != null; chunk = scheduler.nextChunk(now)) {
      long waited = now - lastChunk.put(chunk.stream(), now);
      longestStreamWaitMs = Math.max(longestStreamWaitMs, waited / MS);
      disk.add(new Job(null, CHUNK_MS, () -> scheduler.finishChunk(now)));
    }
    granted.forEach(Runnable::run);
    granted.clear();
  }
}
