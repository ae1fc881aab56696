package dev.headway.bench.objective;

import dev.headway.bench.DriveKind;
import dev.headway.bench.drive.DriveModel;
import dev.headway.bench.drive.DriveModel.Operation;
import dev.headway.bench.load.BulkMix;
import dev.headway.bench.ycsb.Samples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * What a modelled drive allows, simulated: reads wait for a fixed time to go together, and then the
 * nearest stream goes on. It ignores fairness, writes and every cost outside the drive.
 */
final class Limit {
  static final String P99 = "p99_ms";
  static final String BULK = "bulk_percent";

  private static final List<Integer> WAITS_MS = List.of(0, 15, 30, 50, 75, 100);
  private static final long MS = 1_000_000;
  private static final long LENGTH_NANOS = 60_000 * MS;
  private static final long CAPACITY = 64L << 30;
  private static final long BLOCK_BYTES = 128 << 20;
  private static final int CHUNK_BYTES = 256 << 10;
  private static final int READ_BYTES = 64 << 10;
  private static final int CHUNKS_IN_FLIGHT = 2;
  private static final long CHUNK = -1;

  /** One read: when it comes, and where it lies. */
  private record Read(long atNanos, long address) {}

  private final DriveModel drive;
  private final SplittableRandom random = new SplittableRandom(1);
  private final long[] streams = new long[BulkMix.READERS + BulkMix.WRITERS];
  private final List<Read> reads = new ArrayList<>();
  private final List<Double> latenciesMs = new ArrayList<>();
  private int stream;
  private long bulkBytes;

  private Limit(DriveModel drive) {
    this.drive = drive;
  }

  /** For each rate, the p99 and the bulk speed that go with each wait. */
  static Map<String, Object> of(DriveKind kind, List<Integer> rates) throws IOException {
    long aloneBytes = run(kind, 0, 0).bulkBytes;
    Map<String, Object> curves = new HashMap<>();
    for (int rate : rates) {
      List<Double> p99s = new ArrayList<>();
      List<Double> percents = new ArrayList<>();
      for (int waitMs : WAITS_MS) {
        Limit run = run(kind, rate, waitMs * MS);
        p99s.add(Samples.ofLatencies(run.latenciesMs).percentileMs(99));
        percents.add(100.0 * run.bulkBytes / aloneBytes);
      }
      curves.put(Integer.toString(rate), Map.of(P99, p99s, BULK, percents));
    }
    return curves;
  }

  private static Limit run(DriveKind kind, int perSecond, long waitNanos) throws IOException {
    try (DriveModel drive = new DriveModel(kind, CAPACITY)) {
      Limit limit = new Limit(drive);
      limit.serve(perSecond, waitNanos);
      return limit;
    }
  }

  private void serve(int perSecond, long waitNanos) {
    for (int i = 0; i < streams.length; i++) {
      streams[i] = somewhere();
    }
    // One more than can be served, so that there is always a next.
    for (long at = 0; at <= LENGTH_NANOS; reads.add(new Read(at, somewhere()))) {
      at += perSecond == 0 ? 2 * LENGTH_NANOS : (long) (random.nextExponential() * 1e9 / perSecond);
    }
    int sent = 0;
    int chunks = 0;
    for (long now = 0; now < LENGTH_NANOS; ) {
      while (reads.get(sent).atNanos + (sent > latenciesMs.size() ? 0 : waitNanos) <= now) {
        drive.submit(sent, Operation.READ, reads.get(sent++).address, READ_BYTES, now);
      }
      boolean reading = sent > latenciesMs.size();
      for (; !reading && chunks < CHUNKS_IN_FLIGHT; chunks++) {
        sendChunk(now);
      }
      long nextNanos = reads.get(sent).atNanos + (reading ? 0 : waitNanos);
      DriveModel.Completion done = drive.next(nextNanos);
      now = done == null ? nextNanos : done.endNanos();
      if (done != null && done.id() == CHUNK) {
        chunks--;
        bulkBytes += CHUNK_BYTES;
      } else if (done != null) {
        Read read = reads.get((int) done.id());
        latenciesMs.add((double) (now - read.atNanos) / MS);
        pickNearest(read.address);
      }
    }
  }

  private void sendChunk(long nowNanos) {
    drive.submit(CHUNK, Operation.READ, streams[stream], CHUNK_BYTES, nowNanos);
    streams[stream] += CHUNK_BYTES;
    if (streams[stream] % BLOCK_BYTES == 0) {
      streams[stream] = somewhere();
    }
  }

  private void pickNearest(long address) {
    for (int i = 0; i < streams.length; i++) {
      stream = Math.abs(streams[i] - address) < Math.abs(streams[stream] - address) ? i : stream;
    }
  }

  private long somewhere() {
    return random.nextLong((CAPACITY - BLOCK_BYTES) / CHUNK_BYTES) * CHUNK_BYTES;
  }
}
