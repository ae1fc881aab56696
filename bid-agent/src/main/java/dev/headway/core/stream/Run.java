package dev.headway.core.stream;

/** One tenant's reads that lie close together, from any number of threads. */
public final class Run {
  /** From this length on, a run is worth keeping the head for. */
  private static final int LOCAL_REQUESTS = 4;

  /** Where its last request to the disk began, and how many runs its tenant had begun by then. */
  long address;

  long use;

  /** How far one client has read in strict sequence, where that ended, and when. */
  long sequentialBytes;

  long endAddress;
  long endedNanos;
  int client;

  private volatile int requests;

  void extend() {
    requests = Math.min(requests + 1, Integer.MAX_VALUE - 1);
  }

  /** How many of its reads have gone to the disk. Any thread may ask. */
  public int requests() {
    return requests;
  }

  public boolean isLocal() {
    return requests >= LOCAL_REQUESTS;
  }
}
