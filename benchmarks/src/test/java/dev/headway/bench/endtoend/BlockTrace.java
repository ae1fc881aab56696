package dev.headway.bench.endtoend;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.TraceBuffer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The I/O priorities of the reads that the kernel sends to one device, from its own tracepoint. */
final class BlockTrace implements AutoCloseable {
  private static final String EVENT = "block_rq_issue";
  private static final int BUFFER_KIB = 2048;
  private static final Pattern READ =
      Pattern.compile("block_rq_issue: \\S+ R\\w* .* (\\w+,\\d+),\\d+ \\[");

  private final TraceBuffer buffer;

  /** Traces the device that holds a folder, in a trace buffer of its own. */
  BlockTrace(Path folder) throws IOException {
    buffer = open(BlockDevice.under(folder));
    if (!buffer.read("events/block/" + EVENT + "/format").contains("ioprio")) {
      close();
      abort("needs a kernel that traces I/O priorities");
    }
  }

  /** The class and hint, as in "rt,2", of each read since the last call. */
  List<String> takeReads() throws IOException {
    String trace = buffer.read("trace");
    buffer.write("trace", "");
    return READ.matcher(trace).results().map(read -> read.group(1)).toList();
  }

  @Override
  public void close() throws IOException {
    buffer.close();
  }

  private static TraceBuffer open(BlockDevice device) {
    try {
      return TraceBuffer.recording(device, BUFFER_KIB, EVENT);
    } catch (IOException e) {
      return abort("needs tracefs: " + e.getMessage());
    }
  }
}
