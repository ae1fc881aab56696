package dev.headway.bench.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headway.bench.Teardown;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;

/** A kernel trace buffer of its own, which disturbs no other tracing. It needs root and tracefs. */
public final class TraceBuffer implements Closeable {
  private static final String OPTIONS =
      "context-info markers nolatency-format norecord-tgid noraw nohex nobin";

  private final Path instance;
  private final Closer closer;

  private TraceBuffer(Path instance, Closer closer) {
    this.instance = instance;
    this.closer = closer;
  }

  /** Makes one, with no events on. It goes when it is closed or the JVM exits. */
  public static TraceBuffer open() throws IOException {
    Closer closer = Closer.create();
    try {
      Path mount = Files.createTempDirectory("headway-trace-");
      closer.register(Teardown.of(() -> Files.delete(mount)));
      Program.run("mount", "-t", "tracefs", "tracefs", mount.toString());
      closer.register(Teardown.of(() -> Program.run("umount", "--lazy", mount.toString())));
      Path instance =
          Files.createDirectory(mount.resolve("instances").resolve(mount.getFileName()));
      closer.register(Teardown.of(() -> Files.delete(instance)));
      return new TraceBuffer(instance, closer);
    } catch (IOException | RuntimeException e) {
      closer.close();
      throw e;
    }
  }

  /**
   * Starts recording events of the block layer, for the whole disk that holds a device, on the
   * clock of {@link System#nanoTime}.
   */
  public static TraceBuffer recording(BlockDevice device, int kibPerCpu, String... events)
      throws IOException {
    TraceBuffer buffer = open();
    try {
      buffer.write("buffer_size_kb", Integer.toString(kibPerCpu));
      buffer.write("trace_clock", "mono");
      // An instance starts with the options that someone may have given the main buffer.
      for (String option : OPTIONS.split(" ")) {
        buffer.write("trace_options", option);
      }
      for (String event : events) {
        buffer.write("events/block/" + event + "/filter", "dev == " + device.diskNumber());
        buffer.write("events/block/" + event + "/enable", "1");
      }
      return buffer;
    } catch (IOException | RuntimeException e) {
      buffer.close();
      throw e;
    }
  }

  /** Reads one of the buffer's files. */
  public String read(String name) throws IOException {
    return Files.readString(instance.resolve(name), ISO_8859_1);
  }

  /** Opens the stream of events, whose reads wait for more. Close it before the buffer. */
  public BufferedReader pipe() throws IOException {
    File pipe = instance.resolve("trace_pipe").toFile();
    return new BufferedReader(new InputStreamReader(new FileInputStream(pipe), ISO_8859_1));
  }

  /** Writes one of the buffer's files. */
  public void write(String name, String value) throws IOException {
    Files.writeString(instance.resolve(name), value);
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }
}
