package dev.headway.profile;

import dev.headway.disk.DirectReader;
import dev.headway.disk.Disk;
import dev.headway.disk.IoPriority;
import dev.headway.disk.NativeLibrary;
import dev.headway.disk.OpenFile;
import dev.headway.settings.DurationLimits;
import dev.headway.settings.ReadPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What the QEMU guest runs to hold the chosen path to the truth: the I/O class that libata is given
 * for a read of each volume's {@code sample}. No other read there has that file's length.
 */
final class GuestPaths {
  private static final Path TRACE = Path.of("/sys/kernel/tracing/trace");
  private static final Pattern COMMAND =
      Pattern.compile("sectors=(\\d+) flags=(\\d+) class=(\\d+)");
  private static final int WRITE_FLAG = 8;
  private static final String REALTIME = "1";

  private GuestPaths() {}

  public static void main(String[] volumes) throws IOException {
    NativeLibrary.load(null);
    for (String volume : volumes) {
      examine(Path.of(volume));
    }
  }

  private static void examine(Path volume) throws IOException {
    PathChoice choice =
        PathChoice.of(
            ReadPath.AUTO, Disk.of(volume), DurationLimits.NONE, new OwnTrials(volume, null));
    String chosen = volume + " gets " + choice.path + " (" + choice.reason + ")";
    try (OpenFile file = OpenFile.open(volume.resolve("sample"))) {
      byte[] bytes = new byte[(int) file.sizeBytes()];
      Read buffered = () -> file.awaitRead(0, bytes.length);
      Read direct = () -> DirectReader.read(file, 0, bytes);
      int realtime = IoPriority.realtime(0);
      check(!arrivesAsRealtime(file, 0, buffered), "an ordinary read has class RT");
      boolean bufferedWorks = arrivesAsRealtime(file, realtime, buffered);
      boolean directWorks = arrivesAsRealtime(file, realtime, direct);
      String seen = "; class RT arrived buffered: " + bufferedWorks + ", direct: " + directWorks;
      check((choice.path == ReadPath.KERNEL) == (bufferedWorks || directWorks), chosen + seen);
      check(choice.direct == (directWorks && !bufferedWorks), chosen + seen);
      check(Arrays.equals(bytes, Files.readAllBytes(volume.resolve("sample"))), "wrong bytes");
      System.out.println("ok: " + chosen + seen);
    }
  }

  private static boolean arrivesAsRealtime(OpenFile file, int priority, Read read)
      throws IOException {
    long sectors = file.sizeBytes() / 512;
    file.evict();
    Files.writeString(TRACE, "");
    IoPriority.set(priority);
    read.run();
    IoPriority.set(0);
    String trace = Files.readString(TRACE);
    List<String> classes =
        COMMAND
            .matcher(trace)
            .results()
            .filter(command -> Long.parseLong(command.group(1)) == sectors)
            .filter(command -> (Long.parseLong(command.group(2)) & WRITE_FLAG) == 0)
            .map(command -> command.group(3))
            .toList();
    check(classes.size() == 1, "not one command read " + file + ":\n" + trace);
    return classes.contains(REALTIME);
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }

  private interface Read {
    void run() throws IOException;
  }
}
