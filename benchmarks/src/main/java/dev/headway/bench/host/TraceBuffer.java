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

  /** Starts recording one of the block layer's events, for the whole disk that holds a device. */
  public void record(String event, BlockDevice device) throws IOException {
    write("events/block/" + event + "/filter", "dev == " + device.diskNumber());
    write("events/block/" + event + "/enable", "1");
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
