package dev.headway.yarn;

import dev.headway.yarn.cgroup.Cgroups;
import dev.headway.yarn.cgroup.Hierarchy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A JVM that caps containers' I/O, and then waits to be killed. */
final class Doomed {
  private Doomed() {}

  /** Takes the cgroup, the device, the file of limits, and then each container's process. */
  public static void main(String[] args) throws IOException {
    Tally tally = new Tally();
    Cgroups cgroups = new Cgroups(Hierarchy.find(), args[0], List.of(args[1]), Path.of(args[2]));
    Governor governor =
        new Governor(
            cgroups, Map.of("disk", args[1]), Map.of("headway.shares", "* cap=1%")::get, tally);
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
    for (int step = 0; step < 3; step++) {
      governor.step(containers, Map.of(), DataNodeView.NONE, System.nanoTime());
    }
    System.out.println("refused " + tally.get(Tally.Metric.REFUSED));
    System.out.println(System.in.read());
  }
}
