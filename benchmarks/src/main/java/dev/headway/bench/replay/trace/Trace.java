package dev.headway.bench.replay.trace;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A block trace that has been read and checked, in whatever format it came. Its time starts at 0
 * with its first request. The requests are kept in a temporary file until it is closed.
 *
 * @param notes what was assumed in reading it
 * @param leftOut how many flushes, discards and other requests moved no data
 * @param startBytes a place that no request lies below
 * @param endBytes the least capacity that holds every request
 * @param placing gives a spooled request its time in the trace and its place on the drive
 */
public record Trace(
    List<Path> files,
    String format,
    List<String> notes,
    long requests,
    long leftOut,
    long bytes,
    long spanNanos,
    long startBytes,
    long endBytes,
    Spool spool,
    UnaryOperator<Arrival> placing)
    implements Closeable {

  /**
   * Reads files as one trace.
   *
   * @param device the only device to keep, as the trace names it, or null for all
   * @param units those that the user names, which win over a header's
   * @throws IllegalArgumentException naming the file and the line, if the trace is unreadable
   */
  public static Trace read(List<Path> given, @Nullable String device, Units units)
      throws IOException {
    Spool spool = new Spool(Spool.RUN_RECORDS);
    try {
      Recording recording = new Recording(spool, device, units);
      return recording.finish(given, TraceFiles.read(given, recording));
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(spool);
      if (e instanceof UncheckedIOException full) {
        throw full.getCause();
      }
      throw e;
    }
  }

  /** A new pass over the reads. */
  public Arrivals reads() throws IOException {
    return spool.open(true, placing);
  }

  /** A new pass over the writes. */
  public Arrivals writes() throws IOException {
    return spool.open(false, placing);
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }
}
