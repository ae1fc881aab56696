package dev.headway.bench.bulk;

import dev.headway.bench.OldRun;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.StreamLog;
import dev.headway.bench.report.ArmResult;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;

/**
 * Runs one arm on a cluster that already has its settings: warms up, measures and cleans up.
 *
 * @param traced whether the disk can be traced
 */
record ArmRun(OldRun run, LocalCluster cluster, BlockFiles table, int rows, boolean traced) {
  private static final Duration READERS_WARM_UP = Duration.ofSeconds(8);

  ArmResult measure(Arm arm) throws IOException {
    BlockDevice device = run.disks().onlyDevice();
    List<String> notes = new ArrayList<>();
    try (Closer closer = Closer.create()) {
      if (arm.readaheadKib().isPresent()) {
        closer.register(device.useReadahead(arm.readaheadKib().getAsInt()));
      }
      SmallReaders small = null;
      if (arm.smallReads()) {
        run.progress().say("  warming up the small readers");
        small = new SmallReaders(run, cluster, table, rows, arm, closer);
      }
      run.disks().sync();
      BlockFiles.of(cluster, Arm.FOLDER, run.disks()).evict();
      BulkLoad bulk = closer.register(new BulkLoad(run, cluster, arm.name(), arm.streams()));
      if (arm.writers() == 0) {
        bulk.awaitStart();
        bulk.runFor(READERS_WARM_UP);
      } else if (!bulk.awaitSteady()) {
        notes.add("dirty pages were still growing when the measurement began");
      }
      Duration duration = arm.duration(run.options().quick());
      run.progress().say("  measuring for " + duration.toSeconds() + " s");
      DiskTrace trace = traced ? closer.register(DiskTrace.start(device)) : null;
      Window start = Window.now(cluster, run.disks());
      if (small == null) {
        bulk.runFor(duration);
      } else {
        small.readBeside(bulk);
      }
      Window window = Window.now(cluster, run.disks()).since(start);
      Optional<List<DiskTrace.Command>> commands =
          trace == null ? Optional.empty() : Optional.of(trace.stop());
      StreamLog streams = bulk.finish();
      List<SmallReaders.Outcome> outcomes = small == null ? List.of() : small.outcomes();
      return new Measurement(
              arm, device.readaheadKib(), start.startNanos(), window, commands, streams, outcomes)
          .result(notes);
    }
  }
}
