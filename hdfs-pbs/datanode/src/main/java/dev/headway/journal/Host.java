package dev.headway.journal;

/** Where the journal reports. No call may block. */
public interface Host {
  /** What the journal counts. */
  enum Count {
    SYNCS,
    OVERFLOWS,
    RESENDS,
    WRITES,
    SSD_BYTES,
    DISK_BYTES,
    PADDING_BYTES,
    CLEAN_UPS
  }

  void add(Count count, long amount);

  /** Reports something that made the journal fall back. {@code what} is fixed text. */
  void fault(String what, Throwable cause);
}
