package dev.headway.bench.sync;

import dev.headway.bench.Counters;
import dev.headway.bench.host.Window;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.ycsb.Samples;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What was seen during one arm, and the figures and doubts that follow from it.
 *
 * @param planned how many records the schedule has
 * @param ssdBytes what the kernel wrote to the SSD
 */
record Measurement(Arm arm, int planned, Samples samples, Window window, long ssdBytes) {
  ArmResult result() {
    Map<String, Object> figures = new LinkedHashMap<>();
    List<String> unmet = new ArrayList<>();
    List<String> notes = new ArrayList<>(window.noise());
    int syncs = samples.latenciesMs().size();
    figures.put("syncs", syncs);
    figures.put("errors", samples.errors());
    if (syncs > 0) {
      samples.describe(figures);
      figures.put("p999_ms", samples.latenciesMs().get((int) Math.ceil(0.999 * syncs) - 1));
    }
    if (syncs < planned) {
      // That stock falls behind is its result. Other arms' bytes are compared, so they must not.
      (arm.agent() || syncs == 0 ? unmet : notes)
          .add("only " + syncs + " of " + planned + " records were written in time");
    }
    figures.put("ssd_bytes", ssdBytes);
    if (arm.agent()) {
      describeJournal(figures, unmet);
    }
    window.describe(figures);
    figures.put(LatencyPlot.CURVE, samples.curve());
    return ArmResult.checked(arm.name(), arm.meaning(), figures, unmet, notes);
  }

  private void describeJournal(Map<String, Object> figures, List<String> unmet) {
    Counters agent = window.agent();
    window.agentTrouble().ifPresent(unmet::add);
    if (agent.getOrZero("JournalSyncs") == 0) {
      unmet.add("no sync went through the journal");
    }
    figures.put("disk_log_bytes", agent.getOrZero("JournalDiskBytes"));
    figures.put("padding_bytes", agent.getOrZero("JournalPaddingBytes"));
    figures.put("ordinary_syncs", agent.getOrZero("JournalOrdinarySyncs"));
    long predictions = agent.getOrZero("JournalPredictions");
    if (predictions > 0) {
      double wrong = agent.getOrZero("JournalMispredictions");
      figures.put("prediction_accuracy", 1 - wrong / predictions);
    }
    if (arm.bulk()) {
      long bytes = agent.getOrZero("TurnReadBytes") + agent.getOrZero("TurnWriteBytes");
      figures.put("turns_mb_s", bytes / 1e6 / window.seconds());
      if (agent.getOrZero("TurnReadBytes") == 0) {
        unmet.add("the bulk load took no turns");
      }
    }
  }
}
