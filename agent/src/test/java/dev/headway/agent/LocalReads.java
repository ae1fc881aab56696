package dev.headway.agent;

import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.ReadOption;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.log4j.Level;

/**
 * The program behind {@link LocalClient}. Each line of its input is a command, which it answers
 * with a number, or with what went wrong. It checks every byte that it reads, unless it is being
 * timed.
 */
final class LocalReads {
  private static final String HDFS_LOG = "org.apache.hadoop.hdfs";

  private final URI uri;
  private final String socketPath;
  private final Map<Long, byte[]> contents = new HashMap<>();
  private final AtomicLong warnings = new AtomicLong();
  private final ByteBuffer direct = ByteBuffer.allocateDirect(ScheduledHdfs.MIB);
  private FileSystem fs;
  private String bufferKind = "array";

  private LocalReads(URI uri, String socketPath) {
    this.uri = uri;
    this.socketPath = socketPath;
  }

  public static void main(String[] args) throws IOException {
    LocalReads reads = new LocalReads(URI.create(args[0]), args[1]);
    LogTap tap =
        new LogTap(
            HDFS_LOG,
            event ->
                reads.warnings.addAndGet(event.getLevel().isGreaterOrEqual(Level.WARN) ? 1 : 0));
    org.apache.log4j.Logger.getLogger(HDFS_LOG).setLevel(Level.WARN);
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      try {
        System.out.println(LocalClient.ANSWER + reads.run(line.split(" ")));
      } catch (IOException | RuntimeException e) {
        e.printStackTrace();
        System.out.println(LocalClient.ANSWER + e);
      }
    }
    tap.close();
  }

  private long run(String[] words) throws IOException {
    return switch (words[0]) {
      case "connect" -> connect(Arrays.copyOfRange(words, 1, words.length));
      case "warnings" -> warnings.get();
      case "descriptors" -> new File("/proc/self/fd").list().length;
      default -> read(words);
    };
  }

  private long connect(String[] settings) throws IOException {
    Configuration conf = new Configuration();
    conf.set("dfs.client.read.shortcircuit", "true");
    conf.set("dfs.domain.socket.path", socketPath);
    conf.set("dfs.client.context", UUID.randomUUID().toString());
    for (String setting : settings) {
      conf.set(setting.split("=")[0], setting.split("=")[1]);
    }
    if (fs != null) {
      fs.close();
    }
    fs = FileSystem.newInstance(uri, conf);
    fs.setVerifyChecksum(conf.getBoolean(LocalClient.CHECKSUMS, true));
    bufferKind = conf.get(LocalClient.BUFFER, "array");
    warnings.set(0);
    return 0;
  }

  private long read(String[] words) throws IOException {
    try (HdfsDataInputStream in = (HdfsDataInputStream) fs.open(new Path(words[1]))) {
      int[] numbers = Arrays.stream(words).skip(2).mapToInt(Integer::parseInt).toArray();
      switch (words[0]) {
        case "stream" -> check(in, 0, in.readAllBytes());
        case "high" -> readHigh(in, numbers[0], numbers[1]);
        case "preads" -> preads(in, numbers[0], numbers[1], true);
        case "time" -> {
          return time(in, numbers[0], numbers[1]);
        }
        case "map" -> {
          return map(in, numbers[0], numbers[1] == 1);
        }
        default -> throw new IllegalArgumentException("no such command: " + words[0]);
      }
      return in.getReadStatistics().getTotalShortCircuitBytesRead();
    }
  }

  private void readHigh(HdfsDataInputStream in, int offset, int length) throws IOException {
    byte[] read = new byte[length];
    PriorityReads.readFully(in, offset, read, 0, length, Priority.HIGH);
    check(in, offset, read);
  }

  private void preads(HdfsDataInputStream in, int count, int length, boolean checked)
      throws IOException {
    Random random = new Random(count);
    byte[] read = new byte[length];
    ByteBuffer buffer = bufferKind.equals("direct") ? direct : ByteBuffer.wrap(read);
    boolean intoArray = bufferKind.equals("array");
    int lastOffset = (int) in.getVisibleLength() - length;
    for (int i = 0; i < count; i++) {
      int offset = random.nextInt(lastOffset + 1);
      if (intoArray) {
        in.readFully(offset, read);
      } else if (in.read(offset, buffer.clear().limit(length)) != length) {
        throw new IOException("a short read at " + offset);
      }
      if (checked) {
        buffer.get(0, read);
        check(in, offset, read);
      }
    }
  }

  private long time(HdfsDataInputStream in, int count, int length) throws IOException {
    long beganNanos = System.nanoTime();
    preads(in, count, length, false);
    return System.nanoTime() - beganNanos;
  }

  private long map(HdfsDataInputStream in, int offset, boolean checksums) throws IOException {
    check(in, 0, in.readNBytes(offset));
    EnumSet<ReadOption> options =
        checksums ? EnumSet.noneOf(ReadOption.class) : EnumSet.of(ReadOption.SKIP_CHECKSUMS);
    ByteBuffer mapped = in.read(null, Integer.MAX_VALUE, options);
    byte[] read = new byte[mapped.remaining()];
    mapped.get(read);
    in.releaseBuffer(mapped);
    check(in, offset, read);
    return in.getReadStatistics().getTotalZeroCopyBytesRead();
  }

  private void check(HdfsDataInputStream in, int offset, byte[] read) throws IOException {
    byte[] written =
        contents.computeIfAbsent(in.getVisibleLength(), n -> ScheduledHdfs.random(n.intValue()));
    if (!Arrays.equals(read, 0, read.length, written, offset, offset + read.length)) {
      throw new IOException("wrong bytes at " + offset);
    }
  }
}
