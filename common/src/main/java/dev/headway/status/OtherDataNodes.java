package dev.headway.status;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headway.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The other DataNodes on a machine, whose I/O goes round this one's scheduler.
 *
 * <p>A DataNode locks a file in each of its volumes. The kernel lists every lock with its process
 * and device, for any user to read, so this needs neither rights nor the others' settings, and
 * touches no disk.
 */
public final class OtherDataNodes {
  /** A command line with one of these words is a DataNode's. */
  public static final Set<String> WORDS =
      Collections.unmodifiableSet(
          new HashSet<>(
              Arrays.asList(
                  "-Dproc_datanode",
                  "org.apache.hadoop.hdfs.server.datanode.DataNode",
                  "org.apache.hadoop.hdfs.server.datanode.SecureDataNodeStarter")));

  private static final Pattern LOCK =
      Pattern.compile("\\d+: POSIX +\\w+ +WRITE (\\d+) (\\p{XDigit}+):(\\p{XDigit}+):.*");

  private OtherDataNodes() {}

  /** For each disk's name, the processes of the DataNodes on it, but for {@code ownPid}. */
  public static Map<String, Set<Long>> byDisk(Path proc, Path sysfs, long ownPid) {
    Map<String, Set<Long>> others = new TreeMap<>();
    for (String line : read(proc.resolve("locks")).split("\n", -1)) {
      Matcher lock = LOCK.matcher(line);
      long pid = lock.matches() ? Long.parseLong(lock.group(1)) : ownPid;
      if (pid != ownPid && isDataNode(proc.resolve(Long.toString(pid)))) {
        String device = Long.parseLong(lock.group(2), 16) + ":" + Long.parseLong(lock.group(3), 16);
        try {
          Disk disk = Disk.ofDevice(device, sysfs, proc.resolve("self/mountinfo"));
          others.computeIfAbsent(disk.name(), any -> new TreeSet<>()).add(pid);
        } catch (IOException onNoDisk) {
          // Such as tmpfs, which no scheduler has.
        }
      }
    }
    return others;
  }

  private static boolean isDataNode(Path process) {
    return Arrays.stream(read(process.resolve("cmdline")).split("\0")).anyMatch(WORDS::contains);
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), ISO_8859_1);
    } catch (IOException hiddenOrEnded) {
      return "";
    }
  }
}
