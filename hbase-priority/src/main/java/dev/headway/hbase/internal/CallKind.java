package dev.headway.hbase.internal;

import dev.headway.client.Priority;

/**
 * The kinds of call, from the most urgent to the least. A scan ranks with the Gets of its priority
 * but leaves more handlers, since one that looked short can read for as long as its call may last.
 */
enum CallKind {
  /** A high Get, batch or mutation. */
  HIGH(0, 0),
  /** A high scan that has read little. */
  HIGH_SCAN(0, 10),
  /** Any other call that is not low and is no scan. */
  NORMAL(1, 10),
  /** A normal scan that has read little. */
  SCAN(1, 5),
  /** A low call, or a scan of any priority that has read much. */
  BULK(2, 3);

  /** Calls of a lower rank go first. */
  final int rank;

  private final int leavesOneIn;

  CallKind(int rank, int leavesOneIn) {
    this.rank = rank;
    this.leavesOneIn = leavesOneIn;
  }

  static CallKind of(Priority priority, boolean isScan) {
    switch (priority) {
      case HIGH:
        return isScan ? HIGH_SCAN : HIGH;
      case NORMAL:
        return isScan ? SCAN : NORMAL;
      default:
        return BULK;
    }
  }

  /** How many handlers this kind and all after it may hold, while there are calls to protect. */
  int limit(int handlers) {
    int left = leavesOneIn == 0 ? 0 : (handlers + leavesOneIn - 1) / leavesOneIn;
    return Math.max(1, handlers - left);
  }
}
