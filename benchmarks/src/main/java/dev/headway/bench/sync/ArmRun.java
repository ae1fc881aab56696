package dev.headway.bench.sync;

import dev.headway.bench.OldRun;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.Stream;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.ycsb.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;

/** Runs one arm on a cluster that already has its settings: warms up, measures and cleans up. */
record ArmRun(OldRun run, LocalCluster cluster, BlockDevice ssd, Schedule schedule) {
  /** What the bulk readers read: a file each. */
  static final List<PatternFile> INPUTS = PatternFile.numbered("/bulk/input", 4, 128L << 20);

  private static final Duration LIMIT = Duration.ofMinutes(3);

  ArmResult measure(Arm arm) throws IOException {
    Path samples = run.out().claim("samples/" + arm.name() + ".csv");
    // Stock waits for its disk so much longer than for Java that it needs little.
    int warmUpSeconds = !arm.agent() ? 2 : run.options().quick() ? 15 : 30;
    List<String> arguments =
        List.of(
            Jvm.LIGHT_COMPILER,
            SyncClient.class.getName(),
            arm.name(),
            "" + warmUpSeconds,
            schedule.write(run.out().claim("samples/schedule.csv")).toString(),
            samples.toString());
    Path log = run.out().claim("logs/" + arm.name() + "-writers.log");
    try (Closer closer = Closer.create()) {
      Jvm writers = closer.register(cluster.startClient("the writers", arguments, log));
      run.progress().say("  warming up for " + 2 * warmUpSeconds + " s");
      Wait.until("the writers to warm up", LIMIT, () -> writers.hasPrinted(SyncClient.READY));
      run.disks().sync();
      BulkLoad bulk = arm.bulk() ? closer.register(startBulk(arm)) : null;
      if (bulk != null) {
        bulk.awaitStart();
        bulk.runFor(Duration.ofSeconds(3));
      }
      Duration span = Duration.ofNanos(schedule.spanNanos());
      run.progress().say("  measuring for " + span.toSeconds() + " s");
      Window start = Window.now(cluster, run.disks());
      long ssdBefore = ssdBytes();
      writers.endInput();
      writers.awaitSuccess(span.plus(LIMIT));
      long ssdBytes = ssdBytes() - ssdBefore;
      Window window = Window.now(cluster, run.disks()).since(start);
      if (bulk != null) {
        bulk.finish();
      }
      readBack(arm);
      Samples measured = Samples.parse(Files.readAllLines(samples));
      return new Measurement(arm, schedule.entries().size(), measured, window, ssdBytes).result();
    }
  }

  private void readBack(Arm arm) throws IOException {
    byte[] buffer = new byte[1 << 20];
    try (DistributedFileSystem hdfs = cluster.newFileSystem()) {
      for (int writer = 0; writer < Schedule.WRITERS; writer++) {
        PatternFile file = new PatternFile(SyncClient.FOLDER + "/" + arm.name() + "/" + writer, 0);
        try (FSDataInputStream in = file.open(hdfs)) {
          for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
            file.check(in.getPos() - read, buffer, read);
          }
        }
      }
    }
  }

  private BulkLoad startBulk(Arm arm) throws IOException {
    List<Stream> streams = new ArrayList<>(List.of(Stream.writer()));
    INPUTS.forEach(input -> streams.add(Stream.reader(List.of(input))));
    return new BulkLoad(run, cluster, arm.name(), streams);
  }

  private long ssdBytes() throws IOException {
    return BlockDevice.completed(List.of(ssd)).get("written_bytes");
  }
}
