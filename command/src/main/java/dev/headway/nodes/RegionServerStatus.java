package dev.headway.nodes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.client.Priority;
import dev.headway.status.CallFigure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What one RegionServer has said of itself.
 *
 * @param calls by the name of each metric
 */
record RegionServerStatus(
    Address server,
    List<String> features,
    List<String> markedTables,
    List<String> settings,
    List<String> problems,
    List<String> warnings,
    Map<String, Double> calls,
    long highBlockReads) {
  private static final long UNKNOWN = -1;
  private static final String NO_AGENT =
      "this RegionServer has no agent, or is still starting, so its reads are not protected: add"
          + " Headway's share/hbase-env.sh to its own, and restart it";
  private static final double MILLI = 1e3;
  private static final List<CallFigure> TIMES =
      List.of(
          CallFigure.QUEUE_P50,
          CallFigure.QUEUE_P99,
          CallFigure.CALL_P50,
          CallFigure.CALL_P95,
          CallFigure.CALL_P99);

  /** One that has not answered. That is only a warning, as it then serves nobody either. */
  static RegionServerStatus away(Address server, String why) {
    return silent(server, List.of(), List.of("this RegionServer does not answer: " + why));
  }

  private static RegionServerStatus silent(
      Address at, List<String> problems, List<String> warnings) {
    return new RegionServerStatus(
        at, List.of(), List.of(), List.of(), problems, warnings, Map.of(), UNKNOWN);
  }

  /** Reads a {@link dev.headway.status.RegionServerMXBean} as {@code /jmx} writes it. */
  static RegionServerStatus of(Address server, JsonNode bean) {
    if (bean.isMissingNode()) {
      return silent(server, List.of(NO_AGENT), List.of());
    }
    Map<String, Double> calls = new LinkedHashMap<>();
    bean.path("Calls")
        .forEach(row -> calls.put(row.path("key").asText(), row.path("value").asDouble()));
    return new RegionServerStatus(
        server,
        texts(bean, "Features"),
        texts(bean, "MarkedTables"),
        texts(bean, "Settings"),
        texts(bean, "Problems"),
        texts(bean, "Warnings"),
        calls,
        bean.path("HighBlockReads").asLong(UNKNOWN));
  }

  long highBlockReadsSince(RegionServerStatus earlier) {
    return earlier.highBlockReads == UNKNOWN
        ? 0
        : Math.max(0, highBlockReads - earlier.highBlockReads);
  }

  /** A row for each server and priority that has had calls. Times are in milliseconds. */
  static Columns table(List<RegionServerStatus> servers, int rows) {
    Columns table =
        new Columns(
            2,
            List.of(
                "REGIONSERVER", "PRIORITY", "CALLS", "QUEUE p50", "p99", "CALL p50", "p95", "p99"));
    for (Priority priority : Priority.values()) {
      servers.stream()
          .filter(each -> each.get(CallFigure.CALLS, priority) > 0)
          .sorted(Comparator.comparingDouble(each -> -each.get(CallFigure.CALL_P99, priority)))
          .limit(rows)
          .forEach(each -> table.add(each.row(priority)));
    }
    return table;
  }

  void writeTo(ObjectNode json) {
    json.put("server", server.toString());
    features.forEach(json.putArray("features")::add);
    markedTables.forEach(json.putArray("marked_tables")::add);
    settings.forEach(json.putArray("settings")::add);
    problems.forEach(json.putArray("problems")::add);
    warnings.forEach(json.putArray("warnings")::add);
    calls.forEach(json.putObject("calls")::put);
  }

  private List<String> row(Priority priority) {
    List<String> row = new ArrayList<>(List.of(server.toString(), priority.toString()));
    row.add(String.valueOf((long) get(CallFigure.CALLS, priority)));
    for (CallFigure time : TIMES) {
      Double seconds = calls.get(time.info(priority).name());
      row.add(seconds == null ? "-" : String.format(Locale.ROOT, "%.1f", seconds * MILLI));
    }
    return row;
  }

  private double get(CallFigure figure, Priority priority) {
    return calls.getOrDefault(figure.info(priority).name(), 0.0);
  }

  private static List<String> texts(JsonNode bean, String attribute) {
    List<String> texts = new ArrayList<>();
    bean.path(attribute).forEach(text -> texts.add(text.asText()));
    return texts;
  }
}
