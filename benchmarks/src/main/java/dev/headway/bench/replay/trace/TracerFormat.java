package dev.headway.bench.replay.trace;

/** What a tracing tool prints with no header, and is known by its lines. */
interface TracerFormat extends LineFormat {
  /** Whether the line is one of this tool's events. */
  boolean isEvent(String line);

  /** Whether it is something else that the tool prints, such as a summary. */
  boolean isRemark(String line);
}
