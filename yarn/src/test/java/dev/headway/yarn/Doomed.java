package dev.headway.yarn;

import static org.awaitility.Awaitility.await;

import dev.headway.disk.Disk;
import dev.headway.yarn.cgroup.Cgroups;
import dev.headway.yarn.cgroup.Hierarchy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A JVM that caps containers' I/O or has them give way, and then waits to be killed. */
final class Doomed {
  private Doomed() {}

  /**
   * To give way it takes a local folder. To cap it takes the cgroup, that folder, the file of
   * limits, and then each container's process.
   */
  static List<String> command(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Doomed.class.getName()));
    command.addAll(List.of(arguments));
    return command;
  }

  public static void main(String[] args) throws IOException {
    Tally tally = new Tally();
    if (args.length == 1) {
      Supervisors supervisors = new Supervisors(() -> List.of(args[0]), tally);
      supervisors.giveWay();
      System.out.println(System.in.read());
      supervisors.close();
      return;
    }
    HardDisk disk = new HardDisk(Disk.of(Path.of(args[1])));
    disk.add(Path.of(args[1]));
    Cgroups cgroups =
        new Cgroups(Hierarchy.find(), args[0], List.of(disk.number), Path.of(args[2]));
    Governor governor = new Governor(cgroups, List.of(disk), tally);
    DataNodeView view =
        DataNodeView.NONE.then(Rig.status(disk.name, "on", "headway.shares", "* cap=1%"), 0);
    List<Running> containers =
        List.of(args).subList(3, args.length).stream()
            .map(
                pid ->
                    new Running(
                        "container_1_0001_01_" + pid,
                        "application_1_0001",
                        "alice",
                        () -> Optional.of(pid)))
            .toList();
    await()
        .atMost(ThrottlingTest.PATIENCE)
        .pollInSameThread()
        .until(
            () -> {
              governor.step(containers, Map.of(), view, System.nanoTime());
              return tally.get(Tally.Metric.LIMITED) + tally.get(Tally.Metric.REFUSED)
                  == containers.size();
            });
    System.out.println("refused " + tally.get(Tally.Metric.REFUSED));
    System.out.println(System.in.read());
  }
}
