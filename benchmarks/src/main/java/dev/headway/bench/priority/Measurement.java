package dev.headway.bench.priority;

import dev.headway.bench.Counters;
import dev.headway.bench.host.LinuxFile.Cached;
import dev.headway.bench.host.Window;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.ycsb.Plan;
import dev.headway.bench.ycsb.Samples;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What was seen during one arm, and the figures and doubts that follow from it.
 *
 * @param tableReads what the kernel read of the table in that time
 * @param lostBytes what left the page cache of a table that was to stay there
 */
record Measurement(
    Arm arm, Plan plan, Samples samples, Window window, Cached tableReads, long lostBytes) {
  /** A row that is read twice may take another path, or be cached. */
  private static final double MOST = 0.8;

  ArmResult result(List<String> earlierNotes) {
    List<String> notes = new ArrayList<>(earlierNotes);
    notes.addAll(noise());
    ArmResult checked = ArmResult.checked(arm.name(), "", figures(), unmetClaims(), notes);
    return new ArmResult(
        arm.name(),
        arm.setup().meaning(),
        arm.load().title(),
        arm.against(),
        checked.figures(),
        samples.latenciesMs(),
        checked.notes());
  }

  private Map<String, Object> figures() {
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("reads", reads());
    if (plan.kind() == Plan.Kind.PUTS) {
      figures.put("puts", samples.latenciesMs().size());
    }
    figures.put("errors", samples.errors());
    if (!samples.latenciesMs().isEmpty()) {
      samples.describe(figures);
      figures.put("target_per_s", plan.perSecond());
      figures.put("achieved_per_s", samples.perSecond());
    }
    if (arm.hasBulk()) {
      // The kernel does not count SG_IO commands, so only its own reads of the table come off.
      double read = Math.max(0, window.device().get("read_bytes") - tableReads.bytes()) / 1e6;
      double written = window.device().get("written_bytes") / 1e6;
      figures.put("bulk_mb_s", (read + written) / window.seconds());
      figures.put("bulk_read_mb_s", read / window.seconds());
      figures.put("bulk_write_mb_s", written / window.seconds());
    }
    if (reads() > 0 && lostBytes == 0) {
      figures.put("disk_commands_per_read", commandsPerRead());
    }
    window.describe(figures);
    return figures;
  }

  private int reads() {
    return plan.kind() == Plan.Kind.PUTS ? 0 : samples.latenciesMs().size();
  }

  // Beside a bulk load the device's count mixes both. Each stretch of the table that entered the
  // page cache then stands for one command, which is a lower bound.
  private double commandsPerRead() {
    long kernel = arm.hasBulk() ? tableReads.runs() : window.device().get("read_commands");
    return (double) (kernel + window.agent().getOrZero("SgioCommands")) / reads();
  }

  private List<String> unmetClaims() {
    List<String> unmet = new ArrayList<>();
    if (reads() > 0
        && (arm.readsFromDisk() ? commandsPerRead() < MOST : commandsPerRead() > 1 - MOST)) {
      unmet.add(format("it took %.2f disk commands per read", commandsPerRead()));
    }
    if (lostBytes > 0) {
      unmet.add(
          format("the page cache lost %d KiB of the table; run it again as root", lostBytes >> 10));
    }
    Counters agent = window.agent();
    if (!arm.setup().agent()) {
      return unmet;
    }
    window.agentTrouble().ifPresent(unmet::add);
    if (agent.values().isEmpty()) {
      return unmet;
    }
    boolean turns = agent.getOrZero("TurnReadBytes") + agent.getOrZero("TurnWriteBytes") > 0;
    boolean shouldTakeTurns = arm.setup() != Arm.Setup.IOPRIO && arm.setup() != Arm.Setup.SGIO_ONLY;
    if (turns != shouldTakeTurns) {
      unmet.add(turns ? "the bulk load took turns" : "the bulk load took no turns");
    }
    List<String> expected =
        switch (arm.setup()) {
          case IOPRIO -> List.of("HighReads", "KernelReads");
          case SGIO_ONLY -> List.of("HighReads", "SgioReads");
          case PLAIN -> List.of("HighReads", "PlainReads");
          case UNTAGGED -> List.of("NormalReads");
          default -> List.of("HighReads");
        };
    for (String counter : expected) {
      if (agent.getOrZero(counter) < MOST * reads()) {
        unmet.add(format("%s is %d for %d reads", counter, agent.getOrZero(counter), reads()));
      }
    }
    if (!arm.high() && agent.getOrZero("HighReads") > (1 - MOST) * plan.operations()) {
      unmet.add("HighReads is " + agent.get("HighReads") + ", though nothing was tagged");
    }
    return unmet;
  }

  private List<String> noise() {
    List<String> notes = new ArrayList<>();
    int started = samples.latenciesMs().size() + samples.errors();
    if (arm.hasClient() && started < plan.operations()) {
      notes.add(
          format("could not keep up: %d of %d operations started", started, plan.operations()));
    }
    notes.addAll(window.noise());
    return notes;
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
