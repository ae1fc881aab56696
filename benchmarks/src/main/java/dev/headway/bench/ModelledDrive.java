package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.cli.UnfitMachineException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A mounted filesystem on a modelled drive, which also answers SG_IO. It needs root, FUSE and loop
 * devices. Its contents go when it is closed or this JVM ends, in whatever way.
 */
public final class ModelledDrive implements Closeable {
  /** The capacity that benchmarks use. */
  public static final int DEFAULT_MIB = 64 * 1024;

  private static final int DEFAULT_MEMORY_MIB = 4096;
  private static final Duration START_LIMIT = Duration.ofMinutes(3);

  /** What the drive is formatted with. XFS needs at least 300 MiB. */
  public enum Filesystem {
    EXT4,
    XFS
  }

  /** A way to start a process, which decides how long it lives. */
  public interface Spawner {
    /** Starts the command with all its output in the log. The result holds while it runs. */
    Wait.Condition spawn(ProcessBuilder command, Path log) throws IOException;
  }

  private final Path folder;
  private final String type;
  private final Teardown teardown;

  private ModelledDrive(Path folder, String type, Teardown teardown) {
    this.type = type;
    this.folder = folder;
    this.teardown = teardown;
  }

  /** Starts a drive in a new temporary folder. Seeks span its capacity, whatever that is. */
  public static ModelledDrive start(int capacityMib, Filesystem filesystem) throws IOException {
    return start(capacityMib, filesystem, DEFAULT_MEMORY_MIB);
  }

  /** Starts a drive whose contents may take this much memory. Writes fail past that. */
  public static ModelledDrive start(int capacityMib, Filesystem filesystem, int memoryMib)
      throws IOException {
    return start(capacityMib, filesystem, memoryMib, List.of());
  }

  /** Starts the benchmarks' drive, 64 GiB under ext4, with options of {@code modelled-drive}. */
  public static ModelledDrive start(List<String> options) throws IOException {
    return start(DEFAULT_MIB, Filesystem.EXT4, DEFAULT_MEMORY_MIB, options);
  }

  /** Starts a drive of any size with more options of {@code modelled-drive}. */
  public static ModelledDrive start(
      int capacityMib, Filesystem filesystem, int memoryMib, List<String> options)
      throws IOException {
    String type = filesystem.name().toLowerCase(Locale.ROOT);
    List<String> all = new ArrayList<>(List.of("--until-eof", "--size", "" + capacityMib));
    all.addAll(List.of("--fs", type, "--memory", "" + memoryMib));
    all.addAll(options);
    Child child = new Child(Files.createTempDirectory("headway-drive-").toRealPath());
    Teardown teardown = Teardown.of(child::stop);
    try {
      launch(
          child.folder,
          all,
          child.log(),
          child,
          "To measure a disk of your own instead, add --hdd DIR, where DIR is a folder on that"
              + " disk. That needs no root, FUSE or loop device.");
    } catch (IOException e) {
      try (teardown) {
        throw e;
      }
    }
    return new ModelledDrive(child.folder, type, teardown);
  }

  /**
   * Runs {@code modelled-drive} in a folder, and returns once its filesystem is mounted.
   *
   * @param otherwise what the user can do if this machine cannot run it
   */
  public static void launch(
      Path folder, List<String> options, Path log, Spawner spawner, String otherwise)
      throws IOException {
    Wait.Condition running = spawner.spawn(script(options, folder), log);
    Wait.until(
        "the modelled drive: see " + log,
        START_LIMIT,
        () -> !running.holds() || Files.readString(log).contains("ready:"));
    if (!running.holds()) {
      String said = Files.readString(log).strip().replace("modelled-drive: ", "");
      throw new UnfitMachineException(
          "cannot make the modelled drive: " + said.replace("\n", "; ") + ".\n" + otherwise);
    }
  }

  /** The root of the drive's filesystem. */
  public Path mount() {
    return folder.resolve("mnt");
  }

  /** Where SG_IO goes: the value for {@code headway.raw.device}. */
  public Path rawDevice() {
    return folder.resolve("raw/disk");
  }

  /**
   * Totals so far: commands, priority_commands, read_bytes, written_bytes, seeks, busy_ns,
   * tag_waits, sgio_reads, sgio_read_bytes, refused_commands, failed_writes, late_replies (over 1
   * ms), late_ns, stored_bytes, fast_writes, middle_writes, slow_writes and gc_pauses. And
   * cached_bytes, which are yet to be written, and held_replies, which a fault is holding back.
   */
  public Counters counters() throws IOException {
    return Counters.parse(Files.readString(folder.resolve("raw/counters")));
  }

  /**
   * Cuts the power of a drive that was started with {@code --power-loss}. Every command then fails.
   *
   * @param seed 0 loses all that was not flushed, and any other a random half of it
   */
  public void cutPower(long seed) throws IOException {
    String order = "off " + Long.toUnsignedString(seed);
    Files.writeString(folder.resolve("raw/power"), order, StandardOpenOption.WRITE);
  }

  /**
   * Orders one of the faults that {@code modelled-drive --help} lists. Closing the result mends the
   * drive. So does the JVM's exit, ahead of the daemons, which could not end on a frozen drive.
   */
  public Closeable fault(String order) throws IOException {
    Path file = folder.resolve("raw/faults");
    Teardown mend = Teardown.of(() -> Files.writeString(file, "none", StandardOpenOption.WRITE));
    Files.writeString(file, order, StandardOpenOption.WRITE);
    return mend;
  }

  /** After a cut, mounts what is left as a restarted machine would. No file may be open on it. */
  public void restorePower() throws IOException {
    Process process =
        script(List.of("--restore-power", "--fs", type), folder).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException("cannot restore the modelled drive's power: " + said.strip());
    }
  }

  @Override
  public void close() throws IOException {
    teardown.close();
  }

  private static ProcessBuilder script(List<String> options, Path folder) throws IOException {
    ProcessBuilder command = new ProcessBuilder(Installation.driveScript().toString());
    command.command().addAll(options);
    command.command().add(folder.toString());
    return command;
  }

  /** The script as a process that ends when this JVM closes its input. */
  private static final class Child implements Spawner {
    private final Path folder;
    private @Nullable Process process;

    Child(Path folder) {
      this.folder = folder;
    }

    Path log() {
      return folder.resolve("log");
    }

    @Override
    public Wait.Condition spawn(ProcessBuilder command, Path log) throws IOException {
      // setsid keeps Ctrl-C from it: the drive must outlast the daemons that use it.
      command.command().addAll(0, List.of("setsid", "--wait"));
      command.redirectErrorStream(true).redirectOutput(log.toFile());
      Teardown.unlessExiting(() -> process = command.start());
      return Objects.requireNonNull(process)::isAlive;
    }

    void stop() throws IOException {
      if (process != null) {
        process.getOutputStream().close();
        process.onExit().join();
        Files.readAllLines(log()).stream()
            .dropWhile(line -> !line.startsWith("ready:"))
            .skip(1)
            .forEach(System.err::println);
      }
      Files.deleteIfExists(log());
      Files.delete(folder);
    }
  }
}
