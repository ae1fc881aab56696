package dev.headway.bench.bulk;

import dev.headway.bench.Wait;
import dev.headway.bench.bulk.SmallReaders.Outcome;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Footprint;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.ycsb.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Small reads of HDFS at random times. Each starts on time, however many are still under way. */
final class PacedReads {
  private static final int PER_SECOND = 2;
  private static final int WARM_UP_READS = 400;

  /** Time to evict and open the file, which is not part of the read. */
  private static final long LEAD_NANOS = 100_000_000;

  enum Kind {
    /** A positional read, as of a Parquet column chunk. */
    PREAD("preads", 1 << 20),
    /** The client asks the DataNode for the rest of the block, and takes only the start. */
    SEEK_THEN_READ("seek_reads", 64 << 10);

    final String key;
    final int bytes;

    Kind(String key, int bytes) {
      this.key = key;
      this.bytes = bytes;
    }
  }

  private record Source(PatternFile file, BlockFiles blocks) {}

  private final BenchRun run;
  private final Kind kind;
  private final DistributedFileSystem hdfs;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Source> sources = new ArrayList<>();
  private final List<CompletableFuture<String>> samples = new ArrayList<>();

  /** Returns once the client has warmed up. */
  PacedReads(BenchRun run, LocalCluster cluster, Kind kind, List<PatternFile> files)
      throws IOException {
    this.run = run;
    this.kind = kind;
    this.hdfs = run.keep(cluster.newFileSystem());
    run.keep(threads::shutdownNow);
    for (PatternFile file : files) {
      sources.add(new Source(file, BlockFiles.of(hdfs, file.path(), run.disks().volumes())));
    }
    for (int i = 0; i < WARM_UP_READS; i++) {
      read(files.get(i % files.size()), 0, System.nanoTime());
    }
  }

  /** The files are taken in turn, so that an eviction seldom meets a read that is under way. */
  void start(Duration time) {
    Random random = new Random(kind.key.hashCode());
    Collections.shuffle(sources, random);
    long dueNanos = System.nanoTime() + LEAD_NANOS;
    for (int i = 0; i < time.toSeconds() * PER_SECOND; i++) {
      dueNanos += Math.round(random.nextExponential() * 1e9 / PER_SECOND);
      long intendedNanos = dueNanos;
      Source source = sources.get(i % sources.size());
      long offset = random.nextLong(source.file.bytes() * 3 / 4);
      long delay = dueNanos - LEAD_NANOS - System.nanoTime();
      Executor later = CompletableFuture.delayedExecutor(delay, TimeUnit.NANOSECONDS, threads);
      samples.add(
          CompletableFuture.supplyAsync(() -> sample(source, offset, intendedNanos), later));
    }
  }

  boolean finished() {
    return samples.stream().allMatch(CompletableFuture::isDone);
  }

  Outcome outcome() throws IOException {
    List<String> lines = samples.stream().map(CompletableFuture::join).toList();
    Files.write(run.file("samples", "-" + kind.key + ".csv"), lines);
    BlockFiles all =
        new BlockFiles(sources.stream().flatMap(one -> one.blocks.paths().stream()).toList());
    return new Outcome(kind.key, lines.size(), kind.bytes, Samples.parse(lines), Footprint.of(all));
  }

  private String sample(Source source, long offset, long intendedNanos) {
    try {
      source.blocks.evict();
      return read(source.file, offset, intendedNanos);
    } catch (IOException e) {
      run.say("  one of the " + kind.key + " failed: " + e.getMessage());
      return Samples.line(false, Math.max(0, System.nanoTime() - intendedNanos));
    }
  }

  private String read(PatternFile file, long offset, long intendedNanos) throws IOException {
    byte[] buffer = new byte[kind.bytes];
    try (FSDataInputStream in = file.open(hdfs)) {
      Wait.untilNanoTime(intendedNanos);
      if (kind == Kind.PREAD) {
        in.readFully(offset, buffer);
      } else {
        in.seek(offset);
        in.readFully(buffer);
      }
      String sample = Samples.line(true, System.nanoTime() - intendedNanos);
      file.check(offset, buffer, buffer.length);
      return sample;
    }
  }
}
