package dev.headway.bench.record;

import dev.headway.bench.ModelledDrive;
import dev.headway.bench.UnfitMachineException;
import dev.headway.bench.Wait;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.cluster.Example;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.Yarn;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Program;
import dev.headway.bench.jobs.Input;
import dev.headway.bench.jobs.Scale;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jspecify.annotations.Nullable;

/** The cluster and disk that jobs are recorded on, and the data that is there between jobs. */
record Workspace(
    LocalCluster cluster,
    DistributedFileSystem hdfs,
    Yarn yarn,
    Disks disks,
    @Nullable ModelledDrive drive,
    Scale scale,
    Path logs) {
  /** The folder in HDFS that each job writes. */
  static final String OUTPUT = "/output";

  /** How long Linux leaves data dirty, unless the machine is tuned otherwise. */
  static final Duration DIRTY_EXPIRY = Duration.ofSeconds(30);

  private static final Duration DELETE_LIMIT = Duration.ofMinutes(5);

  /** Whether this machine leaves data dirty for longer than Linux's default. */
  static boolean flushesLate() throws IOException {
    String centiseconds = Files.readAllLines(Path.of("/proc/sys/vm/dirty_expire_centisecs")).get(0);
    return Long.parseLong(centiseconds.strip()) * 10 > DIRTY_EXPIRY.toMillis();
  }

  Example example(JobKind job) {
    String input = job.input().map(Workspace::folderOf).orElse("");
    return job.example(scale.bytes(), scale.tasks(), input, OUTPUT);
  }

  private static String folderOf(Input input) {
    return "/input/" + input.name().toLowerCase(Locale.ROOT);
  }

  /** Leaves only the job's input, on the disk and not in the page cache. Returns its size. */
  long prepare(JobKind job) throws IOException {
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
  void run(Example example, String logName) throws IOException {
    // Under a longer expiry, spills would be deleted before they ever reached the disk.
    boolean flush = flushesLate();
    Duration limit = Duration.ofMinutes(10).plusSeconds(2L * scale.sizeMib());
    AtomicLong flushed = new AtomicLong(System.nanoTime());
    try (Yarn.Run run = yarn.start(example, logs.resolve(logName + ".log"))) {
      Wait.until(
          example.program() + " to end: see " + logs,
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

  long bytesIn(String path) throws IOException {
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
