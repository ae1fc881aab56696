package dev.headway.policy;

import dev.headway.acl.DataNodeAcls;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Setting.Trait;
import dev.headway.settings.BadValues;
import dev.headway.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What one server takes from a policy. A value that is bad there costs only its own key. */
public final class PolicyReading {
  public final ClusterPolicy policy;
  public final BadValues bad;
  private final Map<String, String> values = new HashMap<>();

  /** {@code files} is asked only whether there are block tokens. */
  public PolicyReading(ClusterPolicy policy, Trait server, Setting.Source files) {
    this.policy = policy;
    for (Setting<?> setting : Settings.with(server, Trait.LIVE)) {
      String value = policy.settings.get(setting.key());
      if (value != null) {
        values.put(setting.key(), value);
      }
    }
    bad = BadValues.among(values.keySet(), values::get);
    DataNodeAcls.ALL.stream()
        .filter(acl -> values.containsKey(acl.key()))
        .forEach(acl -> bad.check(acl, () -> DataNodeAcls.listIn(over(files), acl)));
    values.putAll(bad.standIns());
    bad.standIns().keySet().forEach(key -> values.remove(key, ""));
  }

  /** The settings in effect. */
  public Setting.Source over(Setting.Source files) {
    return key -> values.containsKey(key) ? values.get(key) : files.get(key);
  }

  /** Whether the policy decides a key, whatever the files say. */
  public boolean decides(String key) {
    return values.containsKey(key);
  }

  /** A sentence for each bad value, with its fix. */
  public List<String> problems() {
    return bad.describeAll().stream()
        .map(problem -> "in the policy, " + problem + " Mend it with headway set.")
        .collect(Collectors.toList());
  }
}
