package dev.headway.datanode.disk;

import dev.headway.core.dispatch.Chunk;
import dev.headway.core.dispatch.Stream;
import dev.headway.datanode.books.Work;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A chunk's I/O. The disk's thread calls each method once, in order, holding no lock. */
public abstract class Transfer extends Chunk {
  final Stream owner;
  long beganNanos;

  protected Transfer(Stream stream, long bytes) {
    super(stream, bytes);
    this.owner = stream;
  }

  /** Whether its file is another process's, which may keep it locked for any time. */
  public boolean isForeign() {
    return false;
  }

  /** Sends the I/O to the disk without waiting for it. */
  public abstract void begin() throws IOException;

  public abstract void await() throws IOException;

  /** What to book for it, if it has succeeded. */
  public abstract Work asWork(long serviceNanos);

  /** Reports the outcome. After a failed beginning, {@link #await} is skipped. */
  public abstract void ended(@Nullable IOException failure);
}
