package dev.headway.bench.hybrid;

import dev.headway.bench.OldRun;
import dev.headway.bench.OldScenario;
import dev.headway.bench.Progress;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.host.Disks;
import dev.headway.bench.report.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The scenario {@code hybrid}: small and synced writes beside bulk streams, with an SSD to hand.
 */
public final class HybridScenario implements OldScenario {
  private static final String NAME = "hybrid";
  private static final int MEMORY_GIB = 7;
  private static final int FREE_GIB = 6;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> help() {
    return List.of(
        "Bulk streams, small files, synced logs and HBase puts: a fixed amount of work.",
        "stock, wal-on-ssd                     without and with HBase's storage policy",
        "bid, hybrid                           Headway with placement off and on");
  }

  @Override
  public Results run(BenchOptions options, Progress progress) throws IOException {
    List<Arm> arms = Arm.select(options.arms());
    Path given = options.ssd();
    Path ssd = given == null ? Path.of(System.getProperty("java.io.tmpdir")) : given;
    Disks.checkSsdFolder(ssd);
    Mix mix = options.quick() ? Mix.QUICK : Mix.FULL;
    return OldRun.perform(options, progress, new Work(arms, mix, ssd, given != null));
  }

  private record Work(List<Arm> arms, Mix mix, Path ssd, boolean ssdGiven) implements OldRun.Work {
    @Override
    public OldRun.Needs needs() {
      return new OldRun.Needs(MEMORY_GIB, FREE_GIB, arms.stream().anyMatch(Arm::agent), true);
    }

    @Override
    public Results newResults(Results.Device device) {
      return new Results(NAME, new HybridLayout(), device, Arm.names());
    }

    @Override
    public void prepare(Disks disks, Results results) throws IOException {
      for (Path folder : disks.folders()) {
        if (Files.getFileStore(folder).equals(Files.getFileStore(ssd))) {
          throw new IllegalArgumentException(
              ssd + " is on the hard disk's filesystem: give --ssd a folder on another device");
        }
      }
      results.fact("ssd", ssd + " on " + Files.getFileStore(ssd).name());
      if (!ssdGiven) {
        results.note(
            "With no --ssd, a folder on this machine's own disk stands for the SSD: " + ssd);
      }
    }

    @Override
    public void measure(OldRun run) throws IOException {
      for (Arm arm : arms) {
        run.announce(arms.indexOf(arm), arms.size(), arm.name(), arm.meaning());
        run.add(new ArmRun(run, mix, ssd).measure(arm));
      }
    }
  }
}
