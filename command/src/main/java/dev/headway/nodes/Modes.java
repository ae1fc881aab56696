package dev.headway.nodes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.status.ModeWords;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The nodes' modes, as they answered a question or an order. */
public final class Modes {
  private static final int FORMAT = 1;

  /**
   * Either a mode and where it comes from, or a problem.
   *
   * @param storage what the node says of storing its last order; empty if it says nothing
   */
  private record Answer(Address node, String mode, String from, String storage, String problem) {
    static Answer failed(Address node, String problem) {
      return new Answer(node, "", "", "", problem);
    }

    boolean isStored() {
      return storage.equals(ModeWords.STORED);
    }

    boolean hasFailedToStore() {
      return !storage.isEmpty() && !isStored();
    }

    /** Why a restart would undo the order, if it would. */
    Optional<String> whyUnstored() {
      if (storage.isEmpty()) {
        return Optional.of("its release stores no mode").filter(any -> from.equals("command"));
      }
      return Optional.of(
              storage.equals(ModeWords.STORING)
                  ? "no disk has finished writing it"
                  : storage.substring(storage.indexOf(' ') + 1))
          .filter(any -> !isStored());
    }
  }

  private final List<Answer> answers;

  private Modes(List<Answer> answers) {
    this.answers = answers;
  }

  /**
   * Calls all nodes at once, also those that the NameNode takes for dead: they may be only cut off.
   *
   * @param order a mode or {@code reset}; none to change nothing
   */
  public static Modes call(DataNodes cluster, List<Address> nodes, String... order)
      throws IOException {
    // The mode is in force after the first call. Each question waits a little longer for a busy
    // disk.
    return new Modes(
        new AdminCalls(cluster, ModeWords.IDENTIFIER)
            .toAll(nodes, order, text -> text.endsWith(" " + ModeWords.STORING)).stream()
                .map(Modes::answerOf)
                .toList());
  }

  public long failures() {
    return answers.stream().filter(answer -> !answer.problem.isEmpty()).count();
  }

  public boolean anyAnswered() {
    return failures() < answers.size();
  }

  /** Whether a node has taken its last order, and has not been able to store it. */
  public boolean anyUnstored() {
    return answers.stream().anyMatch(Answer::hasFailedToStore);
  }

  /** For {@code --json}. */
  public ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", FORMAT);
    ArrayNode list = json.putArray("nodes");
    for (Answer answer : answers) {
      ObjectNode node = list.addObject().put("node", answer.node.toString());
      if (answer.problem.isEmpty()) {
        node.put("mode", answer.mode).put("mode_from", answer.from);
        answer.whyUnstored().ifPresent(why -> node.put("not_stored", why));
      } else {
        node.put("problem", answer.problem);
      }
    }
    return json;
  }

  /** A line for each node, and what the reader has to know besides. */
  public List<String> lines() {
    Columns table = new Columns(3, List.of("NODE", "MODE", "FROM"));
    for (Answer answer : answers) {
      table.add(
          answer.problem.isEmpty()
              ? List.of(answer.node.toString(), answer.mode, answer.from)
              : List.of(answer.node.toString(), "?", answer.problem));
    }
    List<String> lines = new ArrayList<>(table.lines());
    for (Answer answer : answers) {
      answer
          .whyUnstored()
          .ifPresent(why -> lines.add(answer.node + " forgets this if it restarts: " + why + "."));
    }
    if (answers.stream().anyMatch(answer -> answer.isStored() && answer.from.equals("command"))) {
      lines.add("This holds, also over restarts, until headway mode reset.");
    }
    if (failures() > 0) {
      lines.add(failures() + " of " + answers.size() + " failed.");
    }
    return lines;
  }

  private static Answer answerOf(AdminCalls.Reply reply) {
    String[] words = reply.text().split(" ", 3);
    return reply.fate() == AdminCalls.Fate.ANSWERED && words.length >= 2
        ? new Answer(reply.node(), words[0], words[1], words.length > 2 ? words[2] : "", "")
        : Answer.failed(reply.node(), reply.text());
  }
}
