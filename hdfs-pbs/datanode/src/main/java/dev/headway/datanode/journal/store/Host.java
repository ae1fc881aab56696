package dev.headway.datanode.journal.store;

import java.io.Closeable;
import java.io.IOException;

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

  /**
   * Leave to hold descriptors, until the result is closed.
   *
   * @param onRecall asks for them back, and must not block
   * @throws IOException if Hadoop may need them. The host takes that for no fault
   */
  Closeable leaseDescriptors(int count, Runnable onRecall) throws IOException;

  /** Reports something that made the journal fall back. {@code what} is fixed text. */
  void fault(String what, Throwable cause);
}
