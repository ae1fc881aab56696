package dev.headway.bench.replay.trace;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One pass over requests, in order of time. */
public interface Arrivals {
  /** The next request, or null at the end. */
  @Nullable Arrival next() throws IOException;
}
