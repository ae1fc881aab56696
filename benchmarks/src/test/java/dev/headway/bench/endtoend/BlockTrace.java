package dev.headway.bench.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The I/O priorities of the reads that the kernel sends to one device, from its own tracepoint. */
final class BlockTrace implements AutoCloseable {
  private static final String EVENT = "events/block/block_rq_issue";
  private static final Pattern READ =
      Pattern.compile("block_rq_issue: \\S+ R\\w* .* (\\w+,\\d+),\\d+ \\[");

  private final Path mount;
  private final Path instance;

  /** Traces the device that holds a folder, in a trace buffer of its own. */
  BlockTrace(Path folder) throws IOException {
    mount = Files.createTempDirectory("headway-trace-");
    instance = mount.resolve("instances").resolve(mount.getFileName());
    if (run("mount", "-t", "tracefs", "tracefs", mount.toString()) != 0) {
      Files.delete(mount);
      abort("needs tracefs");
    }
    Files.createDirectory(instance);
    if (!Files.readString(instance.resolve(EVENT + "/format")).contains("ioprio")) {
      close();
      abort("needs a kernel that traces I/O priorities");
    }
    long device = (long) Files.getAttribute(folder, "unix:dev");
    long major = (device >> 8) & 0xfff;
    long minor = (device & 0xff) | ((device >> 12) & 0xfff00);
    Files.writeString(instance.resolve(EVENT + "/filter"), "dev == " + (major << 20 | minor));
    Files.writeString(instance.resolve(EVENT + "/enable"), "1");
  }

  /** The class and hint, as in "rt,2", of each read since the last call. */
  List<String> takeReads() throws IOException {
    String trace = Files.readString(instance.resolve("trace"));
    Files.writeString(instance.resolve("trace"), "");
    return READ.matcher(trace).results().map(read -> read.group(1)).toList();
  }

  @Override
  public void close() throws IOException {
    Files.delete(instance);
    assertThat(run("umount", mount.toString())).isZero();
    Files.delete(mount);
  }

  private static int run(String... command) throws IOException {
    return new ProcessBuilder(command).start().onExit().join().exitValue();
  }
}
