package dev.headway.doctor;

import static dev.headway.doctor.Finding.Severity.ERROR;
import static dev.headway.doctor.Finding.Severity.WARNING;

import dev.headway.acl.DataNodeAcls;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.settings.Mode;
import dev.headway.settings.Settings;
import dev.headway.settings.UserList;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Whether each {@code headway.*} key exists and has a value that can be used. */
record KeyChecks(SiteSettings site, List<Path> volumes, Consumer<Finding> findings) {
  /** Comparing takes time by the square of the length. */
  private static final int MOST_COMPARED_CHARS = 300;

  void run() {
    for (String key : site.headwayKeys()) {
      int folderAt = key.indexOf("./");
      String name = folderAt < 0 ? key : key.substring(0, folderAt);
      Optional<Setting<?>> setting =
          Settings.all().stream().filter(known -> known.key().equals(name)).findFirst();
      if (setting.isEmpty()) {
        List<String> keys = Settings.all().stream().map(Setting::key).toList();
        ignored(
            "unknown-key",
            key,
            "is no setting",
            nearest(name, keys) + key.substring(name.length()));
      } else if (folderAt < 0 || checkFolder(setting.get(), key, key.substring(folderAt + 1))) {
        checkValue(setting.get(), key);
      }
    }
  }

  /** For the DataNode's file. A value that is bad in itself gives the same finding as above. */
  void checkAclsKnowUsers() {
    for (Setting<UserList> acl : DataNodeAcls.ALL) {
      try {
        DataNodeAcls.listIn(site, acl);
      } catch (IllegalArgumentException e) {
        badValue(acl.key(), e);
      }
    }
  }

  /** For the DataNode's file: values that are valid, but under which nothing takes turns. */
  void checkScheduling() {
    checkIs(Settings.MODE, Mode.ON);
    checkIs(Settings.TURNS, true);
  }

  private <T> void checkIs(Setting<T> setting, T scheduling) {
    String key = setting.key();
    try {
      if (!setting.in(site).equals(scheduling)) {
        findings.accept(
            WARNING.of(
                "not-scheduling",
                key + " is " + setting.textIn(site) + ", so bulk work is not held back.",
                "Set it to " + setting.defaultText() + " in " + site.fileOf(key) + "."));
      }
    } catch (IllegalArgumentException e) {
      badValue(key, e);
    }
  }

  private boolean checkFolder(Setting<?> setting, String key, String folder) {
    List<String> folders = volumes.stream().map(Path::toString).toList();
    if (!setting.has(Setting.Trait.PER_VOLUME)) {
      ignored("not-per-volume", key, "cannot be set for one volume", setting.key());
      return false;
    }
    if (!folders.isEmpty() && !folders.contains(folder)) {
      String better = setting.key() + "." + nearest(folder, folders);
      ignored("no-such-volume", key, "names no folder of dfs.datanode.data.dir", better);
      return false;
    }
    return true;
  }

  private void checkValue(Setting<?> setting, String key) {
    try {
      String value = site.get(key);
      if (value != null && !Values.strip(value).isEmpty()) {
        setting.parse(key, value);
      }
    } catch (IllegalArgumentException e) {
      badValue(key, e);
    }
  }

  private void badValue(String key, IllegalArgumentException why) {
    findings.accept(
        ERROR.of("bad-value", why.getMessage() + ".", "Change it in " + site.fileOf(key) + "."));
  }

  private void ignored(String id, String key, String why, String better) {
    findings.accept(
        WARNING.of(
            id,
            key + " " + why + ", and is ignored.",
            "In " + site.fileOf(key) + ", did you mean " + better + "?"));
  }

  private static String nearest(String wrong, Collection<String> valid) {
    String lower = wrong.toLowerCase(Locale.ROOT);
    String compared = lower.substring(0, Math.min(lower.length(), MOST_COMPARED_CHARS));
    return valid.stream()
        .min(
            Comparator.comparing(
                one -> LevenshteinDistance.getDefaultInstance().apply(compared, one)))
        .orElseThrow();
  }
}
