package dev.headway.bench.replay.trace;

import dev.headway.bench.replay.trace.Lines.Line;
import org.jspecify.annotations.Nullable;

/** A text format with one event on a line. */
interface LineFormat {
  /** What reports call it. */
  String name();

  /** The request on a line, or null if the line rightly has none. Throws if it is unreadable. */
  @Nullable Event parse(Line line);
}
