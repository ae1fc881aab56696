package dev.headway.cli;

import dev.headway.nodes.ClusterStatus;
import dev.headway.nodes.Screen;
import dev.headway.nodes.Screen.View;
import dev.headway.nodes.Sort;
import java.io.IOException;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import org.jline.utils.Display;
import org.jline.utils.InfoCmp.Capability;
import org.jline.utils.NonBlockingReader;

/** {@code top} on a terminal. Nodes are asked on another thread, so no key waits for them. */
final class LiveTop implements AutoCloseable {
  private static final int KEY_MILLIS = 100;
  private static final int ESCAPE = 27;
  private static final int CONTROL_C = 3;
  private static final Size USUAL = new Size(80, 24);

  /** The headline, the views and the keys. */
  private static final int FRAME_LINES = 3;

  private final org.jline.terminal.Terminal terminal;
  private final Attributes former;
  private final Display display;
  private final Thread onExit = new Thread(this::restore);
  private volatile boolean stale;
  private View view = View.ALL;
  private Sort sort;
  private int start;
  private Size drawnSize = new Size();

  private LiveTop(org.jline.terminal.Terminal terminal, Sort sort) {
    this.terminal = terminal;
    this.sort = sort;
    this.display = new Display(terminal, true);
    former = terminal.enterRawMode();
    // Ctrl-C becomes a key, and Ctrl-Z cannot leave the shell on this screen.
    Attributes raw = terminal.getAttributes();
    raw.setLocalFlag(Attributes.LocalFlag.ISIG, false);
    terminal.setAttributes(raw);
    terminal.handle(Signal.WINCH, signal -> stale = true);
    Runtime.getRuntime().addShutdownHook(onExit);
    terminal.puts(Capability.enter_ca_mode);
    terminal.puts(Capability.cursor_invisible);
  }

  /** Empty unless both input and output are a terminal that can be drawn on. */
  static Optional<LiveTop> open(Sort sort) throws IOException {
    if (System.console() == null || System.getenv().getOrDefault("TERM", "dumb").matches("dumb|")) {
      return Optional.empty();
    }
    org.jline.terminal.Terminal terminal;
    try {
      terminal =
          TerminalBuilder.builder()
              .system(true)
              .systemOutput(TerminalBuilder.SystemOutput.SysOut)
              .nativeSignals(true)
              .dumb(false)
              .build();
    } catch (IllegalStateException noTerminal) {
      return Optional.empty();
    }
    if (terminal.getStringCapability(Capability.cursor_address) == null) {
      terminal.close();
      return Optional.empty();
    }
    return Optional.of(new LiveTop(terminal, sort));
  }

  /**
   * Shows readings until a key ends it, and returns the last.
   *
   * @param next waits for the interval, and reads the nodes again
   */
  ClusterStatus show(ClusterStatus first, Function<ClusterStatus, Callable<ClusterStatus>> next)
      throws IOException, InterruptedException {
    ClusterStatus status = first;
    LocalTime at = TopCommand.now();
    FutureTask<ClusterStatus> reading = started(next.apply(status));
    stale = true;
    try {
      while (true) {
        if (reading.isDone()) {
          status = reading.get();
          at = TopCommand.now();
          reading = started(next.apply(status));
          stale = true;
        }
        if (stale) {
          stale = false;
          draw(status, at);
        }
        if (!obey(terminal.reader().read(KEY_MILLIS))) {
          return status;
        }
      }
    } catch (ExecutionException e) {
      throw new IOException("cannot read the nodes: " + e.getCause(), e);
    } finally {
      reading.cancel(true);
    }
  }

  @Override
  public void close() throws IOException {
    Runtime.getRuntime().removeShutdownHook(onExit);
    restore();
    terminal.close();
  }

  private void restore() {
    terminal.puts(Capability.cursor_normal);
    terminal.puts(Capability.exit_ca_mode);
    terminal.flush();
    terminal.setAttributes(former);
  }

