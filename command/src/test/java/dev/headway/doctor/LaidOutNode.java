package dev.headway.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.conf.ConfFolder;
import dev.headway.conf.SiteXml;
import dev.headway.core.device.Behaviour;
import dev.headway.core.device.ScatteredRead;
import dev.headway.disk.Disk;
import dev.headway.doctor.JavaProcess.Capability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Real settings and folders, with sysfs and /proc laid out as files, for drives and daemons that
 * the test machine lacks. At first it has one volume, on a SATA hard disk without NCQ priority.
 */
final class LaidOutNode implements Host.Drives {
  static final String DATANODE = "org.apache.hadoop.hdfs.server.datanode.DataNode";
  static final String AGENT = "-javaagent:/opt/headway/headway-agent.jar";

  private static final Map<Capability, Long> MASKS =
      Map.of(Capability.CAP_SYS_NICE, 0x800000L, Capability.CAP_SYS_RAWIO, 0x20000L);

  final Path root;
  final Path conf;
  final Path volume;
  final Path proc;
  final Map<String, String> definitions = new HashMap<>();
  Clues.Origin origin = Clues.Origin.OPTION;
  boolean driveHasPriority;
  boolean nodeIsReadable = true;
  boolean niceAllowsRealtime;
  int identified;

  /** How long a scattered read takes, or 0 if the volumes have no block to read. */
  long scatteredReadNanos;

  LaidOutNode(Path folder) throws IOException {
    root = folder.toRealPath();
    conf = root.resolve("conf");
    proc = root.resolve("proc");
    volume = Files.createDirectories(root.resolve("data/1"));
    write(proc.resolve("self/mountinfo"), "1 0 0:1 / / rw - nfs server:/export rw\n");
    disk("sda", "queue/rotational=1", "device/vendor=ATA     ", "device/model=Spinner 8T");
    write(proc.resolve("sys/kernel/osrelease"), "6.1.0-18-amd64\n");
    settings();
  }

  /** Runs another release of Linux, with a filesystem such as {@code ext4 /dev/sda rw}. */
  void kernel(String release, String filesystem) throws IOException {
    write(proc.resolve("sys/kernel/osrelease"), release + "\n");
    write(proc.resolve("self/mountinfo"), "1 0 8:0 / / rw - " + filesystem + "\n");
  }

  /** Puts the folders on a disk of this name. Each attribute is {@code FILE=TEXT}. */
  void disk(String name, String... attributes) throws IOException {
    Path disk = Files.createDirectories(root.resolve("sys/block").resolve(name));
    for (String attribute : attributes) {
      String[] pair = attribute.split("=");
      write(disk.resolve(pair[0]), pair[1] + "\n");
    }
    removeDisk();
    Files.createSymbolicLink(diskLink(), disk);
  }

  void removeDisk() throws IOException {
    Files.deleteIfExists(diskLink());
  }

  /** Writes hdfs-site.xml. A later entry wins, so these may name other volumes. */
  void settings(String... entries) throws IOException {
    Stream<String> all =
        Stream.concat(Stream.of("dfs.datanode.data.dir=" + volume), Stream.of(entries));
    SiteXml.write(conf.resolve("hdfs-site.xml"), all.toArray(String[]::new));
  }

  /** A DataNode with pid 100, in a unit of systemd, in which the agent works. */
  Path dataNode(Capability... capabilities) throws IOException {
    Path process = process(100, "java", AGENT, DATANODE);
    status(process, 60, Stream.of(capabilities).mapToLong(MASKS::get).sum());
    write(process.resolve("maps"), "7f00-7f01 r-xp 0 8:1 9 /tmp/headway-1/libheadway.so (deleted)");
    write(process.resolve("cgroup"), "0::/system.slice/datanode.service\n");
    return process;
  }

  /** A JVM that has this node's settings on its class path. */
  Path process(int pid, String... arguments) throws IOException {
    Path process = proc.resolve("" + pid);
    write(process.resolve("cmdline"), String.join("\0", arguments) + "\0");
    write(process.resolve("environ"), "CLASSPATH=" + conf + ":/lib/*\0");
    status(process, 60, 0);
    return process;
  }

  Host host() {
    return new Host(proc, root.resolve("sys"), Path.of("/opt/headway"), this);
  }

  @Override
  public Optional<Behaviour.Verdict> judge(Path folder, Disk disk) {
    Behaviour behaviour = new Behaviour(disk.isRotational(), 0);
    var alone = new ScatteredRead.Meanwhile(scatteredReadNanos, 0, 0, true);
    for (int i = 0; scatteredReadNanos > 0 && behaviour.isDue(0); i++) {
      behaviour.add(new ScatteredRead("blk_" + i, 128 << 20, scatteredReadNanos, alone), 0);
    }
    return behaviour.verdict();
  }

  Clues clues() {
    return new Clues(ConfFolder.ofHadoop(conf), origin, definitions);
  }

  Diagnosis examine(Long pid) throws IOException {
    boolean hbase = Files.exists(conf.resolve("hbase-site.xml"));
    return Doctor.examine(host(), clues(), hbase ? ConfFolder.ofHbase(conf) : null, pid);
  }

  JsonNode firstVolume() throws IOException {
    return examine(null).json().at("/volumes/0");
  }

  /** Each as "severity id: message fix". */
  List<String> findings() throws IOException {
    List<String> findings = new ArrayList<>();
    for (JsonNode one : examine(null).json().get("findings")) {
      StringBuilder text = new StringBuilder(one.get("severity").asText());
      text.append(' ').append(one.get("id").asText()).append(": ");
      text.append(one.get("message").asText());
      one.get("fix").forEach(line -> text.append(' ').append(line.asText().strip()));
      findings.add(text.toString());
    }
    return findings;
  }

  /** The one finding that there has to be. */
  String finding() throws IOException {
    List<String> findings = findings();
    if (findings.size() != 1) {
      throw new AssertionError("expected one finding, not " + findings);
    }
    return findings.get(0);
  }

  @Override
  public void identify(Path folder, Path rawDevice, boolean force) throws IOException {
    identified++;
    if (!driveHasPriority && !force) {
      throw new IOException("the drive does not support NCQ priority");
    }
  }

  @Override
  public boolean mayRead(JavaProcess process, Path node) {
    return nodeIsReadable;
  }

  @Override
  public boolean niceAllowsRealtime() {
    return niceAllowsRealtime;
  }

  static void status(Path process, int threads, long capabilities) throws IOException {
    write(
        process.resolve("status"),
        "Uid:\t990\t990\t990\t990\nGid:\t990\t990\t990\t990\nThreads:\t%d\nCapEff:\t%016x\n"
            .formatted(threads, capabilities));
  }

  static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private Path diskLink() throws IOException {
    long device = (Long) Files.getAttribute(root, "unix:dev");
    String number = (device >> 8 & 0xfff) + ":" + (device & 0xff | device >> 12 & 0xfff00);
    return Files.createDirectories(root.resolve("sys/dev/block")).resolve(number);
  }
}
