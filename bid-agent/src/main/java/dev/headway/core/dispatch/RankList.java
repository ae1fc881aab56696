package dev.headway.core.dispatch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The ranks that have ever had a request, the most urgent first, and whom they hold back. */
final class RankList {
  private final List<Rank> ranks = new ArrayList<>();
  private final Turns turns;

  RankList(Turns turns) {
    this.turns = turns;
  }

  int size() {
    return ranks.size();
  }

  Rank at(int place) {
    return ranks.get(place);
  }

  /** The rank of this number. A new one starts with the given floor. */
  Rank numbered(int number, double floorShare) {
    for (int i = 0; i < ranks.size(); i++) {
      if (ranks.get(i).number == number) {
        return ranks.get(i);
      }
    }
    ranks.add(new Rank(number, floorShare));
    ranks.sort(Comparator.comparingInt(rank -> rank.number));
    return numbered(number, floorShare);
  }

  void elapse(long nanos) {
    // From the least urgent up, since a reserve divides the time that the ones above it left.
    for (int i = ranks.size() - 1; i >= 0 && nanos > 0; i--) {
      if (owesReserve(i)) {
        ranks.get(i).reserve.elapse(nanos, ranks.get(i).anyAtDisk());
      }
    }
  }

  /** How long until a reserve falls due or is paid. */
  long untilChangeNanos() {
    long nanos = Long.MAX_VALUE;
    for (int i = 0; i < ranks.size(); i++) {
      if (owesReserve(i)) {
        nanos = Math.min(nanos, ranks.get(i).reserve.untilChangeNanos(ranks.get(i).anyAtDisk()));
      }
    }
    return nanos;
  }

  /** Whether the rank at this place in the list may be in the way of other work. */
  boolean isWantedBelow(int place) {
    for (int below = place + 1; below < ranks.size(); below++) {
      Rank lower = ranks.get(below);
      if (ranks.get(place).mayHoldBack(lower.number)
          && (lower.anyAtDisk() || !lower.waiting.isEmpty())) {
        return true;
      }
    }
    return turns.wantDisk();
  }

  boolean isHeldBack(int rank) {
    for (int i = 0; i < ranks.size() && ranks.get(i).number < rank; i++) {
      if (ranks.get(i).holdsBack(rank)) {
        return true;
      }
    }
    return false;
  }

  /** Whether any request waits that will go out of turn. */
  boolean anyWaiting() {
    for (int i = 0; i < ranks.size(); i++) {
      if (!ranks.get(i).waiting.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** Whether time counts for the reserve of the rank at this place in the list. */
  private boolean owesReserve(int place) {
    for (int above = 0; above < place; above++) {
      if (ranks.get(above).holdsBack(ServiceClass.TURNS)) {
        return false;
      }
    }
    return isWantedBelow(place);
  }
}
