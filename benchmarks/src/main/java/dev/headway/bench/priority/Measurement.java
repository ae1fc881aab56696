package dev.headway.bench.priority;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.Counters;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.LinuxFile.Cached;
import dev.headway.bench.host.Window;
import dev.headway.bench.report.LatencyPlot;
import dev.headway.bench.ycsb.Plan;
import dev.headway.bench.ycsb.Samples;
import dev.headway.settings.Settings;

/**
 * What was seen during one arm, and the figures and doubts that follow from it.
 *
 * @param tableReads what the kernel read of the table in that time
 * @param lostBytes what left the page cache of a table that was to stay there
 * @param disturbed what the arm's disturbance counted in that time
 */
record Measurement(
    PriorityArm arm,
    Plan plan,
    Samples samples,
    Window window,
    Cached tableReads,
    long lostBytes,
    Counters disturbed) {
  /** A row that is read twice may take another path, or be cached. */
  private static final double MOST = 0.8;

  void describe(Findings found) {
    int done = samples.latenciesMs().size();
    int reads = plan.kind() == Plan.Kind.PUTS ? 0 : done;
    found.put("reads", reads);
    if (plan.kind() == Plan.Kind.PUTS) {
      found.put("puts", done);
    }
    found.put("errors", samples.errors());
    if (done > 0) {
      samples.describe(found.figures());
      found.put(LatencyPlot.CURVE, samples.curve());
      found.put("target_per_s", plan.perSecond());
      found.put("achieved_per_s", samples.perSecond());
    }
    int started = done + samples.errors();
    found.expect(
        !arm.hasClient() || started >= plan.operations(),
        "could not keep up: " + started + " of " + plan.operations() + " operations started");
    if (arm.hasBulk()) {
      // The kernel does not count SG_IO commands, so only its own reads of the table come off.
      window.describeBulk(found.figures(), tableReads.bytes());
    }
    found.require(
        lostBytes == 0,
        "the page cache lost " + (lostBytes >> 10) + " KiB of the table; run it again as root");
    if (reads > 0 && lostBytes == 0) {
      // Beside a bulk load the device's count mixes both. Each stretch of the table that entered
      // the page cache then stands for one command, which is a lower bound.
      long kernel = arm.hasBulk() ? tableReads.runs() : window.device().get("read_commands");
      double commands = (double) (kernel + window.agent().getOrZero("SgioCommands")) / reads;
      found.put("disk_commands_per_read", commands);
      found.require(
          arm.readsFromDisk() ? commands >= MOST : commands <= 1 - MOST,
          "it took " + number(commands, 2) + " disk commands per read");
    }
    if (reads > 0 && !window.model().values().isEmpty()) {
      long commands = window.model().get("priority_commands");
      found.put("priority_commands_per_read", (double) commands / reads);
    }
    arm.disturbance().describe(disturbed, window.seconds(), found);
    found.add(window);
    if (!window.agent().values().isEmpty()) {
      checkAgent(found, window.agent(), reads);
    }
  }

  private void checkAgent(Findings found, Counters agent, int reads) {
    boolean turns = agent.getOrZero("TurnReadBytes") + agent.getOrZero("TurnWriteBytes") > 0;
    found.require(
        turns != arm.settings().containsKey(Settings.TURNS.key()),
        turns ? "the bulk load took turns" : "the bulk load took no turns");
    for (String counter : arm.setup().counters) {
      long count = agent.getOrZero(counter);
      found.require(count >= MOST * reads, counter + " is " + count + " for " + reads + " reads");
    }
    long high = agent.getOrZero("HighReads");
    found.require(
        arm.high() || high <= (1 - MOST) * plan.operations(),
        "HighReads is " + high + ", though nothing was tagged");
  }
}
