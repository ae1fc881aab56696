package dev.headway.datanode.admin;

import dev.headway.acl.DataNodeAcls;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.settings.BadValues;
import dev.headway.settings.Settings;
import dev.headway.settings.UserList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/** One reading of a DataNode's files, in which each bad value has given way to its stand-in. */
public final class SiteReading {
  private static final String PREFIX = "headway.";

  public final BadValues bad;

  /** A copy with the stand-ins, from which no setting fails to be read. */
  public final Configuration conf;

  /** The keys that are set and are not live, with their values. */
  public final Map<String, String> fixed = new TreeMap<>();

  /** Throws a RuntimeException only if the files cannot be parsed. */
  public SiteReading(Configuration given) {
    List<String> keys = new ArrayList<>();
    given.forEach(entry -> keys.add(entry.getKey()));
    // Other daemons' keys often share the file, and are left out.
    keys.removeIf(key -> !key.startsWith(PREFIX) || key.startsWith(PREFIX + "hbase."));
    bad = BadValues.among(keys, given::get);
    Setting.Source sound = bad.over(given::get);
    for (Setting<UserList> acl : DataNodeAcls.ALL) {
      bad.check(acl, () -> DataNodeAcls.listIn(sound, acl));
    }
    // Either may be to blame, so the reserve gives way only if the default mark does not fit it.
    for (Setting<Integer> limit :
        Arrays.asList(Settings.PLACEMENT_HIGH_WATER, Settings.PLACEMENT_RESERVE)) {
      if (!limit.textIn(sound).equals(limit.defaultText())) {
        bad.check(limit, () -> checkRoomToLeave(limit, sound));
      }
    }
    conf = new Configuration(given);
    bad.standIns().forEach(conf::set);
    for (String key : keys) {
      String value = Values.strip(valueOf(key));
      if (!value.isEmpty() && !Tuning.isLive(key)) {
        fixed.put(key, value);
      }
    }
  }

  /** A sentence for each bad value, with its fix. */
  public List<String> problems() {
    List<String> problems = new ArrayList<>();
    for (String key : bad.reasons().keySet()) {
      String fix = Tuning.isLive(key) ? "run hdfs dfsadmin -reconfig" : "restart the DataNode";
      problems.add(bad.describe(key) + " Mend it in hdfs-site.xml, then " + fix + ".");
    }
    return problems;
  }

  /** Only a start can tell that the native folder does not work, so its verdict is handed on. */
  void inherit(SiteReading former) {
    String key = Settings.NATIVE_FOLDER.key();
    String reason = former.bad.reasons().get(key);
    if (reason != null && fixed.containsKey(key) && fixed.get(key).equals(former.fixed.get(key))) {
      bad.reject(Settings.NATIVE_FOLDER, reason);
    }
  }

  private String valueOf(String key) {
    try {
      return conf.get(key, "");
    } catch (IllegalStateException endlessVariablesInAnUnknownKey) {
      return conf.getRaw(key);
    }
  }

  private static void checkRoomToLeave(Setting<Integer> blamed, Setting.Source settings) {
    int highWater = Settings.PLACEMENT_HIGH_WATER.in(settings);
    int reserve = Settings.PLACEMENT_RESERVE.in(settings);
    if (Settings.PLACEMENT.in(settings) && highWater + reserve >= 100) {
      throw new IllegalArgumentException(
          (blamed.key() + ": with a high-water mark of " + highWater + "% and a reserve of ")
              + (reserve + "%, the SSD would fill and nothing would leave it: ")
              + "give less than 100% together");
    }
  }
}
