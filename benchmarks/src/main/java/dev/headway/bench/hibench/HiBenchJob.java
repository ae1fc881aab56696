package dev.headway.bench.hibench;

import dev.headway.bench.ScratchFolder;
import dev.headway.bench.batch.ExampleJob;
import dev.headway.bench.batch.HiBenchScale;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.batch.JobSite;
import dev.headway.bench.host.Program;
import dev.headway.cli.UnfitMachineException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A job that the user's own HiBench checkout prepares, runs and times. */
public final class HiBenchJob extends ExampleJob {
  private final Checkout checkout;

  private HiBenchJob(Checkout checkout) {
    super(checkout.job(), checkout.bytes(), checkout.input(), checkout.output());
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
  public Map<String, Object> facts() {
    return Map.of("bytes", checkout.bytes(), "hibench", checkout.root().toString());
  }

  @Override
  protected void generate(JobSite site, Path log) throws IOException {
    call(site, checkout.prepareScript(), input(site), log);
  }

  @Override
  public Timing run(JobSite site, Path log) throws IOException {
    return ReportFile.lastRun(call(site, checkout.runScript(), output(site), log));
  }

  /** Runs a script that writes a folder, and returns the lines of its report. */
  private List<String> call(JobSite site, Path script, String folder, Path log) throws IOException {
    try (ScratchFolder scratch = new ScratchFolder(Path.of(System.getProperty("java.io.tmpdir")))) {
      List<String> report = new Invocation(checkout, site, scratch.path()).run(script, log);
      // Several examples exit with 0 after a failed job, and HiBench then reports its time.
      if (!site.hdfs().exists(new org.apache.hadoop.fs.Path(folder, "_SUCCESS"))) {
        throw new IOException("HiBench's " + name() + " did not finish " + folder + ": see " + log);
      }
      return report;
    }
  }
}
