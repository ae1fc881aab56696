package dev.headway.bench.replay;

import dev.headway.bench.ModelledDrive;
import dev.headway.bench.Progress;
import dev.headway.bench.drive.DriveModel;
import dev.headway.bench.drive.DriveModel.Operation;
import dev.headway.bench.replay.policy.Policies;
import dev.headway.bench.replay.policy.Request;
import dev.headway.bench.replay.trace.Trace;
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

/** Runs one trace through several policies, and writes the report. */
public final class Replay {
  private static final long GIB = 1 << 30;

  private final ReplayOptions options;
  private final Trace trace;
  private final long capacityBytes;
  private final List<Plot> plots = new ArrayList<>();

  private Replay(ReplayOptions options, Trace trace) {
    this.options = options;
    this.trace = trace;
    long leastGib = (trace.endBytes() + GIB - 1) / GIB;
    Integer givenGib = options.capacityGib();
    if (givenGib != null && givenGib < leastGib) {
      throw new IllegalArgumentException(
          "the trace needs a --capacity of at least " + leastGib + " GiB, not " + givenGib);
    }
    capacityBytes =
        GIB * (givenGib == null ? Math.max(leastGib, ModelledDrive.DEFAULT_MIB / 1024) : givenGib);
  }

  /** An earlier run's results stay until the trace has been read and replayed without fault. */
  public static Results run(ReplayOptions options, Progress progress) throws IOException {
    OutputFolder.check(options.out());
    try (Trace trace = Trace.read(options.traces(), options.device(), options.units())) {
      progress.say("Read " + trace.requests() + " requests of " + trace.format());
      Results results = new Replay(options, trace).results(progress);
      try (OutputFolder folder = OutputFolder.open(options.out())) {
        folder.save(results);
        folder.finish();
      }
      return results;
    }
  }

  private Results results(Progress progress) throws IOException {
    List<String> order = options.policies().stream().map(Policies::label).toList();
    Layout layout = ReplayLayout.figures().plots((arms, device) -> plots);
    Results results = new Results("replay", layout, Results.Device.MODELLED, order);
    results.fact("trace", trace.files().stream().map(Path::toString).toList());
    results.fact("trace_format", trace.format());
    results.fact("trace_seconds", trace.spanNanos() / 1e9);
    results.fact("flushes_and_discards_left_out", trace.leftOut());
    results.fact("drive", options.drive().toString());
    results.fact("drive_is", options.drive().description());
    results.fact("capacity_gib", capacityBytes / GIB);
    results.fact("queue_requests", options.queueRequests());
    trace.notes().forEach(results::note);
    for (Policies policy : options.policies()) {
      ArmResult arm = replay(policy);
      results.add(arm);
      progress.say(arm.name() + ": " + TextReport.summary(arm, results));
    }
    return results;
  }

  private ArmResult replay(Policies policy) throws IOException {
    BlockLayer layer =
        new BlockLayer(
            trace.reads(),
            trace.writes(),
            policy.create(options.queueRequests()),
            options.queueRequests());
    HeadPlot plot =
        new HeadPlot(trace.startBytes(), trace.endBytes(), trace.bytes(), trace.spanNanos());
    Totals totals = new Totals(plot::served);
    try (DriveModel drive = new DriveModel(options.drive(), capacityBytes)) {
      layer.run((request, nowNanos) -> serve(drive, request, nowNanos), totals);
      // What is still in the drive's cache is work too.
      drive.submit(0, Operation.FLUSH, 0, 0, totals.lastEndNanos());
      drive.next();
      plots.add(new Plot(policy.label(), plot.svg()));
      Map<String, Object> figures = totals.figures(layer, drive.counters(), capacityBytes);
      return new ArmResult(policy.label(), policy.meaning(), figures, List.of());
    }
  }

  private static long serve(DriveModel drive, Request request, long nowNanos) {
    Operation operation = request.isRead() ? Operation.READ : Operation.WRITE;
    drive.submit(0, operation, request.offsetBytes(), request.lengthBytes(), nowNanos);
    return drive.next().endNanos();
  }
}
