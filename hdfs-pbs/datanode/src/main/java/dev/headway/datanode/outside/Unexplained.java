package dev.headway.datanode.outside;

import java.util.HashMap;
import java.util.Map;

/**
 * Takes the DataNode's own reads, or its own writes, from what the kernel counts for each disk.
 *
 * <p>The books alone would leave too much. They lack the kernel's readahead, checksums, inodes,
 * probes and the sync journal's logs, and have some pages long before or after the flusher writes
 * them. But the kernel also counts all that this process asks for, though not by disk. What the
 * books leave of that count explains any disk's excess. The rest of the DataNode's doing is the
 * filesystem's journal, for which there is an allowance.
 */
final class Unexplained {
  /** What happened on one disk since the last look. */
  static final class Moved {
    final long countedBytes;
    final long bookedBytes;
    final long operations;

    /** {@code countedBytes} are the kernel's, and the other two are from the books. */
    Moved(long countedBytes, long bookedBytes, long operations) {
      this.countedBytes = countedBytes;
      this.bookedBytes = bookedBytes;
      this.operations = operations;
    }
  }

  /** Allowed for each look, and as a part of what is booked. */
  private static final long IDLE_BYTES = 32 << 10;

  private static final int BOOKED_DIVISOR = 100;

  private final int looks;
  private final long bytesPerOperation;
  private final Credit own;
  private final Map<String, Credit> booked = new HashMap<>();

  private Unexplained(int looks, long bytesPerOperation) {
    this.looks = looks;
    this.bytesPerOperation = bytesPerOperation;
    this.own = new Credit(looks);
  }

  /** A read is counted within moments of being asked for. */
  static Unexplained ofReads() {
    return new Unexplained(3, 0);
  }

  /** A page may stay dirty for over half a minute, and a sync commits a few blocks of metadata. */
  static Unexplained ofWrites() {
    return new Unexplained(60, 32 << 10);
  }

  /**
   * Each disk's bytes since the last look, a second ago, that were not the DataNode's.
   *
   * @param ownBytes what this process has asked of all disks
   * @param elsewhereBytes what the kernel has counted on the disks of its unscheduled volumes
   */
  Map<String, Long> look(Map<String, Moved> disks, long ownBytes, long elsewhereBytes) {
    own.next(ownBytes);
    own.cover(elsewhereBytes + disks.values().stream().mapToLong(disk -> disk.bookedBytes).sum());
    booked.keySet().retainAll(disks.keySet());
    Map<String, Long> others = new HashMap<>();
    disks.forEach(
        (name, moved) -> {
          Credit credit = booked.computeIfAbsent(name, any -> new Credit(looks));
          long allowance =
              IDLE_BYTES
                  + moved.bookedBytes / BOOKED_DIVISOR
                  + moved.operations * bytesPerOperation;
          credit.next(moved.bookedBytes + allowance);
          others.put(name, own.cover(credit.cover(moved.countedBytes)));
        });
    return others;
  }
}
