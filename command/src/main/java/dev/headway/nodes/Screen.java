package dev.headway.nodes;

import dev.headway.nodes.LoadTables.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** Fits a reading into a given number of lines and columns. What is wrong goes first. */
public final class Screen {
  /** What {@code top} can show. */
  public enum View {
    ALL,
    TENANTS,
    GROUPS,
    JOBS,
    HBASE,
    SERVERS,
    DISKS,
    OUTSIDE,
    PROBLEMS;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** One view's lines. {@code start} is the first row that they show. */
  public record Page(List<String> lines, int start) {}

  private static final int USUAL_WIDTH = 80;

  /** Of 24, which leaves one for the prompt. */
  private static final int USUAL_HEIGHT = 23;

  private static final int WIDE_FROM = 130;

  /** A blank line and the headings. */
  private static final int TABLE_LINES = 2;

  private static final String INDENT = "  ";

  private final ClusterStatus status;
  private final LoadTables tables;
  private final int width;

  public Screen(ClusterStatus status, Sort sort, int width) {
    this.status = status;
    this.width = width;
    this.tables = status.tables(width < WIDE_FROM ? Style.NARROW : Style.WIDE, sort);
  }

  /** What {@code status} says of a fleet. It fits 80 by 24, unless hosts' names are very long. */
  public static List<String> summary(ClusterStatus status) {
    Screen screen = new Screen(status, Sort.SHARE, USUAL_WIDTH);
    List<String> lines = new ArrayList<>(screen.wrapped(status.headline(), ""));
    lines.addAll(screen.overview(USUAL_HEIGHT - lines.size() - 1, true));
    lines.add("Rates are in MB/s, and times the p99 in ms. For the rest, add --all.");
    return lines;
  }

  public String headline() {
    return status.headline();
  }

  /** At most {@code height} lines, from a row as near to {@code start} as fills them. */
  public Page page(View view, int start, int height) {
    return switch (view) {
      case ALL -> new Page(overview(height, false), 0);
      case TENANTS -> scrolled(tables.tenants(), start, height, "No tenant has used a disk.");
      case GROUPS -> scrolled(tables.groups(), start, height, "No queue or user has one share.");
      case JOBS -> scrolled(tables.jobs(), start, height, "No job that is vouched for is at work.");
      case HBASE -> scrolled(tables.innerTenants(), start, height, "HBase has not used a disk.");
      case SERVERS ->
          scrolled(
              RegionServerStatus.table(status.servers(), Integer.MAX_VALUE),
              start,
              height,
              "No RegionServer has had calls. Name them with --regionserver.");
      case DISKS -> scrolled(tables.disks(), start, height, "No disk is scheduled.");
      case OUTSIDE -> scrolled(tables.outside(), start, height, "No other program is at work.");
      case PROBLEMS -> notes(start, height);
    };
  }

  private Page scrolled(Columns table, int start, int height, String ifEmpty) {
    int rows = Math.max(1, height - TABLE_LINES);
    int first = Math.max(0, Math.min(start, table.size() - rows));
    List<String> lines = table.size() == 0 ? List.of(ifEmpty) : table.window(first, rows, width);
    return new Page(Stream.concat(Stream.of(""), lines.stream()).toList(), first);
  }

  private Page notes(int start, int height) {
    List<String> lines = new ArrayList<>(listed("Problems", status.problems(), Integer.MAX_VALUE));
    lines.addAll(listed("Warnings", status.warnings(), Integer.MAX_VALUE));
    int first = Math.max(0, Math.min(start, lines.size() - height));
    return lines.isEmpty()
        ? new Page(List.of("", "All is well."), 0)
        : new Page(lines.subList(first, Math.min(lines.size(), first + height)), first);
  }

  /** Sentences may take half of the lines, or in a summary nearly all. Tables share the rest. */
  private List<String> overview(int height, boolean isSummary) {
    int forNotes = isSummary ? height - TABLE_LINES - 3 : height / 2;
    List<String> notes = new ArrayList<>(listed("Problems", status.problems(), forNotes));
    List<String> gain = new ArrayList<>();
    new Gain(status.running()).verdict().ifPresent(verdict -> gain.addAll(wrapped(verdict, "")));
    if (!gain.isEmpty() && notes.size() + gain.size() < forNotes) {
      notes.add("");
      notes.addAll(gain);
    }
    if (isSummary) {
      notes.addAll(listed("Warnings", status.warnings(), Math.min(5, forNotes - notes.size())));
      List<String> settings = new Details(status.running()).changedSettings();
      notes.addAll(listed("Settings", settings, Math.min(5, forNotes - notes.size())));
    }
    Columns disks = tables.disks();
    List<Columns> all =
        List.of(
            tables.priorities(),
            tables.tenants(),
            disks,
            tables.groups(),
            tables.jobs(),
            tables.outside());
    int[] rows = divide(all, height - notes.size());
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] > 0) {
        // An address in a summary is for copying.
        boolean whole = isSummary && all.get(i) == disks;
        lines.add("");
        lines.addAll(all.get(i).window(0, rows[i], whole ? Columns.ANY_WIDTH : width));
      }
    }
    lines.addAll(notes);
    return lines;
  }

  /** Each table gets up to three rows while there is room, and then all get one more in turn. */
  private static int[] divide(List<Columns> tables, int height) {
    int[] rows = new int[tables.size()];
    int left = height;
    for (int i = 0; i < rows.length; i++) {
      rows[i] = Math.max(0, Math.min(Math.min(3, tables.get(i).size()), left - TABLE_LINES));
      left -= rows[i] == 0 ? 0 : rows[i] + TABLE_LINES;
    }
    for (int before = -1; left > 0 && left != before; ) {
      before = left;
      for (int i = 0; i < rows.length && left > 0; i++) {
        if (rows[i] > 0 && rows[i] < tables.get(i).size()) {
          rows[i]++;
          left--;
        }
      }
    }
    return rows;
  }

  /** A blank line, the title and as many whole sentences as fit, or the start of the first. */
  private List<String> listed(String title, List<String> sentences, int height) {
    int room = height - TABLE_LINES;
    if (sentences.isEmpty() || room < 1) {
      return List.of();
    }
    List<String> lines = new ArrayList<>();
    int shown = 0;
    for (String sentence : sentences) {
      List<String> more = wrapped(sentence, INDENT);
      if (shown > 0 && lines.size() + more.size() > room) {
        break;
      }
      lines.addAll(more.subList(0, Math.min(room, more.size())));
      shown++;
    }
    String count = shown < sentences.size() ? " (" + shown + " of " + sentences.size() + ")" : "";
    lines.addAll(0, List.of("", title + count + ":"));
    return lines;
  }

  private List<String> wrapped(String sentence, String indent) {
    List<String> lines = new ArrayList<>();
    String oneLine = sentence.replaceAll("\\v", " ");
    for (String line :
        WordUtils.wrap(oneLine, width - 2 * indent.length(), "\n", true).split("\n")) {
      lines.add(indent + (lines.isEmpty() ? "" : indent) + line);
    }
    return lines;
  }
}
