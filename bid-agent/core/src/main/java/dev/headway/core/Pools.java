package dev.headway.core;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Applies the jobs' ranks on one disk, and never moves disk time from one share to another.
 *
 * <p>Jobs that are tenants of their own, and have their shares from one rule, pool their weights
 * and take them out again by rank. Only those that want the disk now are in the pool, so a job that
 * is busy elsewhere takes nothing with it. Jobs within one named tenant divide its turns instead.
 */
final class Pools<C extends Chunk> {
  private final List<Tenant<C>> contenders = new ArrayList<>();
  private final Comparator<Tenant<C>> byPoolAndPlace =
      Comparator.<Tenant<C>, String>comparing(tenant -> tenant.share.pool())
          .thenComparingInt(tenant -> tenant.place)
          .thenComparing(tenant -> tenant.id.name());
  private Ranks ranks = Ranks.NONE;

  void follow(Ranks newRanks) {
    ranks = newRanks;
  }

  boolean isOn() {
    return ranks.ladder() != Ladder.EQUAL;
  }

  /** Sets the weights of the active jobs, as of this round. */
  void divide(List<Tenant<C>> active, double round, long nowNanos) {
    for (Tenant<C> tenant : active) {
      if (tenant.id.isJob() && tenant.wantsBatch() && !tenant.isCapped(nowNanos)) {
        tenant.place = ranks.placeOf(tenant.id.job());
        for (Stream<C> stream : tenant.marked) {
          tenant.place = Math.min(tenant.place, placeOf(stream));
        }
        contenders.add(tenant);
      } else {
        tenant.reweigh(Math.min(tenant.weight, tenant.share.weight), round);
      }
    }
    contenders.sort(byPoolAndPlace);
    for (int first = 0; first < contenders.size(); ) {
      String pool = contenders.get(first).share.pool();
      int jobs = 1;
      while (first + jobs < contenders.size()
          && contenders.get(first + jobs).share.pool().equals(pool)) {
        jobs++;
      }
      for (int rank = 0; rank < jobs; rank++) {
        Tenant<C> tenant = contenders.get(first++);
        tenant.reweigh(jobs * tenant.share.weight * ranks.ladder().fraction(rank, jobs), round);
      }
    }
    contenders.clear();
  }

  /**
   * If a job's stream is next in a named tenant, lets the job that is owed most have that turn. The
   * tenant's other clients keep their places.
   */
  void chooseTurn(Tenant<C> tenant) {
    Stream<C> next = tenant.firstMarked();
    if (tenant.id.isJob() || next == null || next.tenantId.job().isEmpty()) {
      return;
    }
    Map<String, Stream<C>> firstOfJob = new LinkedHashMap<>();
    for (Stream<C> stream : tenant.marked) {
      if (!stream.tenantId.job().isEmpty()) {
        firstOfJob.merge(
            stream.tenantId.job(),
            stream,
            (one, later) -> placeOf(later) < placeOf(one) ? later : one);
      }
    }
    List<Stream<C>> inOrder = new ArrayList<>(firstOfJob.values());
    inOrder.sort(Comparator.comparingInt(this::placeOf));
    Map<String, Double> owed = tenant.turnsOwed;
    owed.keySet().retainAll(firstOfJob.keySet());
    Stream<C> chosen = next;
    double mostOwed = Double.NEGATIVE_INFINITY;
    for (int rank = 0; rank < inOrder.size(); rank++) {
      double part = ranks.ladder().fraction(rank, inOrder.size());
      double turns = owed.merge(inOrder.get(rank).tenantId.job(), part, Double::sum);
      if (turns > mostOwed) {
        mostOwed = turns;
        chosen = inOrder.get(rank);
      }
    }
    owed.put(chosen.tenantId.job(), mostOwed - 1);
    List<Stream<C>> line = new ArrayList<>(tenant.marked);
    Collections.swap(line, 0, line.indexOf(chosen));
    tenant.marked.clear();
    tenant.marked.addAll(line);
  }

  private int placeOf(Stream<C> stream) {
    return stream.isPressed() ? Integer.MIN_VALUE : ranks.placeOf(stream.tenantId.job());
  }
}
