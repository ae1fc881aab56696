package dev.headway.bench.outside;

import dev.headway.bench.Teardown;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Compilers;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.ycsb.Operation;
import dev.headway.bench.ycsb.Samples;
import dev.headway.bench.ycsb.Traffic;
import dev.headway.bench.ycsb.YcsbClient;
import dev.headway.cli.UnfitMachineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs an arm's rows one after the other, beside one run of YCSB, which so warms up only once. */
record ArmRun(
    BenchRun run, LocalCluster cluster, BlockFiles table, Traffic traffic, Map<Row, Load> loads) {

  void measure(OutsideArm arm, Findings found) throws IOException {
    run.say("  warming up the JVMs");
    Path samples = run.file("samples", ".csv");
    Path log = run.file("logs", "-ycsb.log");
    YcsbClient ycsb =
        run.keep(new YcsbClient(cluster, traffic, false, Dataset.TABLE, true, samples, log));
    ycsb.awaitReady();
    found.expect(Compilers.awaitQuiet(), "the JIT compilers were still busy at the start");
    ycsb.go();

    Map<String, Load> own = new LinkedHashMap<>();
    if (arm.equals(OutsideArm.IDLE)) {
      own.put(arm.name(), trial -> trial.watchForLength(ycsb::checkAlive));
    }
    arm.rows().stream().filter(loads::containsKey).forEach(r -> own.put(r.key(), loads.get(r)));
    Map<String, Trial> done = new LinkedHashMap<>();
    for (Map.Entry<String, Load> load : own.entrySet()) {
      String name = load.getKey();
      run.say("  measuring " + name);
      run.disks().sync();
      try (Trial trial = new Trial(run, cluster, table, arm, name)) {
        load.getValue().run(trial);
        done.put(name, trial);
        run.say("  " + name + ": " + trial.summary());
      } catch (IOException e) {
        // The other rows' figures are still worth having.
        if (Teardown.exiting()) {
          throw e;
        }
        cluster.checkAlive();
        run.say("  " + name + " failed: " + e.getMessage());
        found.expect(false, name + " failed: " + e.getMessage());
      }
    }

    List<Operation> gets = ycsb.end();
    if (run.disks().modelCounters().getOrZero("failed_writes") > 0) {
      throw new UnfitMachineException("the modelled drive ran out of memory: use --hdd");
    }
    found.put("errors", Samples.of(gets).errors() + own.size() - done.size());
    for (Map.Entry<String, Trial> entry : done.entrySet()) {
      report(entry.getKey(), entry.getValue(), gets, found);
    }
  }

  private void report(String name, Trial trial, List<Operation> gets, Findings found)
      throws IOException {
    Measurement seen = trial.measurement();
    Files.writeString(run.file("samples", "-" + name + "-load.csv"), seen.timeline().csv());
    seen.describe(trial.arm, gets, trial.found);
    ArmResult result = trial.found.result();
    result.notes().forEach(note -> found.expect(false, name + ": " + note));
    if (trial.arm.equals(OutsideArm.IDLE)) {
      loads.keySet().forEach(row -> found.put(row.key(), result.figures()));
    } else {
      found.put(name, result.figures());
    }
  }
}
