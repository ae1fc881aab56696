package dev.headway.nodes;

import dev.headway.status.Counter;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.DataNodeStatus.Program;
import dev.headway.status.Figure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * What one DataNode has said of itself.
 *
 * @param problem why it is not running; empty if it is
 * @param document empty unless it is running
 */
record NodeStatus(Address node, State state, String problem, DataNodeStatus document) {
  enum State {
    RUNNING,
    /** It has the agent, which could not start. */
    FAILED,
    NO_AGENT,
    /** Its agent is of a release whose status this command cannot read. */
    OTHER_RELEASE,
    UNREACHABLE,
    DEAD;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  static NodeStatus without(Address node, State state, String problem) {
    return new NodeStatus(node, state, problem, new DataNodeStatus());
  }

  static NodeStatus unreachable(Address node, String why) {
    return without(node, State.UNREACHABLE, "it does not answer (" + why + "): check that it runs");
  }

  /** A row for each node. Its counts are since its mode began. */
  static Columns table(List<NodeStatus> nodes) {
    Columns table =
        new Columns(
            3,
            List.of("NODE", "MODE", "RELEASE", "DISKS", "HIGH READS", "SLOW", "DENIED", "FAULTS"));
    for (NodeStatus node : nodes) {
      DataNodeStatus own = node.document;
      List<String> row = new ArrayList<>(List.of(node.node.toString(), node.modeOrState()));
      if (node.state == State.RUNNING) {
        long denied =
            own.countInMode(Counter.DENIED_HIGH) + own.countInMode(Counter.DENIED_TENANTS);
        row.add(Columns.name(Objects.requireNonNullElse(own.release, "")));
        row.add(String.valueOf(own.disks.size()));
        row.add(String.valueOf(own.countInMode(Counter.HIGH_READS)));
        row.add(String.valueOf(own.countInMode(Counter.SLOW_HIGH_READS)));
        row.add(String.valueOf(denied));
        row.add(String.valueOf(own.count(Counter.FAULTS)));
      }
      table.add(row);
    }
    return table;
  }

  String modeOrState() {
    boolean ordered = document.modeFrom.equals("command");
    return state == State.RUNNING
        ? Columns.name(document.mode) + (ordered ? " (by command)" : "")
        : state.toString();
  }

  static NodeStatus of(Address node, String json) throws IOException {
    DataNodeStatus document = DataNodeStatus.parse(json).orElse(null);
    if (document == null) {
      return without(
          node,
          State.OTHER_RELEASE,
          "its status is not of format " + DataNodeStatus.FORMAT + ": use its release's command");
    }
    return document.failure != null
        ? without(node, State.FAILED, "it runs as stock until it is restarted: " + document.failure)
        : new NodeStatus(node, State.RUNNING, "", document);
  }

  boolean hasAnswered() {
    return state != State.UNREACHABLE && state != State.DEAD;
  }

  /**
   * What may be as it should, as on a node with SSDs alone, or may soon pass, and so changes no
   * exit code.
   */
  List<String> warnings() {
    List<String> warnings = new ArrayList<>(concerns(false));
    if (document.policy != null && document.policy.away != null) {
      warnings.add(
          "it runs on with the policy that it has, as the store is away: " + document.policy.away);
    }
    // A DataNode has no volumes until it has reached a NameNode.
    if (!document.volumes.isEmpty() && document.volumes.stream().allMatch(v -> v.disk == null)) {
      warnings.add(
          "no volume is scheduled, so no read is protected: if one is on a hard disk, run headway"
              + " doctor there");
    }
    for (DataNodeStatus.Disk disk : document.disks) {
      if (disk.get(Figure.OVERRUN) != 0 && disk.get(Figure.OUTSIDE_DELAYS) == 0) {
        warnings.add(
            "other programs overrun "
                + disk.name
                + ", so nothing is held back and no read is protected: move or limit their I/O");
      }
    }
    return warnings;
  }

  /** What needs an administrator. A mode other than on was chosen, and so is none of it. */
  List<String> problems() {
    List<String> problems = new ArrayList<>();
    if (state != State.RUNNING) {
      problems.add(problem);
    }
    if (document.modeProblem != null) {
      problems.add(document.modeProblem);
    }
    problems.addAll(document.badSettings);
    problems.addAll(concerns(true));
    if (document.policy != null) {
      problems.addAll(document.policy.problems);
    }
    for (DataNodeStatus.SetAside setAside : document.setAside) {
      problems.add(
          "replicas that may lack synced bytes are set aside in %s (%d): run headway doctor there"
              .formatted(setAside.folder, setAside.replicas));
    }
    if (document.refusedChange != null) {
      problems.add("it refused the last change: " + document.refusedChange);
    }
    problems.addAll(document.placementOff);
    for (DataNodeStatus.Disk disk : document.disks) {
      if (disk.get(Figure.ABANDONED) != 0) {
        problems.add(
            "a fault has stopped the scheduling of "
                + disk.name
                + ": see its log, and start it again with headway mode reset");
      }
      if (disk.get(Figure.SLOW) != 0) {
        problems.add(slow(disk));
      }
      if (disk.get(Figure.OUTSIDE_DELAYS) != 0) {
        problems.add(outsideDelays(disk));
      }
      problems.addAll(ObjectiveLines.problems(disk));
    }
    for (DataNodeStatus.OtherDataNode other : document.otherDatanodes) {
      problems.add(
          "the DataNode with pid %s also uses %s, and goes round this one's scheduler: give each disk to one"
              .formatted(other.pid, other.disk));
    }
    return problems;
  }

  private List<String> concerns(boolean problems) {
    return document.concerns.stream()
        .filter(concern -> concern.problem == problems)
        .map(concern -> concern.text)
        .toList();
  }

  private static String slow(DataNodeStatus.Disk disk) {
    return "%s %s, so new blocks and high reads go elsewhere if they can: check it with smartctl -a and dmesg"
        .formatted(
            disk.name,
            disk.get(Figure.FROZEN) != 0
                ? "has frozen"
                : "takes " + Math.round(disk.get(Figure.SLOWNESS)) + " times as long as it should");
  }

  private static String outsideDelays(DataNodeStatus.Disk disk) {
    List<Program> programs = disk.outside.stream().filter(one -> !one.givesWay).toList();
    return "I/O from outside delays high reads on %s%s with headway run --tenant NAME -- COMMAND, or move its files to another disk"
        .formatted(
            disk.name,
            programs.isEmpty()
                ? ": find the program there with pidstat -d as root, and start it"
                : ", by " + Program.listed(programs) + ": start such a program");
  }
}
