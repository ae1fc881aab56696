package dev.headway.bench.harness;

import dev.headway.bench.host.Window;
import dev.headway.bench.report.ArmResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What one run of an arm finds: its figures, the claims that it did not meet, and remarks. */
public final class Findings {
  private final Arm arm;
  private final Map<String, Object> figures = new LinkedHashMap<>();
  private final List<String> unmet = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** Starts with nothing. */
  public Findings(Arm arm) {
    this.arm = arm;
  }

  /** The arm's part of result.json, to add to. */
  public Map<String, Object> figures() {
    return figures;
  }

  /** Adds a figure. */
  public void put(String key, Object value) {
    figures.put(key, value);
  }

  /** Unless this holds, the arm measured something else than it says, and is not compared. */
  public void require(boolean holds, String otherwise) {
    if (!holds) {
      unmet.add(otherwise);
    }
  }

  /** Unless this holds, a reader should know so before trusting the figures. */
  public void expect(boolean holds, String otherwise) {
    if (!holds) {
      notes.add(otherwise);
    }
  }

  /** Adds the time, the CPU's load and any noise, and checks that an agent was at work. */
  public void add(Window window) {
    window.describe(figures);
    notes.addAll(window.noise());
    if (arm.agent()) {
      window.agentTrouble().ifPresent(unmet::add);
    }
  }

  /** All of it. */
  public ArmResult result() {
    return ArmResult.checked(arm.name(), arm.meaning(), figures, unmet, notes);
  }
}
