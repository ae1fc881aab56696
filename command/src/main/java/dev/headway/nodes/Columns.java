package dev.headway.nodes;

import dev.headway.client.internal.Values;
import dev.headway.status.Figures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A table for the terminal, whose first columns are names and the rest numbers. */
final class Columns {
  static final int ANY_WIDTH = Integer.MAX_VALUE;

  private static final String GAP = "  ";
  private static final String CUT = "..";
  private static final int LEAST_NAME = 6;

  private final int names;
  private final List<String> headings;
  private final List<List<String>> rows = new ArrayList<>();

  Columns(int names, List<String> headings) {
    this.names = names;
    this.headings = headings;
  }

  /** Quoted unless it is one plain word, so that no name can pass for further columns or rows. */
  static String name(String text) {
    return text.isEmpty() ? "-" : text.matches("[\\w.@/:-]{1,64}") ? text : Values.quote(text);
  }

  static String number(Figures figures, Figures.Key key, double factor, int decimals) {
    return figures.has(key) ? number(figures.get(key) * factor, decimals) : "-";
  }

  static String number(double value, int decimals) {
    return String.format(Locale.ROOT, "%." + decimals + "f", value);
  }

  /** The first lines, and a note of how many are left out. */
  static List<String> cut(List<String> lines, int most) {
    return lines.size() <= most ? lines : withMore(lines.subList(0, most), lines.size() - most);
  }

  void add(List<String> row) {
    rows.add(row);
  }

  int size() {
    return rows.size();
  }

  /** The headings and the rows, or nothing if there is no row. */
  List<String> lines() {
    return lines(headings, rows, ANY_WIDTH);
  }

  /** The same with at most so many rows, and a line that says how many are left out. */
  List<String> first(int most) {
    return rows.size() <= most
        ? lines()
        : withMore(lines(headings, rows.subList(0, most), ANY_WIDTH), rows.size() - most);
  }

  /** Some of the rows, with names cut to fit the width. The heading says if there are others. */
  List<String> window(int start, int most, int width) {
    int end = Math.min(rows.size(), start + most);
    List<String> titles = new ArrayList<>(headings);
    if (end - start < rows.size()) {
      titles.set(0, "%s %d-%d/%d".formatted(titles.get(0), start + 1, end, rows.size()));
    }
    return lines(titles, rows.subList(start, end), width);
  }

  private static List<String> withMore(List<String> lines, int more) {
    return Stream.concat(lines.stream(), Stream.of("... and " + more + " more: raise --rows"))
        .toList();
  }

  private List<String> lines(List<String> titles, List<List<String>> shown, int width) {
    List<List<String>> all = Stream.concat(Stream.of(titles), shown.stream()).toList();
    int[] widths = new int[titles.size()];
    for (List<String> row : all) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    narrow(widths, width);
    return shown.isEmpty() ? List.of() : all.stream().map(row -> line(row, widths)).toList();
  }

  /** Takes from the widest column of names until the table fits, or all are short. */
  private void narrow(int[] widths, int width) {
    long excess = Arrays.stream(widths).sum() + GAP.length() * (widths.length - 1L) - width;
    for (; excess > 0; excess--) {
      int widest = 0;
      for (int i = 1; i < names; i++) {
        widest = widths[i] > widths[widest] ? i : widest;
      }
      if (widths[widest] <= LEAST_NAME) {
        return;
      }
      widths[widest]--;
    }
  }

  private String line(List<String> row, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < row.size(); i++) {
      String cell = shortened(row.get(i), widths[i]);
      String padding = " ".repeat(widths[i] - cell.length());
      line.append(i < names ? cell + padding : padding + cell).append(GAP);
    }
    return line.toString().stripTrailing();
  }

  /** Cuts the middle, as jobs and hosts differ at their ends. */
  private static String shortened(String cell, int width) {
    if (cell.length() <= width) {
      return cell;
    }
    int head = (width - CUT.length()) / 2;
    return cell.substring(0, head)
        + CUT
        + cell.substring(cell.length() - (width - CUT.length() - head));
  }
}
