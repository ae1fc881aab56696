package dev.headway.bench.report;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The results of one call of a scenario, so far. */
public final class Results {
  private static final int FORMAT = 1;

  /** What was measured. */
  public enum Device {
    /** The drive that the benchmark made. */
    MODELLED,
    /** The user's disk. */
    GIVEN,
    /** A modelled drive that the user started, and gave as a disk. */
    GIVEN_MODELLED,
    /** The disks of the user's cluster. */
    CLUSTER
  }

  private final String scenario;
  private final Layout layout;
  private final Device device;
  private final List<String> order;
  private final Map<String, Object> facts = new LinkedHashMap<>();
  private final Map<String, String> departures = new TreeMap<>();
  private final List<ArmResult> arms = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** Starts with no arms. They are shown in the given order, whenever they ran. */
  public Results(String scenario, Layout layout, Device device, List<String> order) {
    this.scenario = scenario;
    this.layout = layout;
    this.device = device;
    this.order = List.copyOf(order);
  }

  /** Reads a result.json back. It does not hold what the arms mean. */
  public static Results read(String json, Layout layout) throws IOException {
    JsonNode root = new ObjectMapper().readTree(json);
    if (root.path("format").asInt() != FORMAT) {
      throw new IOException("it is not a result.json of format " + FORMAT);
    }
    Device device =
        root.path("device").asText().equals("modelled") ? Device.MODELLED : Device.GIVEN;
    List<String> order = List.copyOf(map(root.path("arms")).keySet());
    Results results = new Results(root.path("scenario").asText(), layout, device, order);
    results.facts.putAll(map(root.path("setup")));
    map(root.path("not_default")).forEach((key, why) -> results.departures.put(key, "" + why));
    root.path("notes").forEach(note -> results.note(note.asText()));
    for (String name : order) {
      JsonNode arm = root.path("arms").path(name);
      List<String> notes = new ArrayList<>();
      arm.path("notes").forEach(note -> notes.add(note.asText()));
      results.add(new ArmResult(name, "", map(arm), notes));
    }
    return results;
  }

  private static Map<String, Object> map(JsonNode node) {
    return node.isObject()
        ? new ObjectMapper().convertValue(node, new TypeReference<Map<String, Object>>() {})
        : Map.of();
  }

  /** Records something about the set-up. */
  public void fact(String key, Object value) {
    facts.put(key, value);
  }

  /** Records settings that are not Hadoop's defaults, as KEY=VALUE, each with its reason. */
  public void departFromDefaults(Map<String, String> reasons) {
    departures.putAll(reasons);
  }

  /** Each setting that is not Hadoop's default, with its reason. */
  public List<String> departures() {
    return departures.entrySet().stream().map(one -> one.getKey() + ": " + one.getValue()).toList();
  }

  /** Records a remark on the whole run. */
  public void note(String note) {
    notes.add(note);
  }

  /** Adds a finished arm, in place of any of the same name. */
  public void add(ArmResult arm) {
    arms.removeIf(earlier -> earlier.name().equals(arm.name()));
    arms.add(arm);
    arms.sort(Comparator.comparing(result -> order.indexOf(result.name())));
  }

  /** Failed operations in all arms. */
  public long errors() {
    return arms.stream().mapToLong(arm -> (long) arm.figure("errors").orElse(0)).sum();
  }

  /** The words that go with every figure. */
  public String deviceLabel() {
    if (device == Device.CLUSTER) {
      return "the given cluster";
    }
    return modelled() ? "the modelled drive" : "the given disk";
  }

  String scenario() {
    return scenario;
  }

  boolean modelled() {
    return device == Device.MODELLED || device == Device.GIVEN_MODELLED;
  }

  /** What was recorded about the set-up. */
  public Map<String, Object> facts() {
    return facts;
  }

  /** How the figures are shown. */
  public Layout layout() {
    return layout;
  }

  List<Table> tables() {
    return layout.tables(arms).stream().filter(table -> !table.rows().isEmpty()).toList();
  }

  /** The finished arms. */
  public List<ArmResult> arms() {
    return List.copyOf(arms);
  }

  /** The remarks on the run, then those on each arm. */
  public List<String> allNotes() {
    List<String> all = new ArrayList<>(notes);
    arms.forEach(arm -> arm.notes().forEach(note -> all.add(arm.name() + ": " + note)));
    return all;
  }

  String json() throws IOException {
    Map<String, Object> byName = new LinkedHashMap<>();
    for (ArmResult arm : arms) {
      Map<String, Object> figures = new LinkedHashMap<>(arm.figures());
      figures.replaceAll((key, value) -> rounded(value));
      figures.put("notes", arm.notes());
      byName.put(arm.name(), figures);
    }
    Map<String, Object> root = new LinkedHashMap<>();
    root.put("format", FORMAT);
    root.put("scenario", scenario);
    root.put("device", device == Device.MODELLED ? "modelled" : "given");
    root.put("arms", byName);
    root.put("setup", facts);
    root.put("not_default", departures);
    root.put("notes", notes);
    return new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(root) + "\n";
  }

  private static Object rounded(Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new LinkedHashMap<>();
      map.forEach((key, inner) -> copy.put(key, rounded(inner)));
      return copy;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Results::rounded).toList();
    }
    return value instanceof Double number ? Math.round(number * 1000) / 1000.0 : value;
  }
}
