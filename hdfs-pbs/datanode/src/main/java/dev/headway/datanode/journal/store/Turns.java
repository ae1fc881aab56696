package dev.headway.datanode.journal.store;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.BooleanSupplier;

/** How a clean-up gets at one replica's disk without breaking up other work there. */
public interface Turns {
  /** Asks for a turn for the replica's dirty pages. */
  void ask();

  /** Waits, for a limited time, until that turn is over or {@code urgent}, which takes no lock. */
  void await(BooleanSupplier urgent);

  /** Waits until a sync may go to the disk. Closing the result ends it. */
  Closeable enter() throws IOException;

  /** Says that the disk has failed a sync after this long, so that Hadoop checks the volume. */
  void failed(long nanos, IOException cause);
}
