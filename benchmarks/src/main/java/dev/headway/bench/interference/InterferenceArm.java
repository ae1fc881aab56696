package dev.headway.bench.interference;

import dev.headway.bench.harness.Arm;
import dev.headway.settings.Settings;
import java.util.List;
import java.util.Map;

/** What runs, and with which settings. */
record InterferenceArm(String name, String meaning, boolean agent) implements Arm {
  static final InterferenceArm IDLE = new InterferenceArm("idle", "YCSB alone, stock", false);
  static final InterferenceArm JOB_ALONE =
      new InterferenceArm("job-alone", "The job alone, stock", false);
  static final InterferenceArm STOCK = new InterferenceArm("stock", "Both, stock", false);
  static final InterferenceArm SGIO_ONLY =
      new InterferenceArm(
          "sgio-only", "Both; priority commands with no turns, as in the PBS paper", true);
  static final InterferenceArm HEADWAY =
      new InterferenceArm("headway", "Both; Headway's default settings", true);
  static final List<InterferenceArm> ALL = List.of(IDLE, JOB_ALONE, STOCK, SGIO_ONLY, HEADWAY);

  boolean hasJob() {
    return !equals(IDLE);
  }

  boolean hasYcsb() {
    return !equals(JOB_ALONE);
  }

  @Override
  public Map<String, String> settings() {
    return equals(SGIO_ONLY)
        ? Map.of(Settings.READ_PATH.key(), "sgio", Settings.TURNS.key(), "false")
        : Map.of();
  }
}
