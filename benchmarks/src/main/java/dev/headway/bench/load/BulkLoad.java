package dev.headway.bench.load;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.Installation;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Runs {@link BulkClient} for one arm, and leaves none of its output to the next. */
public final class BulkLoad {
  private static final Duration LIMIT = Duration.ofMinutes(3);
  private static final int MOST_WARM_UP_SECONDS = 90;
  private static final int WINDOW_SECONDS = 5;
  private static final long STEADY_GROWTH_BYTES = 64L << 20;

  private final LocalCluster cluster;
  private final Disks disks;
  private final Path samples;
  private final long writers;
  private final Jvm jvm;

  private BulkLoad(BenchRun run, LocalCluster cluster, List<Stream> streams) throws IOException {
    this.cluster = cluster;
    this.disks = run.disks();
    this.samples = run.file("samples", "-streams.csv");
    this.writers = streams.stream().filter(stream -> stream.kind() == Stream.Kind.WRITER).count();
    // Deleting a file cancels its dirty pages, so output is kept for as long as space allows.
    long keptBytes = Long.MAX_VALUE;
    for (Path folder : disks.folders()) {
      keptBytes = Math.min(keptBytes, Files.getFileStore(folder).getUsableSpace() / 2);
    }
    long keptFiles = Math.max(1, keptBytes / Math.max(1, writers) / Worker.OUTPUT_BYTES - 1);
    List<String> arguments = new ArrayList<>();
    if (streams.stream().anyMatch(stream -> !stream.tenant().isEmpty())) {
      // Only a client with the agent sends its tenant's name. A stock DataNode ignores it.
      arguments.addAll(List.of(Jvm.LIGHT_COMPILER, "-javaagent:" + Installation.agentJar()));
    }
    List<String> volumes = disks.volumes().stream().map(Path::toString).toList();
    var order = new BulkClient.Order(streams, keptFiles, volumes, samples.toString());
    arguments.addAll(
        List.of(BulkClient.class.getName(), new ObjectMapper().writeValueAsString(order)));
    jvm = run.keep(cluster.startClient("the bulk load", arguments, run.file("logs", "-bulk.log")));
  }

  /** Starts streams among which are writers, and returns once they are {@link #awaitSteady}. */
  public static BulkLoad steady(
      BenchRun run, LocalCluster cluster, List<Stream> streams, Findings found) throws IOException {
    run.say("  starting the bulk load, and waiting until dirty pages are steady");
    BulkLoad load = new BulkLoad(run, cluster, streams);
    found.expect(load.awaitSteady(), "dirty pages were still growing when the measurement began");
    return load;
  }

  /** Starts streams that only read, and returns once they have run for this long. */
  public static BulkLoad warm(
      BenchRun run, LocalCluster cluster, List<Stream> streams, Duration time) throws IOException {
    BulkLoad load = new BulkLoad(run, cluster, streams);
    load.awaitStart();
    load.runFor(time);
    return load;
  }

  private void awaitStart() throws IOException {
    Wait.until("the bulk load to start", LIMIT, () -> jvm.hasPrinted(BulkClient.STARTED));
  }

  /** Lets the load run for this long, and throws if it or the cluster fails. */
  public void runFor(Duration time) throws IOException {
    long end = System.nanoTime() + time.toNanos();
    Wait.until(
        "time to pass",
        time.plus(LIMIT),
        () -> {
          jvm.checkAlive();
          cluster.checkAlive();
          return System.nanoTime() - end >= 0;
        });
  }

  /**
   * Waits until dirty pages stop growing. Before that, writers fill memory and leave the disk to
   * the readers. Returns false if they still grow after a long time.
   */
  private boolean awaitSteady() throws IOException {
    awaitStart();
    List<Long> dirtyBytes = new ArrayList<>();
    while (!steady(dirtyBytes) && dirtyBytes.size() < MOST_WARM_UP_SECONDS) {
      Wait.pause(Duration.ofSeconds(1));
      jvm.checkAlive();
      dirtyBytes.add(Machine.dirtyBytes());
    }
    return steady(dirtyBytes);
  }

  /** Whether the latest of these readings, one a second, set no clearly new peak. */
  public static boolean steady(List<Long> dirtyBytes) {
    int split = dirtyBytes.size() - WINDOW_SECONDS;
    return split >= WINDOW_SECONDS
        && Collections.max(dirtyBytes) - Collections.max(dirtyBytes.subList(0, split))
            < STEADY_GROWTH_BYTES;
  }

  /** Throws if a stream has failed. */
  public void checkAlive() throws IOException {
    jvm.checkAlive();
  }

  /** Stops the load, and waits until its output and the dirty pages of that are gone. */
  public StreamLog finish() throws IOException {
    jvm.endInput();
    jvm.awaitSuccess(LIMIT);
    if (writers > 0) {
      BlockFiles.delete(cluster, Worker.OUTPUT, disks);
    }
    return StreamLog.read(samples);
  }
}
