import dev.headway.disk.IoPriority;
import dev.headway.disk.NativeLibrary;
import dev.headway.disk.OpenFile;
import dev.headway.disk.RawReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Random;

/**
 * Uses each part of the library once, but for the cache probe: qemu-user 7.2 has no cachestat, and
 * refuses mincore on a PROT_NONE mapping. It is Java 8, and compiled by run.sh.
 */
public final class PlatformCheck {
  private PlatformCheck() {}

  /** Takes a scratch folder on a disk. */
  public static void main(String[] arguments) throws IOException {
    NativeLibrary.load(null);
    Path folder = Paths.get(arguments[0]);
    byte[] written = new byte[1 << 20];
    new Random(1).nextBytes(written);
    try (OpenFile file = OpenFile.open(Files.write(folder.resolve("file"), written))) {
      check(file.sizeBytes() == written.length && !file.isUnlinked(), "fstat");
      file.awaitWriteback(0, written.length);
      file.evict();
      file.startRead(0, 1 << 18);
      file.awaitRead(0, 1 << 18);
      byte[] read = new byte[written.length];
      file.readFully(0, read, 0, read.length);
      check(Arrays.equals(read, written), "reading");
    }
    int bestEffort = 2 << 13 | 5;
    IoPriority.set(bestEffort);
    check(IoPriority.current() == bestEffort, "I/O priority");
    try {
      RawReader.open(Paths.get("/proc"), null, false).close();
      check(false, "refusing procfs");
    } catch (IOException e) {
      check(e.getMessage().contains("neither ext4 nor XFS"), "refusing procfs: " + e);
    }
    System.out.println("passed on " + System.getProperty("os.arch"));
    Files.readAllLines(Paths.get("/proc/self/maps")).stream()
        .filter(line -> line.matches(".*/libc[-.].*"))
        .limit(1)
        .forEach(line -> System.out.println("with " + line.substring(line.lastIndexOf('/') + 1)));
  }

  private static void check(boolean holds, String what) {
    if (!holds) {
      throw new AssertionError(what + " went wrong");
    }
  }
}
