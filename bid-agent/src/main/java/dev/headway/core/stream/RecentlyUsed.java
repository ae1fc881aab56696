package dev.headway.core.stream;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map of limited size, which forgets the entry that was used longest ago. */
public final class RecentlyUsed<K, V> extends LinkedHashMap<K, V> {
  private static final long serialVersionUID = 1L;

  private final int most;

  public RecentlyUsed(int most) {
    super(2, 0.75f, true);
    this.most = most;
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > most;
  }
}
