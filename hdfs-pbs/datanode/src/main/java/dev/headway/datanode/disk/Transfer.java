package dev.headway.datanode.disk;

import dev.headway.core.Chunk;
import dev.headway.datanode.books.Work;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A chunk's I/O. The disk's thread calls each method once, in order, holding no lock. */
public interface Transfer extends Chunk {
  /** Sends the I/O to the disk without waiting for it. */
  void start() throws IOException;

  void await() throws IOException;

  /** What to book for it, if it has succeeded. */
  Work asWork(long serviceNanos, long diskNanos);

  /** Reports the outcome. After a failed start, {@link #await} is skipped. */
  void ended(@Nullable IOException failure);
}
