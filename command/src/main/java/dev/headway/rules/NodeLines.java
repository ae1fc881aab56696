package dev.headway.rules;

import dev.headway.nodes.Address;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Things that nodes have said, each once, with the nodes that have said it. */
final class NodeLines {
  private static final int MOST_NAMED = 3;

  private final Map<String, List<Address>> speakers = new LinkedHashMap<>();

  void add(Address node, String line) {
    speakers.computeIfAbsent(line, any -> new ArrayList<>()).add(node);
  }

  List<String> lines() {
    return speakers.entrySet().stream()
        .map(line -> named(line.getValue()) + ": " + line.getKey())
        .toList();
  }

  static String named(List<Address> nodes) {
    int more = nodes.size() - MOST_NAMED;
    return nodes.stream().limit(MOST_NAMED).map(Address::toString).collect(Collectors.joining(", "))
        + (more > 0 ? " and " + more + " more" : "");
  }
}
