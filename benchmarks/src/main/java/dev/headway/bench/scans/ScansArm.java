package dev.headway.bench.scans;

import dev.headway.bench.harness.Arm;
import dev.headway.settings.Settings;
import java.util.List;
import java.util.Map;

/** Which daemons have the agent, and whether requests carry marks. Stock daemons ignore those. */
record ScansArm(String name, String meaning, boolean agent, boolean marks) implements Arm {
  static final ScansArm IDLE = new ScansArm("idle", "Nothing beside it, stock", false, true);
  static final ScansArm STOCK = new ScansArm("stock", "No agent", false, true);
  static final List<ScansArm> ALL =
      List.of(
          IDLE,
          STOCK,
          new ScansArm("headway", "The agent; Gets are high and scans low", true, true),
          new ScansArm("unmarked", "The agent, and no marks at all", true, false));

  /** The users of the row {@code weights}. No other row has them. */
  static final List<String> USERS = List.of("light", "heavy");

  boolean measures(Row row) {
    if (equals(IDLE)) {
      return row.timesGets() || row == Row.RECOVERY;
    }
    return marks || (row != Row.FLOOD && row != Row.WEIGHTS && row != Row.RECOVERY);
  }

  @Override
  public Map<String, String> settings() {
    return agent
        ? Map.of(
            Settings.HBASE_RULES.key(),
            "user=light tenant=light, user=heavy tenant=heavy",
            Settings.SHARES.key(),
            "light weight=1, heavy weight=3")
        : Map.of();
  }
}
