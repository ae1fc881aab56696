package dev.headway.bench.host;

import dev.headway.bench.Counters;
import dev.headway.bench.Teardown;
import dev.headway.cli.UnfitMachineException;
import dev.headway.disk.Sysfs;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A disk or partition, by its folder in sysfs. */
public record BlockDevice(Path sysfs) {
  static final int SECTOR_BYTES = 512;

  /** The device that holds a folder. */
  public static BlockDevice under(Path folder) throws IOException {
    Optional<Path> link = new Sysfs(Sysfs.ROOT).deviceHolding(folder);
    if (link.isEmpty()) {
      throw new UnfitMachineException(
          folder
              + " is on "
              + Files.getFileStore(folder).type()
              + ", which has no block device whose I/O can be counted: give a folder on ext4 or"
              + " XFS");
    }
    return new BlockDevice(link.get().toRealPath());
  }

  /** What the kernel has completed on the devices: read_commands, read_bytes and written_bytes. */
  public static Counters completed(List<BlockDevice> devices) throws IOException {
    Map<String, Long> sums =
        new HashMap<>(Map.of("read_commands", 0L, "read_bytes", 0L, "written_bytes", 0L));
    for (BlockDevice device : devices) {
      String[] fields = read(device.sysfs.resolve("stat")).split(" +");
      sums.merge("read_commands", Long.parseLong(fields[0]), Long::sum);
      sums.merge("read_bytes", Long.parseLong(fields[2]) * SECTOR_BYTES, Long::sum);
      sums.merge("written_bytes", Long.parseLong(fields[6]) * SECTOR_BYTES, Long::sum);
    }
    return new Counters(sums);
  }

  /** How long it has had a command outstanding, by the kernel's count. */
  public long busyMillis() throws IOException {
    return Long.parseLong(read(sysfs.resolve("stat")).split(" +")[9]);
  }

  /** Whether it is a modelled drive, whoever started that. */
  public boolean modelled() throws IOException {
    Path link = sysfs.resolve("loop/backing_file");
    if (!Files.exists(link)) {
      return false;
    }
    // The mount table is readable by all, unlike the backing file. It has spaces in octal.
    String backing = read(link).replace(" ", "\\040");
    String mount = "headway-modelled-drive " + backing.replaceFirst("/disk$", " ");
    return read(Path.of("/proc/self/mounts")).contains(mount);
  }

  /** Whether the kernel takes it for a spinning disk. */
  public boolean rotational() throws IOException {
    return read(queue("rotational")).equals("1");
  }

  /** Whether the scheduler is in use, or this user may switch to it. */
  public boolean canUse(String scheduler) throws IOException {
    return scheduler().equals(scheduler)
        || (schedulers().contains(scheduler) && Files.isWritable(queue("scheduler")));
  }

  /** Switches the I/O scheduler, until the result is closed or the JVM exits. */
  public Closeable use(String scheduler) throws IOException {
    return change(queue("scheduler"), scheduler(), scheduler);
  }

  /** The most that the kernel reads ahead in a file. */
  public int readaheadKib() throws IOException {
    return Integer.parseInt(read(queue("read_ahead_kb")));
  }

  /** Whether this user may change that. */
  public boolean canSetReadahead() {
    return Files.isWritable(queue("read_ahead_kb"));
  }

  /** Changes it for files opened from now on, until the result is closed or the JVM exits. */
  public Closeable useReadahead(int kib) throws IOException {
    return change(queue("read_ahead_kb"), "" + readaheadKib(), "" + kib);
  }

  private static Closeable change(Path file, String before, String after) throws IOException {
    if (before.equals(after)) {
      return () -> {};
    }
    Teardown restore = Teardown.of(() -> Files.writeString(file, before));
    Files.writeString(file, after);
    return restore;
  }

  /** False for LVM, md and other devices that only pass I/O on, and so trace no commands. */
  boolean takesRequests() {
    return Files.exists(disk().resolve("mq"));
  }

  /** The whole disk's number, as the kernel's tracepoints write it. */
  long diskNumber() throws IOException {
    String[] parts = read(disk().resolve("dev")).split(":");
    return Long.parseLong(parts[0]) << 20 | Long.parseLong(parts[1]);
  }

  /** How far into the whole disk it starts. */
  long startBytes() throws IOException {
    return disk().equals(sysfs) ? 0 : Long.parseLong(read(sysfs.resolve("start"))) * SECTOR_BYTES;
  }

  /** Its name, size, scheduler and readahead, for a report. */
  public String describe() throws IOException {
    return sysfs.getFileName()
        + " ("
        + (Long.parseLong(read(sysfs.resolve("size"))) * SECTOR_BYTES >> 30)
        + " GiB, scheduler "
        + scheduler()
        + ", readahead "
        + readaheadKib()
        + " KiB)";
  }

  private String scheduler() throws IOException {
    return schedulers().stream()
        .filter(name -> name.startsWith("["))
        .map(name -> name.substring(1, name.length() - 1))
        .findFirst()
        .orElse("none");
  }

  private List<String> schedulers() throws IOException {
    Path file = queue("scheduler");
    return Files.exists(file) ? Arrays.asList(read(file).split(" ")) : List.of();
  }

  private Path queue(String name) {
    return disk().resolve("queue").resolve(name);
  }

  private Path disk() {
    return Files.exists(sysfs.resolve("partition")) ? sysfs.resolve("..") : sysfs;
  }

  private static String read(Path file) throws IOException {
    return Files.readString(file).strip();
  }
}
