package dev.headway.datanode.report;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.SlowLog;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.settings.Mode;
import java.util.Collections;
import java.util.Map;

/** The time since the mode last changed. Figures begin anew with it, so that none mixes modes. */
public final class ModePeriod {
  private final Counters counters;
  private final SlowLog slowLog;
  private final Volumes volumes;
  private volatile Mode mode;
  private volatile Map<String, Long> countsBefore = Collections.emptyMap();

  public ModePeriod(Mode mode, Counters counters, SlowLog slowLog, Volumes volumes) {
    this.mode = mode;
    this.counters = counters;
    this.slowLog = slowLog;
    this.volumes = volumes;
    slowLog.follow(mode);
  }

  /** Called once the volumes are in this mode. */
  public synchronized void follow(Mode next) {
    if (next == mode) {
      return;
    }
    volumes.onHardDisks().forEach(served -> served.volume.ledger.restart());
    slowLog.follow(next);
    Map<String, Long> counts = counters.byName();
    counts.values().removeIf(count -> count == 0);
    countsBefore = counts;
    // Last, so that whoever reads the mode first gives no old figure the new one's name.
    mode = next;
  }

  Mode mode() {
    return mode;
  }

  Map<String, Long> countsBefore() {
    return countsBefore;
  }
}
