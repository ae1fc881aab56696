package dev.headway.bench.record;

import dev.headway.bench.Counters;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.Progress;
import dev.headway.bench.Wait;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.cluster.Example;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.Yarn;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import dev.headway.bench.host.Program;
import dev.headway.bench.jobs.Input;
import dev.headway.bench.jobs.Scale;
import dev.headway.cli.UnfitMachineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.util.VersionInfo;
import org.jspecify.annotations.Nullable;

/** Traces one job at a time on a cluster and its disk, and notes how each trace was made. */
record JobRecorder(
    LocalCluster cluster,
    DistributedFileSystem hdfs,
    Yarn yarn,
    Disks disks,
    @Nullable ModelledDrive drive,
    Scale scale,
    TraceFolder traces) {
  private static final int FORMAT = 1;

  /** The folder in HDFS that each job writes. */
  private static final String OUTPUT = "/output";

  /** How long Linux leaves data dirty, unless the machine is tuned otherwise. */
  private static final Duration DIRTY_EXPIRY = Duration.ofSeconds(30);

  private static final Duration DELETE_LIMIT = Duration.ofMinutes(5);

  /** Whether this machine leaves data dirty for longer than Linux's default. */
  private static boolean flushesLate() throws IOException {
    String centiseconds = Files.readAllLines(Path.of("/proc/sys/vm/dirty_expire_centisecs")).get(0);
    return Long.parseLong(centiseconds.strip()) * 10 > DIRTY_EXPIRY.toMillis();
  }

  /** Returns the trace's file. */
  Path record(JobKind job, Progress progress) throws IOException {
    BlockDevice device = disks.onlyDevice();
    String input = job.input().map(JobRecorder::folderOf).orElse("");
    Example example = job.example(scale.bytes(), scale.tasks(), input, OUTPUT);
    long inputBytes = prepare(job);
    Map<String, Object> facts = conditions(job, example, device);
    progress.say("  recording");
    try (TraceFolder.Draft draft = traces.draft(job);
        QueueTrace trace = new QueueTrace(device, draft.file())) {
      Counters before = BlockDevice.completed(List.of(device));
      run(example, job.label());
      Counters completed = BlockDevice.completed(List.of(device)).since(before);
      BlkparseText.Totals totals = trace.finish();
      if (totals.requests() == 0) {
        throw new IOException("the kernel traced no request to " + device.describe());
      }
      facts.put("input_bytes", inputBytes);
      facts.put("output_bytes", bytesIn(OUTPUT));
      facts.put("seconds", totals.seconds());
      facts.put("requests", totals.requests());
      facts.put("read_bytes", totals.readBytes());
      facts.put("written_bytes", totals.writtenBytes());
      facts.put("device_counters", completed.values());
      facts.put("settings", cluster.chosenSettings());
      facts.put("departures", cluster.departures());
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
    return traces.trace(job);
  }

  private Map<String, Object> conditions(JobKind job, Example example, BlockDevice device)
      throws IOException {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("format", FORMAT);
    facts.put("job", job.label());
    facts.put("command", example.words());
    facts.put("size_mib", scale.sizeMib());
    facts.put("tasks", scale.tasks());
    facts.put("started", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    facts.put("tracer", "tracefs " + QueueTrace.EVENT);
    facts.put("device", device.modelled() ? "modelled" : "given");
    facts.put("disk", device.describe());
    facts.put("machine", Machine.describe());
    facts.put("hadoop", VersionInfo.getVersion());
    facts.put("sync_every_seconds", flushesLate() ? DIRTY_EXPIRY.toSeconds() : 0);
    return facts;
  }

  private static String folderOf(Input input) {
    return "/input/" + input.name().toLowerCase(Locale.ROOT);
  }

  /** Leaves only the job's input, on the disk and not in the page cache. Returns its size. */
  private long prepare(JobKind job) throws IOException {
    delete(OUTPUT);
    Input input = job.input().orElse(null);
    for (Input other : Input.values()) {
      if (other != input) {
        delete(folderOf(other));
      }
    }
    disks.sync();
    if (drive != null) {
      // Deleted data would otherwise stay in the model's memory.
      Program.run("fstrim", drive.mount().toString());
    }
    if (input == null) {
      return 0;
    }
    String folder = folderOf(input);
    if (!hdfs.exists(inHdfs(folder))) {
      run(input.generator(scale.bytes(), scale.tasks(), folder), "input");
    }
    BlockFiles files = BlockFiles.of(hdfs, folder, disks.volumes());
    files.evict();
    long cachedBytes = files.countAndEvict().bytes();
    if (cachedBytes > scale.bytes() / 100) {
      throw new UnfitMachineException(
          cachedBytes
              + " bytes of input stay in the page cache: stop what is reading "
              + disks.volumes());
    }
    return bytesIn(folder);
  }

  /** Runs a program until its local files are gone and all that it wrote is on the disk. */
  private void run(Example example, String logName) throws IOException {
    // Under a longer expiry, spills would be deleted before they ever reached the disk.
    boolean flush = flushesLate();
    Duration limit = Duration.ofMinutes(10).plusSeconds(2L * scale.sizeMib());
    AtomicLong flushed = new AtomicLong(System.nanoTime());
    try (Yarn.Run run = yarn.start(example, traces.logs().resolve(logName + ".log"))) {
      Wait.until(
          example.program() + " to end: see " + traces.logs(),
          limit,
          () -> {
            cluster.checkAlive();
            if (flush && System.nanoTime() - flushed.get() >= DIRTY_EXPIRY.toNanos()) {
              flushed.set(System.nanoTime());
              disks.sync();
            }
            return run.ended();
          });
      run.await(limit);
    }
    yarn.awaitIdle();
    disks.sync();
    if (drive != null && drive.counters().get("failed_writes") > 0) {
      throw new UnfitMachineException("the modelled drive ran out of memory: use --hdd");
    }
  }

  private long bytesIn(String path) throws IOException {
    return hdfs.getContentSummary(inHdfs(path)).getLength();
  }

  private void delete(String path) throws IOException {
    if (hdfs.exists(inHdfs(path))) {
      BlockFiles files = BlockFiles.of(hdfs, path, disks.volumes());
      hdfs.delete(inHdfs(path), true);
      Wait.until("the DataNode to delete " + path, DELETE_LIMIT, files::deleted);
    }
  }

  private static org.apache.hadoop.fs.Path inHdfs(String path) {
    return new org.apache.hadoop.fs.Path(path);
  }
}
