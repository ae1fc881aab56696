package dev.headway.bench.replay;

import dev.headway.bench.replay.policy.Policies;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.Layout;

/** How a replay is shown. */
public final class ReplayLayout {
  private static final String KEY =
      "Disk seconds are spent seeking, turning and transferring; idle time is left out, and"
          + " elapsed seconds include it. A command is one or more merged requests. Latency counts"
          + " from a request's time in the trace, so it grows without bound when a policy cannot"
          + " keep up.";

  private static final Column DISK = new Column("disk time", "s", "disk_seconds", 3);
  private static final Column SEEKS = new Column("seeks", "", "seeks", 0);

  private ReplayLayout() {}

  /** All but the plots of the head's path, which result.json does not hold. */
  public static Layout figures() {
    Layout layout =
        new Layout(DISK, SEEKS)
            .caveat(
                "It is given one command at a time. Requests arrive as they did in the trace, however"
                    + " fast or slow a policy is.")
            .table(
                "Figures",
                KEY,
                DISK,
                SEEKS,
                new Column("requests", "", "requests", 0),
                new Column("commands", "", "commands", 0),
                new Column("SSD bytes", "", "ssd_bytes", 0),
                new Column("elapsed", "s", "elapsed_seconds", 1),
                new Column("read", "ms", "read_mean_ms", 1),
                new Column("longest", "", "read_max_ms", 0),
                new Column("write", "ms", "write_mean_ms", 1),
                new Column("longest", "", "write_max_ms", 0));
    for (Policies other : Policies.values()) {
      if (other != Policies.BID) {
        boolean ours = other == Policies.BID_HYBRID;
        layout.compare(ours ? other.label() : "bid", ours ? "bid" : other.label(), DISK);
      }
    }
    return layout;
  }
}
