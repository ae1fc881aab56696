package dev.headway.datanode.books;

import dev.headway.status.Figure;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** A bounded number of accounts, and one for all who found no room. Guarded by its ledger. */
final class Accounts<K> {
  private final int most;
  private final K otherKey;
  private final Account other;
  private boolean anyOther;

  /** The longest idle first. */
  private final Map<K, Account> accounts = new LinkedHashMap<>(16, 0.75f, true);

  Accounts(int most, K otherKey, long nowNanos) {
    this.most = most;
    this.otherKey = otherKey;
    this.other = new Account(nowNanos);
  }

  Account of(K key, long nowNanos) {
    Account account = accounts.get(key);
    if (account != null) {
      return account;
    }
    if (key.equals(otherKey) || !makeRoom(nowNanos)) {
      anyOther = true;
      return other;
    }
    account = new Account(nowNanos);
    accounts.put(key, account);
    return account;
  }

  /** Something of each account that is not forgotten. */
  <V> Map<K, V> read(long nowNanos, Function<Account, V> reading) {
    accounts.values().removeIf(account -> account.idleNanos(nowNanos) >= Ledger.FORGET_NANOS);
    Map<K, V> read = new LinkedHashMap<>();
    accounts.forEach((key, account) -> read.put(key, reading.apply(account)));
    if (anyOther) {
      read.put(otherKey, reading.apply(other));
    }
    return read;
  }

  Map<K, Map<Figure, Number>> figures(long nowNanos) {
    return read(nowNanos, account -> account.figures(nowNanos));
  }

  private boolean makeRoom(long nowNanos) {
    Iterator<Account> longestIdle = accounts.values().iterator();
    if (accounts.size() >= most
        && longestIdle.hasNext()
        && longestIdle.next().idleNanos(nowNanos) >= Ledger.YIELD_NANOS) {
      longestIdle.remove();
    }
    return accounts.size() < most;
  }
}
