package dev.headway.datanode.books;

import dev.headway.client.internal.Values;
import dev.headway.settings.RuledShares;
import dev.headway.status.DataNodeStatus.Program;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Where the time of a high read went that took too long. */
public final class SlowRead {
  private static final int MOST_HOLDERS = 3;
  private static final double MILLION = 1e6;

  private final Requester requester;
  private final long nanos;
  private final long waitNanos;
  private final List<Work> meanwhile;

  /** {@code meanwhile} is what the disk finished during the read, its own work included. */
  public SlowRead(Requester requester, long nanos, long waitNanos, List<Work> meanwhile) {
    this.requester = requester;
    this.nanos = nanos;
    this.waitNanos = waitNanos;
    this.meanwhile = meanwhile;
  }

  /** One line. {@code what} says which bytes were read, and from where. */
  String describe(String what, OutsideIo outside) {
    return String.format(
        Locale.ROOT,
        "Slow high read: %.1f ms (waiting %.1f ms, disk %.1f ms) for %s, tenant %s. %s.",
        nanos / MILLION,
        waitNanos / MILLION,
        (nanos - waitNanos) / MILLION,
        what,
        Values.quote(requester.tenant().name()),
        holders(outside));
  }

  private String holders(OutsideIo outside) {
    Map<String, Holder> holders = new LinkedHashMap<>();
    for (Work work : meanwhile) {
      if (work.requester != requester) {
        String key = work.requester.tag().priority() + " " + work.requester.tenant().name();
        holders.computeIfAbsent(key, any -> new Holder(work.requester)).add(work);
      }
    }
    List<String> named = new ArrayList<>();
    // First, since the others' times include their own waits behind it.
    if (outside.bytesPerSecond > 0) {
      named.add(describe(outside));
    }
    if (holders.isEmpty() && named.isEmpty()) {
      return "Meanwhile the disk served no other request that Headway sees";
    }
    holders.values().stream()
        .sorted(
            Comparator.comparingLong((Holder holder) -> -holder.diskNanos)
                .thenComparingLong(holder -> -holder.bytes))
        .limit(MOST_HOLDERS)
        .forEach(holder -> named.add(holder.toString()));
    int more = holders.size() - MOST_HOLDERS;
    return "Meanwhile the disk served "
        + String.join(", ", named)
        + (more > 0 ? " and " + more + " more" : "");
  }

  private static String describe(OutsideIo outside) {
    return String.format(
        Locale.ROOT,
        "%s (%.1f MB/s%s)",
        Values.quote(RuledShares.OUTSIDE.name()),
        outside.bytesPerSecond / MILLION,
        outside.programs.isEmpty() ? "" : ": " + Program.listed(outside.programs));
  }

  /** One tenant's work at one priority. */
  private static final class Holder {
    private final Requester requester;
    private long bytes;
    private long diskNanos;

    Holder(Requester requester) {
      this.requester = requester;
    }

    void add(Work work) {
      bytes += work.bytes;
      diskNanos += work.diskNanos;
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "%s (%s, %.1f MB%s)",
          Values.quote(requester.tenant().name()),
          requester.tag().priority(),
          bytes / MILLION,
          diskNanos == 0 ? "" : String.format(Locale.ROOT, ", %.1f ms", diskNanos / MILLION));
    }
  }
}