  private static FutureTask<ClusterStatus> started(Callable<ClusterStatus> reading) {
    FutureTask<ClusterStatus> task = new FutureTask<>(reading);
    Thread thread = new Thread(task, "headway-top");
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  /** False if it is time to quit. */
  private boolean obey(int key) throws IOException {
    int page = size().getRows() - FRAME_LINES - 2;
    switch (key == ESCAPE ? escaped() : key) {
      case 'q', 'Q', CONTROL_C, NonBlockingReader.EOF -> {
        return false;
      }
      case NonBlockingReader.READ_EXPIRED -> {
        return true;
      }
      case '\t', 'l' -> turnTo(after(View.values(), view, 1));
      case 'h' -> turnTo(after(View.values(), view, -1));
      case 's', '>' -> sort = after(Sort.values(), sort, 1);
      case 'S', '<' -> sort = after(Sort.values(), sort, -1);
      case 'j' -> start++;
      case 'k' -> start--;
      case ' ' -> start += page;
      case 'b' -> start -= page;
      default -> display.clear();
    }
    stale = true;
    return true;
  }

  /** The letter that does the same as an arrow, a page key or Shift-Tab. */
  private int escaped() throws IOException {
    int kind = terminal.reader().read(KEY_MILLIS);
    if (kind != '[' && kind != 'O') {
      return kind;
    }
    return switch (terminal.reader().read(KEY_MILLIS)) {
      case 'A' -> 'k';
      case 'B' -> 'j';
      case 'C' -> 'l';
      case 'D', 'Z' -> 'h';
      case '5' -> 'b';
      case '6' -> ' ';
      default -> NonBlockingReader.READ_EXPIRED;
    };
  }

  private void turnTo(View next) {
    view = next;
    start = 0;
  }

  private static <E extends Enum<E>> E after(E[] all, E one, int steps) {
    return all[Math.floorMod(one.ordinal() + steps, all.length)];
  }

  private Size size() {
    Size size = terminal.getSize();
    return size.getColumns() > 0 && size.getRows() > 0 ? size : USUAL;
  }

  private void draw(ClusterStatus status, LocalTime at) {
    Size size = size();
    int height = Math.max(0, size.getRows() - FRAME_LINES);
    Screen screen = new Screen(status, sort, size.getColumns());
    Screen.Page page = screen.page(view, start, height);
    start = page.start();
    List<AttributedString> lines = new ArrayList<>();
    lines.add(text(TopCommand.stamped(at, screen.headline()), AttributedStyle.BOLD));
    lines.add(views(status.hasProblems()));
    for (int i = 0; i < height; i++) {
      // A heading is what follows a blank line.
      boolean heading = i > 0 && i < page.lines().size() && page.lines().get(i - 1).isEmpty();
      lines.add(
          text(
              i < page.lines().size() ? page.lines().get(i) : "",
              heading ? AttributedStyle.BOLD : AttributedStyle.DEFAULT));
    }
    lines.add(
        text(
            "q quit  tab view  s sort: " + sort + "  arrows scroll  (MB/s, and p99 in ms)",
            AttributedStyle.DEFAULT.faint()));
    lines.replaceAll(line -> line.columnSubSequence(0, size.getColumns()));
    if (!size.equals(drawnSize)) {
      drawnSize = size;
      display.clear();
      display.resize(size.getRows(), size.getColumns());
    }
    display.update(lines.subList(0, Math.min(lines.size(), size.getRows())), 0);
  }

  private AttributedString views(boolean hasProblems) {
    AttributedStringBuilder line = new AttributedStringBuilder();
    for (View each : View.values()) {
      AttributedStyle style =
          each == View.PROBLEMS && hasProblems
              ? AttributedStyle.BOLD.foreground(AttributedStyle.RED)
              : AttributedStyle.DEFAULT;
      line.append(
          each == view ? "[" + each + "]" : " " + each + " ",
          each == view ? style.inverse() : style);
    }
    return line.toAttributedString();
  }

  /** This screen goes round the guard on standard output. */
  private static AttributedString text(String line, AttributedStyle style) {
    return new AttributedString(Terminal.oneLine(line), style);
  }
}
