package dev.headway.core.dispatch;

import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What one decision costs, with its completion, among 1,000 streams of 100 tenants. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class DecisionBenchmark {
  private static final int STREAMS = 1000;
  private static final int TENANTS = 100;
  private static final long CHUNK_NANOS = 1_500_000;

  /**
   * A disk with all its streams waiting. A tenth of the tenants have a floor, and a tenth a cap.
   */
  @State(Scope.Thread)
  public static class Disk {
    final TenantId[] tenants = new TenantId[TENANTS];
    TestScheduler scheduler;
    final Map<TenantId, Share> shares = new HashMap<>();
    long now;

    @Setup
    public void setUp() {
      Limits limits = new Limits(turnBytes(), 0.1, TestScheduler.GOAL, Duration.ZERO);
      scheduler = new TestScheduler(limits, new Shares(shares::get, false), 0);
      for (int i = 0; i < STREAMS; i++) {
        TenantId tenant = FakeStream.tenant("" + i % TENANTS);
        tenants[i % TENANTS] = tenant;
        shares.put(tenant, share(tenant));
        scheduler.join(new FakeStream(tenant, Stream.Direction.READ, Long.MAX_VALUE, false), 0);
      }
    }

    long turnBytes() {
      return 32 << 20;
    }

    Object chunk() {
      Object chunk = scheduler.nextChunk(now);
      now += CHUNK_NANOS;
      if (chunk != null) {
        scheduler.finishChunk(now);
      }
      return chunk;
    }

    private static Share share(TenantId tenant) {
      int number = Integer.parseInt(tenant.name());
      return new Share(1 + number % 5, number % 10 == 0 ? 0.01 : 0, number % 10 == 1 ? 0.01 : 1);
    }
  }

  /** Every chunk ends a turn, so every decision picks a tenant. */
  @State(Scope.Thread)
  public static class ShortTurns extends Disk {
    @Override
    long turnBytes() {
      return FakeStream.CHUNK_BYTES;
    }
  }

  /** Every tenant also has ten random readers. */
  @State(Scope.Thread)
  public static class Readers extends Disk {
    final Deque<Request[]> granted = new ArrayDeque<>();
    long address;

    @Override
    public void setUp() {
      super.setUp();
      for (int i = 0; i < STREAMS; i++) {
        ask(tenants[i % TENANTS]);
      }
    }

    void ask(TenantId tenant) {
      Request[] pass = new Request[1];
      address += 1 << 30;
      pass[0] =
          scheduler.ask(
              ServiceClass.SMALL_READ, tenant, address, 4096, () -> granted.add(pass), now);
    }
  }

  @Benchmark
  public Object chunk(Disk disk) {
    return disk.chunk();
  }

  @Benchmark
  public Object chunkThatChangesTenant(ShortTurns disk) {
    return disk.chunk();
  }

  @Benchmark
  public Object smallReadOrChunk(Readers disk) {
    Request[] pass = disk.granted.poll();
    if (pass == null) {
      return disk.chunk();
    }
    disk.now += CHUNK_NANOS;
    disk.scheduler.finish(pass[0], disk.now);
    disk.ask(pass[0].tenant());
    return pass;
  }
}
