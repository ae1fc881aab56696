package dev.headway.bench.replay.trace;

import static java.util.stream.Collectors.joining;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A block trace that has been read and checked, in whatever format it came. Its time starts at 0
 * with its first request. The requests are kept in temporary files until it is closed.
 */
public final class Trace implements Closeable {
  private final Spool reads;
  private final Spool writes;
  private final List<Path> files;
  private final Recording recording;
  private final Recording.Tally tally;
  private final long[] startsBytes;

  private Trace(Spool reads, Spool writes, List<Path> given, @Nullable String device, Units units)
      throws IOException {
    this.reads = reads;
    this.writes = writes;
    files = TraceFiles.find(given);
    recording = new Recording(reads, writes, device, units);
    TraceFiles.noteGaps(files, recording);
    for (Path file : files) {
      TraceFiles.read(file, recording);
    }
    try {
      tally = recording.finish();
    } catch (UnreadableException e) {
      throw e.at(given.stream().map(Path::toString).collect(joining(", ")));
    }
    startsBytes = tally.devices.startsBytes();
  }

  /**
   * Reads files as one trace.
   *
   * @param device the only device to keep, as the trace names it, or null for all
   * @param units those that the user names, which win over a header's
   * @throws IllegalArgumentException naming the file and the line, if the trace is unreadable
   */
  public static Trace read(List<Path> given, @Nullable String device, Units units)
      throws IOException {
    Spool reads = new Spool();
    Spool writes = null;
    try {
      writes = new Spool();
      return new Trace(reads, writes, given, device, units);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(reads, writes);
      throw e;
    }
  }

  /** A new pass over the reads. */
  public Arrivals reads() throws IOException {
    return reads.open(this::placed);
  }

  /** A new pass over the writes. */
  public Arrivals writes() throws IOException {
    return writes.open(this::placed);
  }

  /** The files that were read. */
  public List<Path> files() {
    return files;
  }

  /** The name of the format. */
  public String format() {
    return recording.format();
  }

  /** What was assumed in reading it. */
  public List<String> notes() {
    return recording.notes();
  }

  /** How many reads and writes there are. */
  public long requests() {
    return tally.requests;
  }

  /** How many flushes, discards and other requests with no data to move were left out. */
  public long leftOut() {
    return tally.others;
  }

  /** The sum of the requests' sizes. */
  public long bytes() {
    return tally.bytes;
  }

  /** The time of the last request. */
  public long spanNanos() {
    return tally.lastNanos - tally.firstNanos;
  }

  /** A place that no request lies below. */
  public long startBytes() {
    return tally.lowestBytes;
  }

  /** The least capacity that holds every request. */
  public long endBytes() {
    return startsBytes[startsBytes.length - 1];
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(reads, writes);
  }

  private Arrival placed(Spool.Entry entry) {
    return new Arrival(
        entry.timeNanos() - tally.firstNanos,
        entry.process(),
        entry.operation(),
        startsBytes[entry.device()] + entry.offsetBytes(),
        entry.lengthBytes());
  }
}
