package dev.headway.datanode.admin;

import dev.headway.client.internal.Setting;
import dev.headway.settings.JournalSettings;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The settings that are read once: the node's at start-up, and a volume's when it is added. */
public final class FixedSettings {
  private final Map<String, String> inEffect;
  private Map<String, String> inFiles;

  FixedSettings(Map<String, String> inFiles) {
    this.inFiles = inFiles;
    this.inEffect = new TreeMap<>(inFiles);
  }

  /** Called when the files have been read anew. */
  public synchronized void reread(Map<String, String> values) {
    inFiles = values;
  }

  /** Takes the keys of a volume that comes or goes from the files, and returns all in effect. */
  public synchronized Setting.Source renew(String folder) {
    for (String key : awaitingRestart()) {
      // The journal makes its logs only at start-up.
      if (key.endsWith("." + folder) && !key.startsWith(JournalSettings.POWER_SAFE.key())) {
        inEffect.compute(key, (same, former) -> inFiles.get(key));
      }
    }
    return inEffect()::get;
  }

  public synchronized Map<String, String> inEffect() {
    return new TreeMap<>(inEffect);
  }

  /** The keys that the files now give otherwise. */
  public synchronized Set<String> awaitingRestart() {
    return differences(inEffect, inFiles);
  }

  static Set<String> differences(Map<String, String> one, Map<String, String> other) {
    Set<String> keys = new TreeSet<>(one.keySet());
    keys.addAll(other.keySet());
    keys.removeIf(key -> Objects.equals(one.get(key), other.get(key)));
    return keys;
  }
}
