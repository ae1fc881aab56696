package dev.headway.nodes;

import dev.headway.policy.ClusterPolicy;
import dev.headway.policy.Pairs;
import dev.headway.policy.PolicyWords;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the DataNodes say of a policy, in {@link PolicyWords}: before it is stored, or after. */
public final class PolicyAnswers {
  public final Map<Address, Map<String, String>> answers = new LinkedHashMap<>();

  /** Why each of these has not answered. It will read the store by itself. */
  public final Map<Address, String> away = new LinkedHashMap<>();

  /** Why each of these is there, and cannot follow the policy. */
  public final Map<Address, String> problems = new LinkedHashMap<>();

  private final AdminCalls calls;

  private PolicyAnswers(AdminCalls calls) {
    this.calls = calls;
  }

  /** Asks what a policy would change. The nodes that the NameNode takes for dead are left out. */
  public static PolicyAnswers trying(ClusterPolicy policy, DataNodes cluster, List<Address> nodes)
      throws IOException {
    PolicyAnswers trial = new PolicyAnswers(new AdminCalls(cluster, PolicyWords.IDENTIFIER));
    nodes.stream()
        .filter(node -> !node.live())
        .forEach(node -> trial.away.put(node, "the NameNode takes it for dead"));
    trial.ask(nodes.stream().filter(Address::live).toList(), PolicyWords.TRY, policy.text());
    return trial;
  }

  /** Has the nodes that have answered read the store, which has this version. */
  public PolicyAnswers afterReading(long version) throws IOException {
    PolicyAnswers after = new PolicyAnswers(calls);
    after.away.putAll(away);
    after.problems.putAll(problems);
    after.ask(new ArrayList<>(answers.keySet()), PolicyWords.READ);
    for (Address node : new ArrayList<>(after.answers.keySet())) {
      Map<String, String> answer = after.answers.get(node);
      long its = answer == null ? 0 : Long.parseLong(answer.getOrDefault(PolicyWords.VERSION, "0"));
      if (answer != null && its < version) {
        after.answers.remove(node);
        if (answer.containsKey(PolicyWords.READING)) {
          after.away.put(node, "it is still waiting for the NameNode");
        } else {
          after.problems.put(
              node, "it reads another store: give it this machine's headway.policy.folder");
        }
      }
    }
    return after;
  }

  private void ask(List<Address> nodes, String... words) throws IOException {
    for (AdminCalls.Reply reply :
        calls.toAll(
            nodes, words, text -> Pairs.read(text).containsKey(PolicyWords.READING), words)) {
      switch (reply.fate()) {
        case ANSWERED -> file(reply.node(), Pairs.read(reply.text()));
        case REJECTED ->
            problems.put(reply.node(), "its release cannot follow this policy: upgrade it");
        case REFUSED -> problems.put(reply.node(), reply.text());
        case SILENT -> away.put(reply.node(), reply.text());
      }
    }
  }

  private void file(Address node, Map<String, String> answer) {
    String problem = answer.get(PolicyWords.PROBLEM);
    if (problem == null) {
      answers.put(node, answer);
    } else {
      problems.put(node, problem);
    }
  }
}
