package dev.headway.settings;

import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The bad values among a daemon's settings, and what stands in for each, so that one slip costs
 * only its own key.
 */
public final class BadValues {
  private final Map<String, String> reasons = new TreeMap<>();
  private final Map<String, String> standIns = new TreeMap<>();

  /** Checks these keys, also those of single volumes. A key that is no setting is passed over. */
  public static BadValues among(Iterable<String> keys, Setting.Source given) {
    BadValues bad = new BadValues();
    for (String key : keys) {
      for (Setting<?> setting : Settings.all()) {
        if (key.equals(setting.key())) {
          bad.check(setting, key, () -> setting.in(given));
        } else if (key.startsWith(setting.key() + "./")) {
          String folder = key.substring(setting.key().length() + 1);
          Setting.Source alone = asked -> asked.equals(key) ? given.get(key) : null;
          bad.check(setting, key, () -> setting.forVolume(alone, folder));
        }
      }
    }
    return bad;
  }

  /** Takes a setting's value for bad if a further test throws IllegalArgumentException. */
  public void check(Setting<?> setting, Runnable test) {
    check(setting, setting.key(), test);
  }

  /** Takes a setting's value for bad, as it has turned out not to work. */
  public void reject(Setting<?> setting, String reason) {
    add(setting, setting.key(), reason);
  }

  /** Why each key's value is bad. Each reason names the key, the value and what is allowed. */
  public Map<String, String> reasons() {
    return Collections.unmodifiableMap(reasons);
  }

  /** The text to read for each bad key. An empty one is as if the key were not set. */
  public Map<String, String> standIns() {
    return Collections.unmodifiableMap(standIns);
  }

  /** The given settings, with the stand-ins. */
  public Setting.Source over(Setting.Source given) {
    return key -> standIns.containsKey(key) ? standIns.get(key) : given.get(key);
  }

  /** What is wrong with a bad key, and what holds meanwhile. */
  public String describe(String key) {
    String standIn = standIns.getOrDefault(key, "");
    String meanwhile =
        standIn.isEmpty()
            ? "It counts as not set"
            : Values.strip(standIn).isEmpty() ? "It admits nobody" : "It counts as " + standIn;
    return reasons.get(key) + ". " + meanwhile + ".";
  }

  /** The same for all bad keys. */
  public List<String> describeAll() {
    List<String> lines = new ArrayList<>();
    reasons.keySet().forEach(key -> lines.add(describe(key)));
    return lines;
  }

  private void check(Setting<?> setting, String key, Runnable test) {
    try {
      test.run();
    } catch (IllegalArgumentException e) {
      add(setting, key, String.valueOf(e.getMessage()));
    } catch (IllegalStateException endlessVariables) {
      add(setting, key, key + ": its variables refer to each other without end");
    }
  }

  private void add(Setting<?> setting, String key, String reason) {
    reasons.putIfAbsent(key, reason.replaceAll("\\p{Cntrl}+", " "));
    standIns.put(key, standInFor(setting));
  }

  /** A slip must not turn on what someone tried to turn off, nor let in whom they left out. */
  private static String standInFor(Setting<?> setting) {
    if (setting.equals(Settings.MODE)) {
      return Mode.OFF.toString();
    }
    if (setting.equals(Settings.CONTAINERS_AGENT)
        || setting.equals(Settings.CONTAINERS_GIVE_WAY)
        || setting.equals(Settings.JOBS_LIMITS)
        || setting.equals(JournalSettings.POWER_SAFE)) {
      return "false";
    }
    return setting.has(Setting.Trait.ACL) ? " " : "";
  }
}
