package dev.headway.nodes;

import dev.headway.client.internal.Setting;
import dev.headway.settings.Settings;
import dev.headway.status.Counter;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.PolicyStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts of {@code status} that {@code top} leaves out. What nodes agree on is said once. */
record Details(List<NodeStatus> running) {
  private static final int MOST_SLOW_READS = 5;
  private static final Map<String, Setting<?>> BY_KEY =
      Settings.all().stream().collect(Collectors.toMap(Setting::key, setting -> setting));

  List<List<String>> sections() {
    if (running.isEmpty()) {
      return List.of();
    }
    List<String> changed = changedSettings();
    return List.of(
        List.of(
            "Rates are of the interval and totals since the mode began. Percentiles are in ms, of the"
                + " last minute"
                + (running.size() > 1 ? ", on the worst disk." : ".")),
        titled("Objectives", ObjectiveLines.of(running.stream().map(NodeStatus::document))),
        titled("Volumes", grouped(this::volumes)),
        titled("Devices", grouped(this::devices)),
        titled("Learnt of the devices", new LearntLines(running).lines()),
        titled("Reads", reads()),
        titled("Fallbacks", fallbacks()),
        titled("Policy", grouped(Details::policy)),
        changed.isEmpty()
            ? List.of("All settings have their defaults.")
            : titled("Settings that differ from the defaults", changed),
        titled(
            "Changed but not live, so misspelt or waiting for a restart",
            grouped(document -> document.awaitingRestart.stream())),
        titled("The last slow high reads", slowReads()));
  }

  List<String> changedSettings() {
    return grouped(Details::settings);
  }

  static List<String> titled(String title, List<String> lines) {
    return lines.isEmpty()
        ? List.of()
        : Stream.concat(Stream.of(title + ":"), lines.stream().map(line -> "  " + line)).toList();
  }

  /** Each distinct line, with the nodes that it holds for unless that is all of them. */
  private List<String> grouped(Function<DataNodeStatus, Stream<String>> linesOf) {
    Map<String, List<Address>> holders = new TreeMap<>();
    for (NodeStatus node : running) {
      linesOf
          .apply(node.document())
          .distinct()
          .forEach(
              line -> holders.computeIfAbsent(line, any -> new ArrayList<>()).add(node.node()));
    }
    return holders.entrySet().stream().map(line -> line.getKey() + where(line.getValue())).toList();
  }

  private String where(List<Address> nodes) {
    return nodes.size() == running.size() ? "" : "  [" + Address.some(nodes) + "]";
  }

  /** Disks' names differ from node to node for no reason, so a cluster's lines leave them out. */
  private Stream<String> volumes(DataNodeStatus document) {
    return document.volumes.stream()
        .map(
            volume -> {
              String disk = running.size() == 1 ? " on " + volume.disk : "";
              String how =
                  volume.disk != null
                      ? disk + ": read path " + volume.readPath
                      : ": left to stock Hadoop";
              return volume.folder + how + (" (" + volume.reason + ")");
            });
  }

  private Stream<String> devices(DataNodeStatus document) {
    return document.volumes.stream()
        .filter(volume -> volume.disk != null)
        .map(
            volume ->
                "%s: write cache %s, kernel scheduler %s"
                    .formatted(
                        running.size() == 1 ? volume.disk : "under " + volume.folder,
                        Objects.toString(volume.writeCache, "unknown"),
                        Objects.toString(volume.kernelScheduler, "unknown")));
  }

  private List<String> reads() {
    return List.of(
        "by priority: %d high, %d normal, %d low; %d found their data in the page cache"
            .formatted(
                sum(Counter.HIGH_READS),
                sum(Counter.NORMAL_READS),
                sum(Counter.LOW_READS),
                sum(Counter.CACHED_READS)),
        "high reads by path: %d kernel, %d sgio, %d plain"
            .formatted(
                sum(Counter.KERNEL_READS), sum(Counter.SGIO_READS), sum(Counter.PLAIN_READS)));
  }

  private List<String> fallbacks() {
    Map<String, Long> counts = new LinkedHashMap<>();
    counts.put("served as normal: the user may not use high", sum(Counter.DENIED_HIGH));
    counts.put(
        "charged to its user or job: the user may not name a tenant", sum(Counter.DENIED_TENANTS));
    counts.put("served as normal: the tag was malformed", sum(Counter.MALFORMED_TAGS));
    for (NodeStatus node : running) {
      node.document().fallbacks.forEach((reason, count) -> counts.merge(reason, count, Long::sum));
    }
    List<String> lines =
        counts.entrySet().stream()
            .filter(count -> count.getValue() > 0)
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .map(count -> count.getValue() + " x " + count.getKey())
            .toList();
    return lines.isEmpty() ? List.of("none") : lines;
  }

  private static Stream<String> policy(DataNodeStatus document) {
    PolicyStatus policy = document.policy;
    return policy == null || policy.version == 0
        ? Stream.of()
        : Stream.concat(
            Stream.of(
                "version %d, by %s at %s"
                    .formatted(policy.version, Columns.name(policy.changedBy), policy.changedAt)),
            policy.throttles.stream()
                .map(each -> "throttle " + each.rule + " until " + each.until));
  }

  private static Stream<String> settings(DataNodeStatus document) {
    return document.settings.entrySet().stream()
        .filter(setting -> !isDefault(setting.getKey(), setting.getValue()))
        .map(
            setting -> {
              String from = document.settingsFrom.get(setting.getKey());
              return setting.getKey()
                  + (" = " + oneLine(setting.getValue()))
                  + (from == null ? "" : "  (" + from + ")");
            });
  }

  /** Whether it means the same as the default, however it is written. */
  private static boolean isDefault(String key, String text) {
    Setting<?> setting = BY_KEY.get(key);
    try {
      return setting != null
          && (text.equals(setting.defaultText())
              || setting.parse(key, text).equals(setting.parse(key, setting.defaultText())));
    } catch (IllegalArgumentException ofAnotherRelease) {
      return false;
    }
  }

  /** Rules may be on lines of their own, and a space at the start of an ACL has a meaning. */
  private static String oneLine(String value) {
    if (value.startsWith(" ") && value.indexOf('\n') < 0) {
      return '"' + value + '"';
    }
    String line = value.strip().replaceAll("\\h+", " ").replaceAll("[,;]? ?\\v[\\v ]*", ", ");
    return line.isEmpty() ? "(none)" : line;
  }

  /** Each begins with its time, and so sorts by it. */
  private List<String> slowReads() {
    List<String> lines =
        running.stream()
            .flatMap(
                node ->
                    node.document().slowReads.stream()
                        .map(line -> line + where(List.of(node.node()))))
            .sorted()
            .toList();
    return lines.subList(Math.max(0, lines.size() - MOST_SLOW_READS), lines.size());
  }

  private long sum(Counter counter) {
    return running.stream().mapToLong(node -> node.document().countInMode(counter)).sum();
  }
}
