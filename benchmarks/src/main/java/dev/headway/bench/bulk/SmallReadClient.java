package dev.headway.bench.bulk;

import dev.headway.bench.Wait;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.ycsb.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * The JVM of one kind of {@link SmallRead}. It warms up, prints {@link #READY}, and starts when
 * standard input ends. The loop is open: a read starts on time however many are still under way.
 */
public final class SmallReadClient {
  static final String READY = "headway: ready";

  private static final int WARM_UP_READS = 400;
  private static final long SLOT_NANOS = 1_000_000_000L / SmallRead.PER_SECOND;

  // Time to evict and open the file, which is not part of the read.
  private static final long LEAD_NANOS = 100_000_000;

  private final SmallRead kind;
  private final DistributedFileSystem hdfs;
  private final List<PatternFile> files;

  private SmallReadClient(SmallRead kind) throws IOException {
    this.kind = kind;
    this.hdfs = (DistributedFileSystem) FileSystem.newInstance(new HdfsConfiguration());
    this.files = new ArrayList<>(kind.files());
    Collections.shuffle(files, new Random(kind.key().hashCode()));
  }

  /**
   * Takes the kind, the number of reads, the file for their samples, and the DataNode's volumes.
   */
  public static void main(String[] arguments) throws IOException {
    SmallReadClient client = new SmallReadClient(SmallRead.valueOf(arguments[0]));
    List<Path> volumes = Arrays.stream(arguments).skip(3).map(Path::of).toList();
    List<BlockFiles> blocks = new ArrayList<>();
    for (PatternFile file : client.files) {
      blocks.add(BlockFiles.of(client.hdfs, file.path(), volumes));
    }
    client.warmUp();
    System.out.println(READY);
    System.in.readAllBytes();
    Files.write(Path.of(arguments[2]), client.run(Integer.parseInt(arguments[1]), blocks));
    System.exit(0);
  }

  private void warmUp() throws IOException {
    byte[] buffer = new byte[kind.bytes()];
    for (int i = 0; i < WARM_UP_READS; i++) {
      try (FSDataInputStream in = files.get(i % files.size()).open(hdfs)) {
        kind.read(in, 0, buffer);
      }
    }
  }

  // Each read starts at a random moment of its slot, so that it keeps in step with no scheduler.
  // The files are taken in turn, so that an eviction meets no read that is still under way.
  private List<String> run(int count, List<BlockFiles> blocks) throws IOException {
    ExecutorService threads = Executors.newCachedThreadPool();
    Random random = new Random(kind.key().hashCode());
    List<CompletableFuture<String>> samples = new ArrayList<>();
    long origin = System.nanoTime() + LEAD_NANOS;
    for (int i = 0; i < count; i++) {
      long intended = origin + i * SLOT_NANOS + random.nextLong(SLOT_NANOS - LEAD_NANOS);
      long offset = random.nextLong(SmallRead.FILE_BYTES * 3 / 4);
      PatternFile file = files.get(i % files.size());
      Wait.untilNanoTime(intended - LEAD_NANOS);
      blocks.get(i % files.size()).evict();
      samples.add(CompletableFuture.supplyAsync(() -> read(file, offset, intended), threads));
    }
    return samples.stream().map(CompletableFuture::join).toList();
  }

  private String read(PatternFile file, long offset, long intendedNanos) {
    byte[] buffer = new byte[kind.bytes()];
    try (FSDataInputStream in = file.open(hdfs)) {
      Wait.untilNanoTime(intendedNanos);
      kind.read(in, offset, buffer);
      String sample = Samples.line(true, System.nanoTime() - intendedNanos);
      file.check(offset, buffer, buffer.length);
      return sample;
    } catch (IOException e) {
      e.printStackTrace();
      return Samples.line(false, Math.max(0, System.nanoTime() - intendedNanos));
    }
  }
}
