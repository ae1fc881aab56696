package dev.headway.bench.sync;

import dev.headway.bench.Counters;
import dev.headway.bench.harness.Arm;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.Window;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.ycsb.Samples;
import dev.headway.settings.JournalSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One configuration of the scenario.
 *
 * @param bulk whether bulk streams run beside the writers
 */
record SyncArm(
    String name, String meaning, boolean agent, boolean bulk, Map<String, String> settings)
    implements Arm {
  static final SyncArm PREDICTOR =
      new SyncArm(
          "predictor",
          "The predictor alone, on unbroken writes of 4 to 128 KiB",
          false,
          false,
          Map.of());

  /** In the order of the report. */
  static final List<SyncArm> ALL = all();

  private static List<SyncArm> all() {
    List<SyncArm> arms = new ArrayList<>();
    arms.add(new SyncArm("stock", "Stock syncs to the block files", false, false, Map.of()));
    for (boolean bulk : List.of(false, true)) {
      arms.add(journal("ssd-log", "ssd", bulk, "its log is on the SSD alone"));
      arms.add(
          journal("mios-d", "mios-d", bulk, "disks take records while the SSD's queue is long"));
      arms.add(
          journal("mios-e", "mios-e", bulk, "disks also take the records that they write fast"));
    }
    arms.add(PREDICTOR);
    return List.copyOf(arms);
  }

  private static SyncArm journal(String name, String steering, boolean bulk, String how) {
    String meaning = "The journal" + (bulk ? ", beside bulk streams; " : "; ") + how;
    Map<String, String> settings =
        Map.of(
            JournalSettings.STEERING.key(),
            steering,
            JournalSettings.POWER_SAFE.key(),
            "" + steering.startsWith("mios"));
    return new SyncArm(name + (bulk ? "-bulk" : ""), meaning, true, bulk, settings);
  }

  @Override
  public Runs runs() {
    return bulk ? Runs.UNLESS_QUICK : Runs.ALWAYS;
  }

  boolean usesHardDiskLogs() {
    return name.startsWith("mios");
  }

  /** Adds the figures of a run in which so many records were planned, and checks its claims. */
  void describe(Findings found, int planned, Samples samples, Window window) {
    int syncs = samples.latenciesMs().size();
    found.put("syncs", syncs);
    found.put("errors", samples.errors());
    samples.describe(found.figures());
    if (syncs > 0) {
      found.put("p999_ms", samples.latenciesMs().get((int) Math.ceil(0.999 * syncs) - 1));
    }
    found.put(LatencyPlot.CURVE, samples.curve());
    found.add(window);
    // That stock falls behind is its result. Other arms' bytes are compared, so they must not.
    String behind = "only " + syncs + " of " + planned + " records were written in time";
    if (agent() || syncs == 0) {
      found.require(syncs >= planned, behind);
    } else {
      found.expect(syncs >= planned, behind);
    }
    if (agent()) {
      describeJournal(found, window.agent(), window.seconds());
    }
  }

  private void describeJournal(Findings found, Counters agent, double seconds) {
    found.require(agent.getOrZero("JournalSyncs") > 0, "no sync went through the journal");
    found.put("disk_log_bytes", agent.getOrZero("JournalDiskBytes"));
    found.put("padding_bytes", agent.getOrZero("JournalPaddingBytes"));
    found.put("ordinary_syncs", agent.getOrZero("JournalOrdinarySyncs"));
    double predictions = agent.getOrZero("JournalPredictions");
    if (predictions > 0) {
      found.put("prediction_accuracy", 1 - agent.getOrZero("JournalMispredictions") / predictions);
    }
    if (bulk) {
      long readBytes = agent.getOrZero("TurnReadBytes");
      found.put("turns_mb_s", (readBytes + agent.getOrZero("TurnWriteBytes")) / 1e6 / seconds);
      found.require(readBytes > 0, "the bulk load took no turns");
    }
  }
}
