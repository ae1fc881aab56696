package dev.headway.datanode.outside;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.client.internal.YarnNames;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One process's folder in /proc. What is hidden from this user, or has ended, reads as empty. No
 * call touches the process's files, and none gives out its arguments, which may hold secrets.
 */
final class ProcessFolder {
  private static final int SHORT_BYTES = 1 << 10;
  private static final int LONG_BYTES = 256 << 10;
  private static final int MOST_ANCESTORS = 32;
  private static final int MOST_THREADS = 512;
  private static final int MOST_DESCRIPTORS = 4096;
  private static final int MOST_TENANT_CHARS = 128;
  private static final long KERNEL_THREAD = 0x00200000;

  private static final Pattern IO =
      Pattern.compile("^read_bytes: (\\d{1,18})\nwrite_bytes: (\\d{1,18})$", Pattern.MULTILINE);
  private static final Pattern MOUNT_ID = Pattern.compile("^mnt_id:\\s*(\\d+)$", Pattern.MULTILINE);

  /** The fields of {@code stat} that matter here, which any user may read. */
  static final class Stat {
    // Counted from the state, which follows the name.
    private static final int PARENT = 1;
    private static final int FLAGS = 6;
    private static final int USER_TICKS = 11;
    private static final int SYSTEM_TICKS = 12;
    private static final int STARTED = 19;

    final String name;
    final boolean waitsForDisk;
    final boolean isKernels;
    final long parent;
    final long cpuTicks;
    final long startedTicks;

    private Stat(String name, String[] fields) {
      this.name = name;
      this.waitsForDisk = fields[0].equals("D");
      this.isKernels = (Long.parseLong(fields[FLAGS]) & KERNEL_THREAD) != 0;
      this.parent = Long.parseLong(fields[PARENT]);
      this.cpuTicks = Long.parseLong(fields[USER_TICKS]) + Long.parseLong(fields[SYSTEM_TICKS]);
      this.startedTicks = Long.parseLong(fields[STARTED]);
    }

    /** A process chooses its name, which may hold spaces and brackets. */
    static Optional<Stat> parse(String line) {
      int from = line.indexOf('(');
      int to = line.lastIndexOf(") ");
      String[] fields = line.substring(Math.min(line.length(), to + 2)).split(" ", STARTED + 2);
      try {
        return from < 0 || to < from || fields.length <= STARTED
            ? Optional.empty()
            : Optional.of(new Stat(line.substring(from + 1, to), fields));
      } catch (NumberFormatException noStat) {
        return Optional.empty();
      }
    }
  }

  private final Path folder;

  ProcessFolder(Path folder) {
    this.folder = folder;
  }

  Optional<Stat> stat() {
    return Stat.parse(read("stat", SHORT_BYTES));
  }

  /** What it has asked of all disks. Only its own user and root are told. */
  OptionalLong ioBytes() {
    Matcher io = IO.matcher(read("io", SHORT_BYTES));
    return io.find()
        ? OptionalLong.of(Long.parseLong(io.group(1)) + Long.parseLong(io.group(2)))
        : OptionalLong.empty();
  }

  boolean anyThreadWaitsForDisk() {
    return list("task").stream()
        .limit(MOST_THREADS)
        .map(thread -> Stat.parse(read("task/" + thread + "/stat", SHORT_BYTES)))
        .anyMatch(stat -> stat.isPresent() && stat.get().waitsForDisk);
  }

  String user() {
    try {
      return Files.getOwner(folder).getName();
    } catch (IOException ended) {
      return "";
    }
  }

  /** The tenant that its environment gives: a name, or else a YARN application. */
  Optional<String> tenant() {
    List<String> environment = words("environ");
    Optional<String> named = after("HEADWAY_TENANT=", environment).map(ProcessFolder::shortened);
    return named.isPresent()
        ? named
        : after("CONTAINER_ID=", environment).flatMap(YarnNames::ofContainer);
  }

