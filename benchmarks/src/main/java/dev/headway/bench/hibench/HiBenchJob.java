package dev.headway.bench.hibench;

import dev.headway.bench.UnfitMachineException;
import dev.headway.bench.batch.BatchJob;
import dev.headway.bench.batch.HiBenchScale;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.batch.JobSite;
import dev.headway.bench.batch.OutputCheck;
import dev.headway.bench.host.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** A job that the user's own HiBench checkout prepares, runs and times. */
public final class HiBenchJob implements BatchJob {
  private final Checkout checkout;
  private OutputCheck check = (hdfs, output) -> Optional.of("the job was not prepared");

  private HiBenchJob(Checkout checkout) {
    this.checkout = checkout;
  }

  /** Throws at once if the folder or this machine cannot run the job. */
  public static HiBenchJob of(Path folder, JobKind job, HiBenchScale scale) throws IOException {
    Checkout checkout = Checkout.read(folder, job, scale);
    require("Python 2, as python2 on the PATH: conda-forge has it", "python2", "-c", "pass");
    require("the program bc: install it", "bc", "--version");
    return new HiBenchJob(checkout);
  }

  private static void require(String what, String... trial) throws IOException {
    try {
      Program.run(trial);
    } catch (IOException e) {
      throw new UnfitMachineException("HiBench's scripts need " + what);
    }
  }

  @Override
  public String name() {
    return checkout.job().label();
  }

  @Override
  public Map<String, Object> facts() {
    return Map.of("bytes", checkout.bytes(), "hibench", checkout.root().toString());
  }

  @Override
  public long diskBytes() {
    return checkout.job() == JobKind.WORDCOUNT ? checkout.bytes() * 5 / 4 : 5 * checkout.bytes();
  }

  @Override
  public void prepare(JobSite site, Path log) throws IOException {
    String input = site.folder() + checkout.input();
    try (Invocation invocation = new Invocation(checkout, site)) {
      invocation.run(checkout.prepareScript(), log);
    }
    requireSuccess(site, input, log);
    check =
        switch (checkout.job()) {
          case SORT -> OutputCheck.sort(site.hdfs(), input);
          case TERASORT -> OutputCheck.terasort(site.hdfs(), input);
          default -> OutputCheck.wordcount(site.hdfs(), input);
        };
  }

  @Override
  public Timing run(JobSite site, Path log) throws IOException {
    try (Invocation invocation = new Invocation(checkout, site)) {
      invocation.run(checkout.runScript(), log);
      requireSuccess(site, output(site), log);
      return ReportFile.lastRun(invocation.report());
    }
  }

  // Several of Hadoop's examples exit with 0 after a failed job, and HiBench then reports its time.
  private void requireSuccess(JobSite site, String folder, Path log) throws IOException {
    if (!site.hdfs().exists(new org.apache.hadoop.fs.Path(folder, "_SUCCESS"))) {
      throw new IOException("HiBench's " + name() + " did not finish " + folder + ": see " + log);
    }
  }

  @Override
  public Optional<String> fault(JobSite site) throws IOException {
    return check.fault(site.hdfs(), output(site));
  }

  @Override
  public void removeOutput(JobSite site) throws IOException {
    site.delete(output(site));
  }

  private String output(JobSite site) {
    return site.folder() + checkout.output();
  }
}
