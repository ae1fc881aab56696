package dev.headway.rules;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.policy.ClusterPolicy;
import dev.headway.policy.Throttle;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Policies and their differences as lines, which hold users' text, and as JSON. */
public final class PolicyText {
  private static final int FORMAT = 1;

  private PolicyText() {}

  public static ObjectNode json(ClusterPolicy policy, Instant now) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", FORMAT);
    json.put("version", policy.version);
    if (policy.version > 0) {
      json.put("changed_by", policy.changedBy).put("changed_at", policy.changedAt.toString());
    }
    policy.settings.forEach(json.putObject("settings")::put);
    var throttles = json.putArray("throttles");
    for (Throttle each : policy.throttlesAt(now)) {
      throttles.addObject().put("rule", each.rule.toString()).put("until", each.until.toString());
    }
    return json;
  }

  /** What is in force. */
  public static List<String> lines(ClusterPolicy policy, Instant now) {
    List<String> lines = new ArrayList<>();
    if (policy.version > 0) {
      lines.add(title(policy));
    }
    policy.settings.forEach((key, value) -> lines.add("  " + key + " = " + shown(value)));
    policy.throttlesAt(now).forEach(each -> lines.add("  throttle " + each));
    if (policy.settings.isEmpty()) {
      lines.add("Nothing is set, so each node goes by its own files.");
    }
    return lines;
  }

  /** What each version changed. They are given and shown with the newest first. */
  public static List<String> history(List<ClusterPolicy> versions) {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < versions.size(); i++) {
      ClusterPolicy policy = versions.get(i);
      lines.add(title(policy));
      ClusterPolicy before = i + 1 < versions.size() ? versions.get(i + 1) : ClusterPolicy.NONE;
      differences(before, policy).forEach(line -> lines.add("  " + line));
    }
    return versions.isEmpty() ? List.of("Nothing has been set yet.") : lines;
  }

  /** None if the later version says the same. A throttle that has run out is no difference. */
  static List<String> differences(ClusterPolicy before, ClusterPolicy after) {
    List<String> lines = new ArrayList<>();
    for (String key : changedKeys(before, after)) {
      String value = after.settings.get(key);
      lines.add(value == null ? "unset " + key : "set " + key + " = " + shown(value));
    }
    List<Throttle> former = before.throttlesAt(after.changedAt);
    List<Throttle> present = after.throttlesAt(after.changedAt);
    former.stream()
        .filter(
            old ->
                present.stream().noneMatch(each -> each.rule.pattern().equals(old.rule.pattern())))
        .forEach(old -> lines.add("lift the throttle " + old.rule));
    present.stream()
        .filter(each -> former.stream().noneMatch(old -> old.toString().equals(each.toString())))
        .forEach(each -> lines.add("throttle " + each));
    return lines;
  }

  static Set<String> changedKeys(ClusterPolicy before, ClusterPolicy after) {
    Set<String> keys = new TreeSet<>(before.settings.keySet());
    keys.addAll(after.settings.keySet());
    keys.removeIf(key -> Objects.equals(before.settings.get(key), after.settings.get(key)));
    return keys;
  }

  /** In quotes, as a value may be blank, and a space at the start of an ACL has a meaning. */
  static String shown(String value) {
    return '"' + value.replaceAll("[,;]?\\h*\\v\\s*", ", ").replaceAll("\\h+", " ") + '"';
  }

  private static String title(ClusterPolicy policy) {
    return "Version %d, by %s at %s:".formatted(policy.version, policy.changedBy, policy.changedAt);
  }
}
