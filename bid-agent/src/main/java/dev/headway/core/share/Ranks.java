package dev.headway.core.share;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The order of the running jobs at one moment, and what that order is worth. Immutable. */
public final class Ranks {
  /** No job goes before another. */
  public static final Ranks NONE = new Ranks(Ladder.EQUAL, Collections.emptyList());

  private final Ladder ladder;
  private final Map<String, Integer> places = new HashMap<>();

  /** {@code order} has the jobs' names, the first to be served first. */
  public Ranks(Ladder ladder, List<String> order) {
    this.ladder = ladder;
    order.forEach(job -> places.putIfAbsent(job, places.size()));
  }

  public Ladder ladder() {
    return ladder;
  }

  /** Negative if the first job goes first. One too new to have a place has moved least of all. */
  public int compare(String job, String other) {
    int gap = Integer.compare(places.getOrDefault(job, -1), places.getOrDefault(other, -1));
    return gap != 0 ? gap : job.compareTo(other);
  }
}
