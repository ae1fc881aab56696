package dev.headway.bench.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.headway.bench.Teardown;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.TraceBuffer;
import dev.headway.cli.UnfitMachineException;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.zip.GZIPOutputStream;

/**
 * Streams every request that enters one disk's queue into a gzipped file of blkparse text.
 *
 * <p>This is the tracepoint behind blktrace's Q events, read through tracefs.
 */
final class QueueTrace implements Closeable {
  static final String EVENT = "block_bio_queue";

  private static final String END = "end of the recording";
  private static final int BUFFER_KIB_PER_CPU = 4096;

  private final TraceBuffer buffer;
  private final Teardown teardown;
  private final CompletableFuture<BlkparseText.Totals> copying;

  /** Starts tracing the whole disk that holds the device, into a file that exists. */
  QueueTrace(BlockDevice device, Path file) throws IOException {
    buffer = TraceBuffer.recording(device, BUFFER_KIB_PER_CPU, EVENT);
    copying =
        CompletableFuture.supplyAsync(
            () -> copyTo(file), task -> new Thread(task, "trace").start());
    teardown =
        Teardown.of(
            () -> {
              try (buffer) {
                stop();
              }
            });
  }

  /** Throws unless this user may trace on this kernel. */
  static void check() throws UnfitMachineException {
    try (TraceBuffer buffer = TraceBuffer.open()) {
      buffer.read("events/block/" + EVENT + "/format");
    } catch (IOException e) {
      throw new UnfitMachineException(
          "recording needs root (use sudo) and a kernel with the tracepoint %s in tracefs: %s"
              .formatted(EVENT, e.getMessage()));
    }
  }

  /** Ends the trace and completes its file. Throws if any event is missing from it. */
  BlkparseText.Totals finish() throws IOException {
    stop();
    try {
      return copying.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof UncheckedIOException io ? io.getCause() : new IOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    teardown.close();
  }

  // The pipe has no end of its own, so a marker follows the last event.
  private synchronized void stop() throws IOException {
    buffer.write("events/block/" + EVENT + "/enable", "0");
    if (!copying.isDone()) {
      buffer.write("trace_marker", END);
      copying.handle((totals, failure) -> END).join();
    }
  }

  private BlkparseText.Totals copyTo(Path file) {
    try (BufferedReader pipe = buffer.pipe();
        Writer out =
            new OutputStreamWriter(
                new GZIPOutputStream(Files.newOutputStream(file, WRITE)), ISO_8859_1)) {
      BlkparseText text = new BlkparseText(out);
      for (String line = pipe.readLine(); line != null; line = pipe.readLine()) {
        if (line.endsWith(END)) {
          return text.totals();
        }
        text.add(line);
      }
      throw new IOException("something else turned the kernel's tracing off");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
