package dev.headway.bench.record;

import dev.headway.bench.Counters;
import dev.headway.bench.Progress;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.cluster.Example;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.Machine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.util.VersionInfo;

/** Traces one job at a time, and notes how each trace was made. */
record JobRecorder(Workspace workspace, TraceFolder folder, Progress progress) {
  private static final int FORMAT = 1;

  /** Returns the trace's file. */
  Path record(JobKind job) throws IOException {
    BlockDevice device = workspace.disks().onlyDevice();
    long inputBytes = workspace.prepare(job);
    Example example = workspace.example(job);
    Map<String, Object> facts = conditions(job, example, device);
    progress.say("  recording");
    try (TraceFolder.Draft draft = folder.draft(job);
        QueueTrace trace = new QueueTrace(device, draft.file())) {
      Counters before = BlockDevice.completed(List.of(device));
      workspace.run(example, job.label());
      Counters completed = BlockDevice.completed(List.of(device)).since(before);
      BlkparseText.Totals totals = trace.finish();
      if (totals.requests() == 0) {
        throw new IOException("the kernel traced no request to " + device.describe());
      }
      facts.put("input_bytes", inputBytes);
      facts.put("output_bytes", workspace.bytesIn(Workspace.OUTPUT));
      facts.put("seconds", totals.seconds());
      facts.put("requests", totals.requests());
      facts.put("read_bytes", totals.readBytes());
      facts.put("written_bytes", totals.writtenBytes());
      facts.put("device_counters", completed.values());
      facts.put("settings", workspace.cluster().chosenSettings());
      facts.put("departures", workspace.cluster().departures());
      draft.keep(facts);
      progress.say(
          String.format(
              Locale.ROOT,
              "  %,d requests in %.0f s: %,d MiB read, %,d MiB written",
              totals.requests(),
              totals.seconds(),
              totals.readBytes() >> 20,
              totals.writtenBytes() >> 20));
    }
    return folder.trace(job);
  }

  private Map<String, Object> conditions(JobKind job, Example example, BlockDevice device)
      throws IOException {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("format", FORMAT);
    facts.put("job", job.label());
    facts.put("command", example.words());
    facts.put("size_mib", workspace.scale().sizeMib());
    facts.put("tasks", workspace.scale().tasks());
    facts.put("started", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    facts.put("tracer", "tracefs " + QueueTrace.EVENT);
    facts.put("device", device.modelled() ? "modelled" : "given");
    facts.put("disk", device.describe());
    facts.put("machine", Machine.describe());
    facts.put("hadoop", VersionInfo.getVersion());
    facts.put(
        "sync_every_seconds", Workspace.flushesLate() ? Workspace.DIRTY_EXPIRY.toSeconds() : 0);
    return facts;
  }
}
