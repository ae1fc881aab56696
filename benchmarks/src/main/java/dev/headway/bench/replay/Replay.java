package dev.headway.bench.replay;

import dev.headway.bench.DriveKind;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.Progress;
import dev.headway.bench.drive.DriveModel;
import dev.headway.bench.drive.DriveModel.Operation;
import dev.headway.bench.replay.policy.Policies;
import dev.headway.bench.replay.policy.Request;
import dev.headway.bench.replay.trace.Trace;
import dev.headway.bench.replay.trace.Units;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.OutputFolder;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Results;
import dev.headway.bench.report.TextReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs one trace through several policies, and writes the report.
 *
 * @param device the only device of the trace to keep, or null for all
 * @param queueRequests how many reads the queue holds, and how many writes
 * @param capacityGib the drive's size, or null for the benchmarks' or as much more as is needed
 */
public record Replay(
    List<Path> traces,
    List<Policies> policies,
    @Nullable String device,
    Units units,
    int queueRequests,
    DriveKind drive,
    @Nullable Integer capacityGib,
    Path out) {

  /** The BID paper's, and Linux's of its time. */
  public static final int QUEUE_REQUESTS = 128;

  private static final int MOST_QUEUE_REQUESTS = 65_536;
  private static final long GIB = 1 << 30;

  /** Refuses what cannot be run. */
  public Replay {
    if (queueRequests < 1 || queueRequests > MOST_QUEUE_REQUESTS) {
      throw new IllegalArgumentException(
          "--queue is from 1 to " + MOST_QUEUE_REQUESTS + ", not " + queueRequests);
    }
    if (capacityGib != null && capacityGib < 1) {
      throw new IllegalArgumentException("--capacity is at least 1 GiB, not " + capacityGib);
    }
  }

  /** An earlier run's results stay until the trace has been read and replayed without fault. */
  public Results run(Progress progress) throws IOException {
    OutputFolder.check(out);
    try (Trace trace = Trace.read(traces, device, units)) {
      progress.say("Read " + trace.requests() + " requests of " + trace.format());
      Results results = results(trace, progress);
      try (OutputFolder folder = OutputFolder.open(out)) {
        folder.save(results);
        folder.finish();
      }
      return results;
    }
  }

  private Results results(Trace trace, Progress progress) throws IOException {
    long leastGib = (trace.endBytes() + GIB - 1) / GIB;
    long gib =
        capacityGib == null ? Math.max(leastGib, ModelledDrive.DEFAULT_MIB / 1024) : capacityGib;
    if (gib < leastGib) {
      throw new IllegalArgumentException(
          "the trace needs a --capacity of at least " + leastGib + " GiB, not " + gib);
    }
    List<Plot> plots = new ArrayList<>();
    List<String> order = policies.stream().map(Policies::label).toList();
    Layout layout = ReplayLayout.figures().plots((arms, label) -> plots);
    Results results = new Results("replay", layout, Results.Device.MODELLED, order);
    results.fact("trace", trace.files().stream().map(Path::toString).toList());
    results.fact("trace_format", trace.format());
    results.fact("trace_seconds", trace.spanNanos() / 1e9);
    results.fact("flushes_and_discards_left_out", trace.leftOut());
    results.fact("drive", drive.toString());
    results.fact("drive_is", drive.description());
    results.fact("capacity_gib", gib);
    results.fact("queue_requests", queueRequests);
    trace.notes().forEach(results::note);
    for (Policies policy : policies) {
      HeadPlot plot =
          new HeadPlot(trace.startBytes(), trace.endBytes(), trace.bytes(), trace.spanNanos());
      ArmResult arm = replay(trace, policy, GIB * gib, new Totals(plot));
      plots.addAll(plot.plots(policy.label()));
      results.add(arm);
      progress.say(arm.name() + ": " + TextReport.summary(arm, results));
    }
    return results;
  }

  private ArmResult replay(Trace trace, Policies policy, long capacityBytes, Totals totals)
      throws IOException {
    BlockLayer layer =
        new BlockLayer(trace.reads(), trace.writes(), policy.create(queueRequests), queueRequests);
    try (DriveModel model = new DriveModel(drive, capacityBytes)) {
      layer.run((request, nowNanos) -> serve(model, request, nowNanos), totals);
      // What is still in the drive's cache is work too.
      model.submit(0, Operation.FLUSH, 0, 0, totals.lastEndNanos());
      model.next();
      Map<String, Object> figures = totals.figures(layer, model.counters(), capacityBytes);
      return new ArmResult(policy.label(), policy.meaning(), figures, List.of());
    }
  }

  private static long serve(DriveModel model, Request request, long nowNanos) {
    Operation operation = request.isRead() ? Operation.READ : Operation.WRITE;
    model.submit(0, operation, request.offsetBytes(), request.lengthBytes(), nowNanos);
    return model.next().endNanos();
  }
}
