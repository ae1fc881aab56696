package dev.headway.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.policy.ClusterPolicy;
import dev.headway.rules.Change;
import dev.headway.rules.Edits;
import dev.headway.rules.PolicyText;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headway set}. */
@Command(
    name = "set",
    description = {
      "Change live settings on every DataNode and RegionServer, or show what is set.",
      "A change needs the HDFS superuser. It is checked first, wins over the nodes' files, lasts over"
          + " restarts, and reaches nodes that are away."
    },
    exitCodeList = {
      "0:It is stored, and in force on every DataNode that has answered.",
      "1:The NameNode did not answer, or has refused.",
      "2:A key or a value is wrong, here or on a node. Nothing has changed.",
      "3:Java 17 is missing.",
      "4:It is stored, but the nodes that are named cannot follow it."
    },
    footer = {
      "%nExamples:",
      "  sudo -u hdfs headway set 'headway.shares=queue:root.etl weight=3' --dry-run",
      "  sudo -u hdfs headway set headway.profile=latency",
      "  sudo -u hdfs headway set --undo"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SetCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "KEY=VALUE", description = "A live setting, and all of its new value.")
  private List<String> assignments = new ArrayList<>();

  @Option(
      names = "--unset",
      paramLabel = "KEY",
      description = "Give a key back to the nodes' files.")
  private List<String> unset = new ArrayList<>();

  @Option(
      names = "--undo",
      description = "Take back the last change or throttle. Repeat it to go further back.")
  private boolean undo;

  @Option(names = "--history", description = "Show the last changes, and who made them.")
  private boolean history;

  @Mixin private PolicyOptions policy;
  @Mixin private JsonOption output;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    boolean sets = !assignments.isEmpty() || !unset.isEmpty();
    if ((sets && undo) || ((sets || undo) && history)) {
      throw new IllegalArgumentException("give keys, --undo or --history, but only one of them");
    }
    if (sets || undo) {
      Change change = policy.change(undo ? Edits.undo() : Edits.set(assignments, unset));
      output.print(out, change.json(), change.lines());
      return change.hasProblems() ? NodeOptions.SOME_NODES : 0;
    }
    if (history) {
      List<ClusterPolicy> versions = policy.withStore((store, cluster) -> store.history());
      ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", 1);
      ArrayNode list = json.putArray("versions");
      versions.forEach(each -> list.add(PolicyText.json(each, each.changedAt)));
      output.print(out, json, PolicyText.history(versions));
    } else {
      ClusterPolicy present = policy.withStore((store, cluster) -> store.latest());
      Instant now = Instant.now();
      output.print(out, PolicyText.json(present, now), PolicyText.lines(present, now));
    }
    return 0;
  }
}
