package dev.headway.nodes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.datanode.report.StatusMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What one DataNode has said of itself.
 *
 * @param problem why it is not running; empty if it is
 * @param document empty unless it is running
 */
record NodeStatus(Address node, State state, String problem, ObjectNode document) {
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
    return new NodeStatus(node, state, problem, JsonNodeFactory.instance.objectNode());
  }

  static NodeStatus of(Address node, JsonNode document) {
    if (!(document instanceof ObjectNode object)
        || document.path("format").asInt() != StatusMXBean.FORMAT) {
      return without(
          node,
          State.OTHER_RELEASE,
          "its status is not of format " + StatusMXBean.FORMAT + ": use its release's command");
    }
    return document.has("failure")
        ? without(
            node,
            State.FAILED,
            "it runs as stock until it is restarted: " + document.path("failure").asText())
        : new NodeStatus(node, State.RUNNING, "", object);
  }

  boolean hasAnswered() {
    return state != State.UNREACHABLE && state != State.DEAD;
  }

  /** What needs an administrator. A mode other than on was chosen, and so is none of it. */
  List<String> problems() {
    List<String> problems = new ArrayList<>();
    if (state != State.RUNNING) {
      problems.add(problem);
    }
    if (document.hasNonNull("mode_problem")) {
      problems.add(document.path("mode_problem").asText());
    }
    document.path("bad_settings").forEach(bad -> problems.add(bad.asText()));
    for (JsonNode setAside : document.path("set_aside")) {
      problems.add(
          "replicas that may lack synced bytes are set aside in %s (%d): run headway doctor there"
              .formatted(setAside.path("folder").asText(), setAside.path("replicas").asInt()));
    }
    if (document.hasNonNull("refused_change")) {
      problems.add("it refused the last change: " + document.path("refused_change").asText());
    }
    document.path("placement_off").forEach(reason -> problems.add(reason.asText()));
    for (JsonNode disk : document.path("disks")) {
      if (disk.path("abandoned").asInt() != 0) {
        problems.add(
            "a fault has stopped the scheduling of "
                + disk.path("name").asText()
                + ": see its log, and start it again with headway mode reset");
      }
    }
    for (JsonNode other : document.path("other_datanodes")) {
      problems.add(
          "the DataNode with pid %s also uses %s, and goes round this one's scheduler: give each disk to one"
              .formatted(other.path("pid").asLong(), other.path("disk").asText()));
    }
    return problems;
  }
}
