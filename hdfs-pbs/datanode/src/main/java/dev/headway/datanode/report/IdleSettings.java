package dev.headway.datanode.report;

import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.settings.Ranking;
import dev.headway.settings.ReadPath;
import dev.headway.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds the settings that are valid, and yet do nothing. Each sentence has the fix. */
final class IdleSettings {
  private static final int MOST_UNKNOWN_KEYS = 10;

  private IdleSettings() {}

  /** {@code fixed} has the keys that are set and are not live, and {@code live} all the others. */
  static List<String> ofNode(Map<String, String> fixed, Setting.Source live) {
    List<String> sentences = new ArrayList<>();
    fixed.keySet().stream()
        .filter(key -> Settings.all().stream().noneMatch(setting -> isRead(setting, key)))
        .limit(MOST_UNKNOWN_KEYS)
        .forEach(
            key ->
                sentences.add(
                    Values.quote(key)
                        + " is no setting, and has no effect: headway doctor there gives the"
                        + " nearest key"));
    if (!Settings.TURNS.in(fixed::get)) {
      String why = " has no effect while " + Settings.TURNS.key() + " is false: unset one of them";
      if (!Settings.SHARES.in(live).isEmpty()) {
        sentences.add(Settings.SHARES.key() + why);
      }
      if (Settings.JOBS_RANKING.in(live) != Ranking.OFF) {
        sentences.add(Settings.JOBS_RANKING.key() + why);
      }
    }
    return sentences;
  }

  /** For a scheduled volume whose high reads now take {@code path}. */
  static List<String> ofVolume(
      Setting.Source settings, String folder, ReadPath path, boolean driveHasLimits) {
    List<String> sentences = new ArrayList<>();
    String noEffect = " has no effect on " + folder + ", whose read path is " + path + ": ";
    ReadPath asked = Settings.READ_PATH.forVolume(settings, folder);
    if (asked != ReadPath.AUTO && asked != path) {
      sentences.add(
          (Settings.READ_PATH.key() + "=" + asked + noEffect)
              + "headway doctor there says what it lacks. Grant that, or unset the key");
    }
    if (!Settings.DEADLINE_LIMITS.forVolume(settings, folder).isEmpty()
        && (path != ReadPath.KERNEL || !driveHasLimits)) {
      sentences.add(
          (Settings.DEADLINE_LIMITS.key() + noEffect)
              + "it needs the path kernel and the drive's cdl_enable. Turn those on, or unset the"
              + " key");
    }
    // With auto, the device is only there for when the kernel's path does not work.
    boolean spare = asked == ReadPath.AUTO && path == ReadPath.KERNEL;
    if (Settings.RAW_DEVICE.forVolume(settings, folder).isPresent()
        && path != ReadPath.SGIO
        && asked != ReadPath.SGIO
        && !spare) {
      sentences.add(
          (Settings.RAW_DEVICE.key() + noEffect)
              + "it needs the path sgio. Ask headway doctor there, or unset the key");
    }
    return sentences;
  }

  private static boolean isRead(Setting<?> setting, String key) {
    return setting.has(Setting.Trait.PER_VOLUME)
        ? setting.isNamedBy(key)
        : setting.key().equals(key);
  }
}
