package dev.headway.core;

/**
 * A tenant's recent runs. The paper compares a request with the last one only. A tenant here has
 * many threads and files, so a request may continue any of them.
 */
final class Runs {
  /** About a track. The paper's 128 KiB is less than the disorder among one reader's threads. */
  static final long NEAR_BYTES = 1 << 20;

  static final int MOST = 32;

  private final Run[] runs = new Run[MOST];
  private final long[] lastAddress = new long[MOST];
  private final long[] lastUse = new long[MOST];
  private int count;
  private long uses;

  /** Adds a request to the run that it continues, or to a new one in place of the stalest. */
  Run add(long address, long bytes) {
    int stalest = 0;
    for (int i = 0; i < count; i++) {
      long distance = address - lastAddress[i];
      if (distance >= -NEAR_BYTES - bytes && distance <= NEAR_BYTES + bytes) {
        return extend(i, address);
      }
      stalest = lastUse[i] < lastUse[stalest] ? i : stalest;
    }
    int place = count < MOST ? count++ : stalest;
    runs[place] = new Run();
    return extend(place, address);
  }

  /** How many local runs wait for a batch. */
  int waiting() {
    int waiting = 0;
    for (int i = 0; i < count; i++) {
      waiting += runs[i].isLocal() && !runs[i].waiting.isEmpty() ? 1 : 0;
    }
    return waiting;
  }

  private Run extend(int place, long address) {
    lastAddress[place] = address;
    lastUse[place] = ++uses;
    runs[place].requests++;
    return runs[place];
  }
}
