package dev.headway.bench.replay;

import static dev.headway.bench.replay.trace.Operation.READ;
import static dev.headway.bench.replay.trace.Operation.SYNC_WRITE;
import static dev.headway.bench.replay.trace.Operation.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.replay.policy.Policies;
import dev.headway.bench.replay.policy.Request;
import dev.headway.bench.replay.trace.Arrival;
import dev.headway.bench.replay.trace.Arrivals;
import dev.headway.bench.replay.trace.Operation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongBiFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BlockLayerTest {
  private static final long MS = 1_000_000;
  private static final int KIB = 1024;
  private static final ToLongBiFunction<Request, Long> TEN_MS =
      (request, nowNanos) -> nowNanos + 10 * MS;

  private final List<String> served = new ArrayList<>();

  private static Arrival at(long ms, Operation operation, long offsetKib, int lengthKib) {
    return new Arrival(ms * MS, 1, operation, offsetKib * KIB, lengthKib * KIB);
  }

  private static Arrivals only(boolean reads, List<Arrival> trace) {
    Iterator<Arrival> all = trace.stream().filter(a -> (a.operation() == READ) == reads).iterator();
    return () -> all.hasNext() ? all.next() : null;
  }

  private static BlockLayer layer(Policies policy, int queue, List<Arrival> trace)
      throws IOException {
    return new BlockLayer(only(true, trace), only(false, trace), policy.create(queue), queue);
  }

  private BlockLayer noop(int queue, Arrival... trace) throws IOException {
    BlockLayer layer = layer(Policies.NOOP, queue, List.of(trace));
    layer.run(
        TEN_MS,
        (request, start, end) ->
            served.add(
                start / MS
                    + ":"
                    + request.offsetBytes() / KIB
                    + "+"
                    + request.lengthBytes() / KIB));
    return layer;
  }

  @Test
  void requestsMergeAtEitherEndUntilTheyAreSent() throws IOException {
    BlockLayer layer =
        noop(128, at(0, READ, 0, 4), at(1, READ, 8, 4), at(2, READ, 12, 4), at(3, READ, 4, 4));
    assertThat(served).containsExactly("0:0+4", "10:4+12");
    assertThat(layer.reads().meanMs()).isEqualTo((10 + 19 + 18 + 17) / 4.0);
    assertThat(layer.reads().mostMs()).isEqualTo(19);
  }

  @Test
  void onlyRequestsOfOneKindMerge() throws IOException {
    noop(128, at(0, READ, 0, 4), at(0, WRITE, 4, 4), at(0, SYNC_WRITE, 8, 4));
    assertThat(served).containsExactly("0:0+4", "10:4+4", "20:8+4");
  }

  @Test
  void noCommandIsOver512Kib() throws IOException {
    BlockLayer layer = noop(128, at(0, WRITE, 0, 1100), at(0, WRITE, 1100, 500));
    assertThat(served).containsExactly("0:0+512", "10:512+512", "20:1024+76", "30:1100+500");
    assertThat(layer.writes().count()).isEqualTo(2);
  }

  @Test
  void aFullQueueHoldsBackItsOwnDirectionAndTheWaitCounts() throws IOException {
    BlockLayer layer =
        noop(
            1, at(0, WRITE, 0, 4), at(1, WRITE, 100, 4), at(2, WRITE, 200, 4), at(3, READ, 300, 4));
    assertThat(served).containsExactly("0:0+4", "10:300+4", "20:100+4", "30:200+4");
    assertThat(layer.writes().mostMs()).isEqualTo(38);
  }

  @Property(tries = 40, seed = "1")
  void everyPolicyServesEverySectorAsOftenAsAsked(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 200) int queue) throws IOException {
    Random random = new Random(seed);
    List<Arrival> trace = new ArrayList<>();
    int[] asked = new int[1 << 16];
    int[] positions = new int[1 + random.nextInt(8)];
    long nanos = 0;
    for (int i = 0; i < 300; i++) {
      int process = random.nextInt(positions.length);
      int kib = 1 + random.nextInt(random.nextInt(10) == 0 ? 1500 : 64);
      boolean jumps = random.nextInt(5) == 0 || positions[process] + kib > asked.length;
      int offset = jumps ? random.nextInt(asked.length - kib) : positions[process];
      positions[process] = offset + kib;
      nanos += random.nextInt(3) * (long) Math.pow(10, 3 + 6 * random.nextDouble());
      Operation operation = Operation.values()[(process + random.nextInt(8) / 7) % 3];
      trace.add(new Arrival(nanos, process, operation, (long) offset * KIB, kib * KIB));
      count(asked, offset, kib);
    }
    for (Policies policy : Policies.values()) {
      int[] got = new int[asked.length];
      BlockLayer layer = layer(policy, queue, trace);
      layer.run(
          TEN_MS,
          new BlockLayer.Observer() {
            @Override
            public void served(Request request, long start, long end) {
              servedBySsd(request, start);
            }

            @Override
            public void servedBySsd(Request request, long start) {
              assertThat(start).isGreaterThanOrEqualTo(request.queuedNanos());
              count(got, (int) (request.offsetBytes() / KIB), request.lengthBytes() / KIB);
            }
          });
      assertThat(Arrays.mismatch(got, asked)).as(policy.label()).isEqualTo(-1);
      assertThat(layer.reads().count() + layer.writes().count()).isEqualTo(trace.size());
    }
  }

  private static void count(int[] times, int from, int length) {
    for (int i = from; i < from + length; i++) {
      times[i]++;
    }
  }
}
