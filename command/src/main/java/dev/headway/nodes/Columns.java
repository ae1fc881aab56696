package dev.headway.nodes;

import java.util.ArrayList;
import java.util.List;

/** A table for the terminal, whose first columns are names and the rest numbers. */
final class Columns {
  private final int names;
  private final List<List<String>> rows = new ArrayList<>();

  Columns(int names, List<String> headings) {
    this.names = names;
    rows.add(headings);
  }

  void add(List<String> row) {
    rows.add(row);
  }

  /** The headings and the rows, or nothing if there is no row. */
  List<String> lines() {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    return rows.size() == 1 ? List.of() : rows.stream().map(row -> line(row, widths)).toList();
  }

  private String line(List<String> row, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < row.size(); i++) {
      String padding = " ".repeat(widths[i] - row.get(i).length());
      line.append(i < names ? row.get(i) + padding : padding + row.get(i)).append("  ");
    }
    return line.toString().stripTrailing();
  }
}
