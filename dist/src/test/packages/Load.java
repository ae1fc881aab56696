import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * High reads, a bulk reader and a writer, which check every byte, until the file that the argument
 * names exists. Nothing is tried twice: one failure makes the exit code 1.
 */
public final class Load {
  private static final byte[] DATA = new byte[24 << 20];
  private static final int PIECE = 64 << 10;
  private static final Path SHARED = new Path("/shared");

  private interface Step {
    void run(FileSystem hdfs) throws IOException, InterruptedException;
  }

  public static void main(String[] arguments) throws Exception {
    new Random(1).nextBytes(DATA);
    FileSystem hdfs = FileSystem.get(new HdfsConfiguration());
    write(hdfs, SHARED, DATA.length);
    System.out.println("started");
    File stop = new File(arguments[0]);
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<Integer>> failures = new ArrayList<>();
    failures.add(threads.submit(repeat("rounds of 20 high reads", Load::readHigh, hdfs, stop)));
    failures.add(threads.submit(repeat("bulk reads", fs -> read(fs, SHARED), hdfs, stop)));
    failures.add(threads.submit(repeat("files written and read", Load::writeAndRead, hdfs, stop)));
    int failed = 0;
    for (Future<Integer> count : failures) {
      failed += count.get();
    }
    System.exit(failed == 0 ? 0 : 1);
  }

  private static Callable<Integer> repeat(String what, Step step, FileSystem hdfs, File stop) {
    return () -> {
      int done = 0;
      int failed = 0;
      while (!stop.exists()) {
        try {
          step.run(hdfs);
          done++;
        } catch (IOException e) {
          e.printStackTrace();
          failed++;
        }
      }
      System.out.println("load: " + done + " " + what + ", " + failed + " failed");
      return done == 0 ? 1 : failed;
    };
  }

  private static void readHigh(FileSystem hdfs) throws IOException, InterruptedException {
    byte[] piece = new byte[PIECE];
    try (FSDataInputStream in = hdfs.open(SHARED)) {
      for (int offset : new Random().ints(20, 0, DATA.length - PIECE).toArray()) {
        PriorityReads.readFully(in, offset, piece, 0, PIECE, Priority.HIGH);
        check(piece, offset);
        Thread.sleep(50);
      }
    }
  }

  private static void writeAndRead(FileSystem hdfs) throws IOException, InterruptedException {
    Path own = new Path("/own");
    write(hdfs, own, 4 << 20);
    read(hdfs, own);
  }

  private static void write(FileSystem hdfs, Path path, int bytes)
      throws IOException, InterruptedException {
    try (FSDataOutputStream out = hdfs.create(path)) {
      for (int offset = 0; offset < bytes; offset += PIECE) {
        out.write(DATA, offset, PIECE);
        Thread.sleep(10);
      }
    }
  }

  private static void read(FileSystem hdfs, Path path) throws IOException, InterruptedException {
    byte[] piece = new byte[PIECE];
    long length = hdfs.getFileStatus(path).getLen();
    try (FSDataInputStream in = hdfs.open(path)) {
      for (int offset = 0; offset < length; offset += PIECE) {
        in.readFully(piece);
        check(piece, offset);
        Thread.sleep(10);
      }
    }
  }

  private static void check(byte[] piece, int offset) throws IOException {
    if (!Arrays.equals(piece, 0, PIECE, DATA, offset, offset + PIECE)) {
      throw new IOException("wrong bytes at " + offset);
    }
  }
}
