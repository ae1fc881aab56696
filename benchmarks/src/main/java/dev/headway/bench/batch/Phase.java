package dev.headway.bench.batch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A stretch of time in which some task of a job did one kind of work, by the time of day. */
public record Phase(Kind kind, long startMs, long endMs) {
  /** Kinds overlap: reducers fetch while later maps still run. */
  public enum Kind {
    MAP,
    SHUFFLE,
    REDUCE;

    /** Its name in a report. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Joins the stretches of one kind that overlap. The result is by kind, and then by time. */
  public static List<Phase> merged(List<Phase> phases) {
    List<Phase> merged = new ArrayList<>();
    for (Phase next :
        phases.stream()
            .sorted(Comparator.comparing(Phase::kind).thenComparing(Phase::startMs))
            .toList()) {
      Phase last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (last != null && last.kind == next.kind && next.startMs <= last.endMs) {
        merged.set(
            merged.size() - 1,
            new Phase(last.kind, last.startMs, Math.max(last.endMs, next.endMs)));
      } else {
        merged.add(next);
      }
    }
    return merged;
  }

  /** Whether that time lies in it. */
  public boolean holds(double ms) {
    return ms >= startMs && ms < endMs;
  }
}
