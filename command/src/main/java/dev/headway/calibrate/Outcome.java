package dev.headway.calibrate;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.core.journal.WriteCycle;
import dev.headway.profile.DiskProfile.PriorityEffect;
import dev.headway.profile.PathChoice;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a calibration found. It has either a profile or a rejection.
 *
 * @param spanPercent the share of the filesystem that the seeks crossed
 * @param writeCycle null if the drive has none, or after a rejection
 */
public record Outcome(
    Path folder,
    String disk,
    long sequentialBytesPerSecond,
    long positioningNanos,
    long spanPercent,
    PathChoice choice,
    @Nullable PriorityTrial trial,
    @Nullable WriteCycle writeCycle,
    @Nullable Path profile,
    @Nullable String rejection) {

  /** For people. */
  public List<String> lines() {
    return List.of(
        folder + " is on " + disk,
        format("  Sequential speed   %.0f MB/s", sequentialBytesPerSecond / 1e6),
        format(
            "  Positioning time   %.1f ms, over %d%% of the filesystem",
            positioningNanos / 1e6, spanPercent),
        "  Priority commands  " + priority(),
        "  Write cycle        " + cycle(),
        rejection == null ? "Stored " + profile : "Nothing was stored: " + rejection + ".");
  }

  /** For programs. */
  public ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("format", 1)
        .put("folder", folder.toString())
        .put("disk", disk)
        .put("sequential_mb_s", Math.round(sequentialBytesPerSecond / 1e5) / 10.0)
        .put("positioning_ms", millis(positioningNanos))
        .put("span_percent", spanPercent)
        .put("profile", profile == null ? null : profile.toString())
        .put("rejected", rejection)
        .putObject("priority")
        .put("effect", (trial == null ? PriorityEffect.UNTESTED : trial.effect()).toString())
        .put("read_path", choice.path.toString())
        .put("reason", choice.reason)
        .put("ordinary_ms", trial == null ? null : millis(trial.ordinaryNanos()))
        .put("priority_ms", trial == null ? null : millis(trial.priorityNanos()));
    json.putNull("write_cycle");
    if (writeCycle != null) {
      json.putObject("write_cycle")
          .put("fast_ms", writeCycle.fastNanos / 1e6)
          .put("middle_ms", writeCycle.middleNanos / 1e6)
          .put("slow_ms", writeCycle.slowNanos / 1e6)
          .put("fast_bytes", writeCycle.fastBytes)
          .put("middle_bytes", writeCycle.middleBytes)
          .put("spread_permille", writeCycle.spreadPermille);
    }
    return json;
  }

  private String cycle() {
    if (writeCycle != null) {
      return writeCycle.toString();
    }
    return rejection == null ? "none, so the sync journal keeps no records here" : "not tested";
  }

  private String priority() {
    if (trial == null) {
      return "not tested" + (rejection == null ? " (" + choice.reason + ")" : "");
    }
    return format(
        "%s: %.0f ms by the path %s against %.0f ms, on a busy drive",
        trial.effect() == PriorityEffect.HELPS ? "help" : "do not help",
        trial.priorityNanos() / 1e6,
        choice.path,
        trial.ordinaryNanos() / 1e6);
  }

  private static Double millis(long nanos) {
    return Math.round(nanos / 1e4) / 100.0;
  }

  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
