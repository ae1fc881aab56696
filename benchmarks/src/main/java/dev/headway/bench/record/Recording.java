package dev.headway.bench.record;

import dev.headway.bench.ModelledDrive;
import dev.headway.bench.Progress;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.LoopbackGuard;
import dev.headway.bench.cluster.Yarn;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import dev.headway.bench.jobs.Scale;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code headway record}: block traces of real jobs on stock Hadoop.
 *
 * @param hdd a folder on the disk to use, or null for the modelled drive
 * @param readaheadKib the disk's readahead meanwhile, or null to leave it as it is
 * @param settings for the cluster and its jobs
 */
public record Recording(
    List<JobKind> jobs,
    Scale scale,
    @Nullable Path hdd,
    @Nullable Integer readaheadKib,
    Map<String, String> settings,
    Path out) {

  // A sort can hold its input, its spills, their merge, the reducers' copy and its output at once.
  private static final int COPIES = 6;
  private static final int SPARE_MIB = 512;
  private static final int DAEMONS_MIB = 2048;
  private static final int TASK_MIB = 512;
  private static final int MOST_MODELLED_MIB = 8192;
  private static final int MOST_READAHEAD_KIB = 65_536;

  /** Records each job in turn, and returns the traces. A failure keeps those before it. */
  public List<Path> run(Progress progress) throws IOException {
    TraceFolder folder = new TraceFolder(out.toAbsolutePath().normalize());
    check();
    folder.check(jobs);
    LoopbackGuard.check();
    QueueTrace.check();
    int diskMib = COPIES * scale.sizeMib() + SPARE_MIB;
    Machine.require(gib(DAEMONS_MIB + scale.tasks() * TASK_MIB + (hdd == null ? diskMib : 0)));
    try (Closer closer = Closer.create()) {
      ModelledDrive drive = null;
      Path parent = hdd;
      if (parent == null) {
        drive =
            closer.register(
                ModelledDrive.start(
                    ModelledDrive.DEFAULT_MIB, ModelledDrive.Filesystem.EXT4, diskMib));
        parent = drive.mount();
      }
      Disks disks = closer.register(Disks.open(List.of(parent), null, gib(diskMib), List.of(), 1));
      if (readaheadKib != null) {
        closer.register(disks.onlyDevice().useReadahead(readaheadKib));
      }
      ClusterOptions stock =
          ClusterOptions.on(disks.volumes())
              .hdfsOnly()
              .withYarn(scale.tasks() + 1)
              .withSettings(settings);
      progress.say("Starting HDFS and YARN on " + (drive == null ? parent : "the modelled drive"));
      LocalCluster cluster = closer.register(LocalCluster.start(stock, folder.logs()));
      DistributedFileSystem hdfs = closer.register(cluster.newFileSystem());
      Yarn yarn = closer.register(cluster.newYarn());
      JobRecorder recorder = new JobRecorder(cluster, hdfs, yarn, disks, drive, scale, folder);
      List<Path> traces = new ArrayList<>();
      for (JobKind job : jobs) {
        progress.say("Job " + (traces.size() + 1) + " of " + jobs.size() + ", " + job.label());
        traces.add(recorder.record(job, progress));
      }
      return traces;
    }
  }

  private void check() throws IOException {
    settings.forEach(ClusterOptions::checkSetting);
    if (readaheadKib != null && (readaheadKib < 0 || readaheadKib > MOST_READAHEAD_KIB)) {
      throw new IllegalArgumentException(
          "--readahead " + readaheadKib + ": give 0 to " + MOST_READAHEAD_KIB + " KiB");
    }
    if (hdd != null) {
      Disks.checkFolder("--hdd", hdd);
      ClusterOptions.checkYarnFolder(hdd.toRealPath());
    } else if (scale.sizeMib() > MOST_MODELLED_MIB) {
      throw new IllegalArgumentException(
          "the modelled drive takes a --size of up to %s: use --hdd for more"
              .formatted(MOST_MODELLED_MIB));
    }
  }

  private static int gib(int mib) {
    return (mib + 1023) / 1024;
  }
}
