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

  /** From 0. A job that is too new to have a place has moved nothing yet, and so gets -1. */
  public int placeOf(String job) {
    return places.getOrDefault(job, -1);
  }
}
