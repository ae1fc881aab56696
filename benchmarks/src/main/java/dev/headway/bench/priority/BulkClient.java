package dev.headway.bench.priority;

import dev.headway.bench.host.BlockFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * The bulk load's own JVM: stock HDFS readers and writers, each with a client of its own as a task
 * would have. It runs until standard input ends, and exits with 1 on the first error.
 */
public final class BulkClient {
  static final int READERS = 6;
  static final int WRITERS = 2;
  static final int INPUT_FILES = 2 * READERS;
  static final long INPUT_BYTES = 128L << 20;
  static final String OUTPUT = "/bulk/output";
  static final String STARTED = "headway: started";

  private static final long OUTPUT_BYTES = 512L << 20;

  // All files repeat this. It does not compress, yet the modelled drive stores it once. Its odd
  // number of pages makes bytes from a wrong offset differ.
  private static final byte[] PATTERN = new byte[257 * 4096];

  static {
    new Random(1).nextBytes(PATTERN);
  }

  private interface Stream {
    void run(DistributedFileSystem hdfs) throws IOException;
  }

  private static volatile boolean stopping;

  private BulkClient() {}

  /** Takes the bytes of output to keep, and the DataNode's volumes. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    long keptFiles = Math.max(1, Long.parseLong(arguments[0]) / WRITERS / OUTPUT_BYTES - 1);
    List<java.nio.file.Path> volumes =
        Arrays.stream(arguments).skip(1).map(java.nio.file.Path::of).toList();
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < READERS; i++) {
      int reader = i;
      threads.add(start("reader-" + i, hdfs -> read(hdfs, reader, volumes)));
    }
    for (int i = 0; i < WRITERS; i++) {
      String prefix = OUTPUT + "/" + i + "-";
      threads.add(start("writer-" + i, hdfs -> write(hdfs, prefix, keptFiles)));
    }
    System.out.println(STARTED);
    System.in.readAllBytes();
    stopping = true;
    for (Thread thread : threads) {
      thread.join();
    }
    System.exit(0);
  }

  static void writeInput(DistributedFileSystem hdfs, int number) throws IOException {
    writeFile(hdfs, input(number), INPUT_BYTES, () -> false);
  }

  private static String input(int number) {
    return "/bulk/input/" + number;
  }

  private static Thread start(String name, Stream stream) throws IOException {
    DistributedFileSystem hdfs =
        (DistributedFileSystem) FileSystem.newInstance(new HdfsConfiguration());
    Thread thread =
        new Thread(
            () -> {
              try (hdfs) {
                stream.run(hdfs);
              } catch (IOException | RuntimeException e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
              }
            },
            name);
    thread.start();
    return thread;
  }

  // A reader takes its two files in turn, and evicts one just before it opens it. So every pass
  // comes from the disk, and nothing that was read ahead for a pass is thrown away.
  private static void read(DistributedFileSystem hdfs, int reader, List<java.nio.file.Path> volumes)
      throws IOException {
    List<String> files = List.of(input(reader), input(reader + READERS));
    List<BlockFiles> blocks = new ArrayList<>();
    for (String file : files) {
      blocks.add(BlockFiles.of(hdfs, file, volumes));
    }
    for (int pass = 0; !stopping; pass++) {
      blocks.get(pass % 2).evict();
      readFile(hdfs, files.get(pass % 2));
    }
  }

  private static void readFile(DistributedFileSystem hdfs, String file) throws IOException {
    byte[] buffer = new byte[64 * 1024];
    try (InputStream in = hdfs.open(new Path(file))) {
      for (long offset = 0; offset < INPUT_BYTES && !stopping; ) {
        int at = (int) (offset % PATTERN.length);
        int read = in.read(buffer, 0, Math.min(buffer.length, PATTERN.length - at));
        if (read < 0 || !Arrays.equals(buffer, 0, read, PATTERN, at, at + read)) {
          throw new IOException(file + " has wrong or missing bytes at offset " + offset);
        }
        offset += read;
      }
    }
  }

  private static void write(DistributedFileSystem hdfs, String prefix, long keptFiles)
      throws IOException {
    for (long number = 0; !stopping; number++) {
      writeFile(hdfs, prefix + number, OUTPUT_BYTES, () -> stopping);
      if (number >= keptFiles) {
        hdfs.delete(new Path(prefix + (number - keptFiles)), false);
      }
    }
  }

  private static void writeFile(
      DistributedFileSystem hdfs, String file, long bytes, BooleanSupplier stop)
      throws IOException {
    try (OutputStream out = hdfs.create(new Path(file))) {
      for (long left = bytes; left > 0 && !stop.getAsBoolean(); left -= PATTERN.length) {
        out.write(PATTERN, 0, (int) Math.min(left, PATTERN.length));
      }
    }
  }
}
