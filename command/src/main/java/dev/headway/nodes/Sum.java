package dev.headway.nodes;

import dev.headway.status.Figure;
import dev.headway.status.Figures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One account over several disks: its rates summed, and its percentiles at their worst. */
final class Sum extends Figures {
  private static final List<Key> SUMMED =
      List.of(
          Rate.READ, Rate.WRITTEN, Rate.OPERATIONS, Rate.DISK_TIME, Figure.READ, Figure.WRITTEN);
  private static final List<Key> HIGHEST =
      List.of(
          Rate.SHARE,
          Figure.WAIT_P50,
          Figure.WAIT_P99,
          Figure.SERVICE_P50,
          Figure.SERVICE_P99,
          Figure.WEIGHT,
          Figure.FLOOR,
          Figure.CAP,
          Figure.RATE_CAP,
          Figure.RANK);

  private final List<String> names;
  private int disksAtWork;

  Sum(List<String> names) {
    this.names = names;
    this.name = names.get(0);
  }

  /**
   * Sums these disks' accounts by their names. Each one's share becomes what its rule is about: the
   * part of one disk's time that it has, on average over the disks where it is at work. Where no
   * time is charged, as in the mode {@code observe}, it is the part of all bytes.
   */
  static List<Sum> of(List<? extends Figures> accounts) {
    Map<List<String>, Sum> byName = new LinkedHashMap<>();
    accounts.forEach(account -> byName.computeIfAbsent(account.names(), Sum::new).add(account));
    List<Sum> sums = new ArrayList<>(byName.values());
    boolean timed = sums.stream().anyMatch(sum -> sum.disksAtWork > 0);
    double bytes = sums.stream().mapToDouble(Rate::bytes).sum();
    for (Sum sum : sums) {
      if (sum.has(Rate.SHARE)) {
        sum.put(
            Rate.SHARE,
            timed
                ? sum.get(Rate.DISK_TIME) / Math.max(1, sum.disksAtWork)
                : bytes > 0 ? Rate.bytes(sum) / bytes : 0);
      }
    }
    return sums;
  }

  void add(Figures account) {
    disksAtWork += account.get(Rate.DISK_TIME) > 0 ? 1 : 0;
    for (Key key : SUMMED) {
      if (account.has(key)) {
        put(key, get(key) + account.get(key));
      }
    }
    for (Key key : HIGHEST) {
      if (account.has(key)) {
        put(key, Math.max(get(key), account.get(key)));
      }
    }
  }

  @Override
  public List<String> names() {
    return names;
  }
}
