package dev.headway.bench.sync;

import com.sun.nio.file.ExtendedOpenOption;
import dev.headway.bench.Counters;
import dev.headway.bench.Names;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.Disks;
import dev.headway.bench.report.ArmResult;
import dev.headway.core.journal.WriteCycle;
import dev.headway.core.journal.WritePredictor;
import dev.headway.core.journal.WriteState;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The paper's first test of the predictor: unbroken sequential writes of 4 to 128 KiB. Unlike the
 * other arms, it spends most of its time in the middle and slow stages. The modelled drive counts
 * its writes by state, and so can judge each prediction. Any other is judged by the write's time.
 */
final class PredictorTrial {
  private static final int PAGE_BYTES = 4096;
  private static final int MOST_PAGES = 32;
  private static final long FILE_BYTES = 128L << 20;
  private static final int STATES = WriteState.values().length;

  private final Disks disks;
  private final WritePredictor predictor;
  private final Random random = new Random(3);
  private final ByteBuffer buffer =
      ByteBuffer.allocateDirect((MOST_PAGES + 1) * PAGE_BYTES).alignedSlice(PAGE_BYTES);

  /** By true state, and then by predicted state. */
  private final long[][] counts = new long[STATES][STATES];

  PredictorTrial(Disks disks, WriteCycle cycle) {
    this.disks = disks;
    this.predictor = new WritePredictor(cycle);
    byte[] bytes = new byte[buffer.capacity()];
    random.nextBytes(bytes);
    buffer.put(bytes);
  }

  /** Writes a file over so many times, with a flush before each. */
  void run(int passes, Findings found) throws IOException {
    Path path = disks.folders().get(0).resolve("predictor");
    try (FileChannel file =
        FileChannel.open(
            path,
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE,
            ExtendedOpenOption.DIRECT)) {
      while (file.position() < FILE_BYTES + MOST_PAGES * PAGE_BYTES) {
        file.write(buffer.clear());
      }
      disks.sync();
      for (int pass = 0; pass < passes; pass++) {
        overwrite(file);
      }
    }
    describe(found);
  }

  private void overwrite(FileChannel file) throws IOException {
    Counters before = Counters.NONE;
    for (long offset = 0; offset < FILE_BYTES; ) {
      if (offset == 0 || predictor.isLost()) {
        file.force(false);
        before = disks.modelCounters();
        predictor.flushed(System.nanoTime());
      }
      int bytes = PAGE_BYTES * (1 + random.nextInt(MOST_PAGES));
      long beganNanos = System.nanoTime();
      WriteState predicted = predictor.predict(bytes, beganNanos);
      offset += file.write(buffer.clear().limit(bytes), offset);
      long nowNanos = System.nanoTime();
      WriteState seen = predictor.observe(bytes, nowNanos - beganNanos, nowNanos);
      Counters after = disks.modelCounters();
      counts[(disks.made() ? stateIn(after.since(before)) : seen).ordinal()][predicted.ordinal()]++;
      before = after;
    }
  }

  /** A write that the buffer did not take waited for the platter, as a slow one does. */
  private static WriteState stateIn(Counters growth) {
    if (growth.get("slow_writes") > 0) {
      return WriteState.SLOW;
    }
    if (growth.get("middle_writes") > 0) {
      return WriteState.MIDDLE;
    }
    return growth.get("fast_writes") > 0 ? WriteState.FAST : WriteState.SLOW;
  }

  private void describe(Findings found) {
    long writes = 0;
    long right = 0;
    for (WriteState state : WriteState.values()) {
      long[] row = counts[state.ordinal()];
      long all = LongStream.of(row).sum();
      Map<String, Object> own = new LinkedHashMap<>(Map.of("writes", all));
      for (WriteState predicted : WriteState.values()) {
        own.put("as_" + Names.of(predicted), (double) row[predicted.ordinal()] / Math.max(1, all));
      }
      found.put(Names.of(state), own);
      writes += all;
      right += row[state.ordinal()];
    }
    found.put("writes", writes);
    found.put("prediction_accuracy", (double) right / writes);
    found.expect(disks.made(), "the writes' times judged the predictions");
  }

  /** The predictor's figures, as a row for each true state. */
  static List<ArmResult> states(List<ArmResult> arms) {
    return Stream.of(WriteState.values())
        .map(Names::of)
        .flatMap(state -> arms.stream().flatMap(arm -> arm.part(state, state).stream()))
        .toList();
  }
}
