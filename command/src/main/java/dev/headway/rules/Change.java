package dev.headway.rules;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.nodes.Address;
import dev.headway.nodes.DataNodes;
import dev.headway.nodes.PolicyAnswers;
import dev.headway.policy.ClusterPolicy;
import dev.headway.policy.Pairs;
import dev.headway.policy.PolicyStore;
import dev.headway.policy.PolicyWords;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * One change of the policy: tried on the DataNodes, stored, and brought to them.
 *
 * @param trial what the nodes said that it would do
 * @param outcome what they said once it was stored; the trial, in a dry run
 */
public record Change(
    ClusterPolicy before,
    ClusterPolicy after,
    boolean dryRun,
    PolicyAnswers trial,
    PolicyAnswers outcome) {
  private static final int MOST_ATTEMPTS = 10;

  /**
   * Makes a change. If another administrator's comes first, it is made anew on top of that.
   *
   * @throws IllegalArgumentException if it is wrong, here or on any node. Nothing is stored then
   */
  public static Change make(
      Edits.Edit edit, PolicyStore store, DataNodes cluster, List<Address> nodes, boolean dryRun)
      throws IOException {
    String user = UserGroupInformation.getCurrentUser().getUserName();
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      ClusterPolicy before = store.latest();
      ClusterPolicy next = edit.after(before, store, user, Instant.now());
      // An undo that changes nothing, as of a throttle that has ended, must still move on.
      boolean isSame =
          PolicyText.differences(before, next).isEmpty() && next.basis == before.version;
      ClusterPolicy after = isSame ? before : next;
      PolicyAnswers trial = PolicyAnswers.trying(after, cluster, nodes);
      checkAccepted(trial);
      if (dryRun) {
        return new Change(before, after, true, trial, trial);
      }
      if (isSame || store.publish(after)) {
        return new Change(before, after, false, trial, trial.afterReading(after.version));
      }
    }
    throw new IOException(
        "others keep changing the policy, so this change was not made: try again");
  }

  /** Whether a node that is there cannot follow the policy. */
  public boolean hasProblems() {
    return !outcome.problems.isEmpty();
  }

  /** Whether any node has seen work that this throttle fits. */
  public boolean hasFitted(String pattern) {
    return outcome.answers.values().stream()
        .anyMatch(each -> each.containsKey(PolicyWords.FITS + pattern));
  }

  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    List<String> differences = PolicyText.differences(before, after);
    lines.add(
        differences.isEmpty()
            ? "The policy says so already."
            : dryRun ? "This would:" : "Version " + after.version + " of the policy:");
    differences.forEach(line -> lines.add("  " + line));
    NodeLines effects = new NodeLines();
    NodeLines notes = new NodeLines();
    trial.answers.forEach(
        (node, answer) -> effectsIn(answer).forEach(line -> effects.add(node, line)));
    trial.answers.keySet().forEach(node -> notesOn(node).forEach(line -> notes.add(node, line)));
    outcome.away.forEach(
        (node, why) -> notes.add(node, "away (" + why + "). It reads the policy when it is back."));
    outcome.problems.forEach(notes::add);
    lines.addAll(effects.lines());
    lines.addAll(notes.lines());
    int all = outcome.answers.size() + outcome.away.size() + outcome.problems.size();
    String count = outcome.answers.size() + " of " + all + " DataNodes";
    lines.add(
        dryRun ? "Checked on " + count + ". Nothing has changed." : "In force on " + count + ".");
    if (!dryRun && touchesRegionServers()) {
      lines.add("RegionServers read it at their next headway.policy.poll.");
    }
    if (!dryRun && !differences.isEmpty() && after.basis == before.version) {
      lines.add("To take it back: headway set --undo");
    }
    return lines;
  }

  public ObjectNode json() {
    ObjectNode json = PolicyText.json(after, after.changedAt).put("dry_run", dryRun);
    PolicyText.differences(before, after).forEach(json.putArray("changes")::add);
    ArrayNode nodes = json.putArray("nodes");
    for (Address address : outcome.answers.keySet()) {
      ObjectNode node = entry(nodes, address, dryRun ? "checked" : "in-force");
      effectsIn(trial.answers.getOrDefault(address, Map.of()))
          .forEach(node.putArray("changes")::add);
      notesOn(address).forEach(node.putArray("warnings")::add);
    }
    outcome.away.forEach((node, why) -> entry(nodes, node, "away").put("problem", why));
    outcome.problems.forEach((node, why) -> entry(nodes, node, "failed").put("problem", why));
    return json;
  }

  private static ObjectNode entry(ArrayNode nodes, Address node, String state) {
    return nodes.addObject().put("node", node.toString()).put("state", state);
  }

  private static List<String> effectsIn(Map<String, String> answer) {
    List<String> lines = new ArrayList<>();
    Pairs.under(PolicyWords.WAS, answer)
        .forEach(
            (key, was) ->
                lines.add(
                    "%s from %s (%s) to %s"
                        .formatted(
                            key,
                            PolicyText.shown(was),
                            answer.get(PolicyWords.FROM + key),
                            PolicyText.shown(
                                answer.getOrDefault(PolicyWords.WOULD_BE + key, "")))));
    return lines;
  }

  private List<String> notesOn(Address node) {
    List<String> notes = new ArrayList<>();
    Pairs.under(PolicyWords.NEVER, trial.answers.getOrDefault(node, Map.of()))
        .forEach((rule, why) -> notes.add("the rule " + Values.quote(rule) + " " + why));
    String ordered = outcome.answers.getOrDefault(node, Map.of()).get(PolicyWords.ORDERED_MODE);
    if (ordered != null) {
      notes.add("its mode stays " + ordered + " until headway mode reset");
    }
    return notes;
  }

  private boolean touchesRegionServers() {
    return Settings.with(Setting.Trait.REGIONSERVER).stream()
        .anyMatch(setting -> PolicyText.changedKeys(before, after).contains(setting.key()));
  }

  private static void checkAccepted(PolicyAnswers trial) {
    NodeLines refusals = new NodeLines();
    trial.answers.forEach(
        (node, answer) -> {
          String refusal = answer.get(PolicyWords.REFUSAL);
          if (refusal != null) {
            refusals.add(node, refusal);
          }
        });
    if (!refusals.lines().isEmpty()) {
      throw new IllegalArgumentException(
          "nothing has changed. " + String.join("; ", refusals.lines()));
    }
  }
}
