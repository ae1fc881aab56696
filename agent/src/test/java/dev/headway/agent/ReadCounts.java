package dev.headway.agent;

import dev.headway.client.Priority;
import java.util.EnumSet;
import java.util.Set;

/** How many reads of each priority the DataNodes have counted during some work. */
record ReadCounts(long high, long normal, long low) {
  /** What is counted. */
  interface Work {
    void run() throws Exception;
  }

  static ReadCounts during(Work work) throws Exception {
    ReadCounts before = now();
    work.run();
    ReadCounts after = now();
    return new ReadCounts(
        after.high - before.high, after.normal - before.normal, after.low - before.low);
  }

  /** The priorities of which there were any. */
  static Set<Priority> prioritiesOf(Work work) throws Exception {
    ReadCounts counts = during(work);
    long[] byOrdinal = {counts.high, counts.normal, counts.low};
    Set<Priority> seen = EnumSet.allOf(Priority.class);
    seen.removeIf(priority -> byOrdinal[priority.ordinal()] == 0);
    return seen;
  }

  private static ReadCounts now() {
    return new ReadCounts(
        ScheduledHdfs.total("HighReads"),
        ScheduledHdfs.total("NormalReads"),
        ScheduledHdfs.total("LowReads"));
  }
}