  /** The tenant of the nearest {@code headway run} above it, which any user can see. */
  Optional<String> tenantOfRun() {
    Optional<String> tenant = Optional.empty();
    ProcessFolder above = this;
    for (int i = 0; i < MOST_ANCESTORS && above != null && !tenant.isPresent(); i++) {
      tenant = tenantOfRun(above.words("cmdline"));
      long parent = above.stat().map(stat -> stat.parent).orElse(0L);
      above = parent > 0 ? new ProcessFolder(folder.resolveSibling(Long.toString(parent))) : null;
    }
    return tenant.map(ProcessFolder::shortened);
  }

  /**
   * The numbers, such as {@code 8:1}, of the filesystems and the block devices that it has open.
   * Empty if they cannot be told.
   */
  Optional<Set<String>> openDevices(Path sysfs) {
    List<String> descriptors = list("fd");
    if (descriptors.isEmpty() || descriptors.size() > MOST_DESCRIPTORS) {
      return Optional.empty();
    }
    Set<String> devices = new HashSet<>();
    Set<String> mounts = new HashSet<>();
    for (String descriptor : descriptors) {
      String target = link("fd/" + descriptor);
      if (target.matches("/dev/[\\w-]+")) {
        String name = target.substring("/dev/".length());
        devices.add(read(sysfs.resolve("class/block/" + name + "/dev"), SHORT_BYTES).trim());
      } else if (target.startsWith("/")) {
        Matcher id = MOUNT_ID.matcher(read("fdinfo/" + descriptor, SHORT_BYTES));
        mounts.add(id.find() ? id.group(1) : "");
      }
    }
    for (String line : read("mountinfo", LONG_BYTES).split("\n", -1)) {
      String[] fields = line.split(" ", 4);
      if (fields.length == 4 && mounts.contains(fields[0])) {
        devices.add(fields[2]);
      }
    }
    devices.remove("");
    return Optional.of(devices);
  }

  private static Optional<String> tenantOfRun(List<String> words) {
    if (words.size() < 2 || !words.get(0).endsWith("headway") || !words.get(1).equals("run")) {
      return Optional.empty();
    }
    // Its options come in pairs, or joined by an equals sign. What follows them is not ours.
    int i = 2;
    while (i + 1 < words.size() && words.get(i).matches("(?s)--\\w.*")) {
      String[] option = words.get(i).split("=", 2);
      if (option[0].equals("--tenant")) {
        return Optional.of(option.length == 2 ? option[1] : words.get(i + 1));
      }
      i += option.length == 2 ? 1 : 2;
    }
    return Optional.empty();
  }

  private static String shortened(String tenant) {
    return tenant.substring(0, Math.min(tenant.length(), MOST_TENANT_CHARS));
  }

  private static Optional<String> after(String prefix, List<String> words) {
    return words.stream()
        .filter(word -> word.startsWith(prefix) && word.length() > prefix.length())
        .map(word -> word.substring(prefix.length()))
        .findFirst();
  }

  private List<String> words(String name) {
    return Arrays.asList(read(name, LONG_BYTES).split("\0", -1));
  }

  private List<String> list(String name) {
    String[] entries = new File(folder.toFile(), name).list();
    return Arrays.asList(entries == null ? new String[0] : entries);
  }

  private String link(String name) {
    try {
      return Files.readSymbolicLink(folder.resolve(name)).toString();
    } catch (IOException closed) {
      return "";
    }
  }

  private String read(String name, int mostBytes) {
    return read(folder.resolve(name), mostBytes);
  }

  private static String read(Path file, int mostBytes) {
    byte[] bytes = new byte[mostBytes];
    int length = 0;
    try (InputStream in = new FileInputStream(file.toFile())) {
      for (int count = 0; count >= 0 && length < mostBytes; length += Math.max(0, count)) {
        count = in.read(bytes, length, mostBytes - length);
      }
    } catch (IOException hiddenOrEnded) {
      return "";
    }
    return new String(bytes, 0, length, UTF_8);
  }
}
