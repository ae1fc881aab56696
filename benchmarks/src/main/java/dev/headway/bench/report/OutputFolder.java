package dev.headway.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.joining;

import dev.headway.bench.Teardown;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The folder given with --out. It keeps a list of the files that a run made there. The next run
 * replaces those, and touches no other.
 *
 * <p>The report of the run before is kept until this one has finished, since the disk may fill or
 * the run may fail. When a report of the first arms needs its name, it becomes earlier-report.html.
 */
public final class OutputFolder implements Closeable {
  /** The report's name in the folder. */
  public static final String REPORT = "report.html";

  private static final String RESULT = "result.json";
  private static final List<String> REPORTS =
      List.of(RESULT, REPORT, "hibench.report", "latency.svg");
  private static final String EARLIER = "earlier-";
  private static final List<String> SET_ASIDE = REPORTS.stream().map(EARLIER::concat).toList();
  private static final String LIST = ".headway-files";
  private static final String LOGS_AND_SAMPLES = "(logs|samples)(/\\w[\\w.-]*){1,2}";

  private final Path path;
  private final FileChannel list;

  /** The names on the list that this run has not claimed. */
  private final Set<String> earlier;

  private final Set<String> claimed = new HashSet<>();

  private OutputFolder(Path path, FileChannel list, List<String> earlier) {
    this.path = path;
    this.list = list;
    this.earlier = new HashSet<>(earlier);
  }

  /** Throws IllegalArgumentException unless the folder can be written to, or made. */
  public static void checkWritable(Path folder) {
    Path existing = folder.toAbsolutePath();
    while (!Files.exists(existing, NOFOLLOW_LINKS) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      throw new IllegalArgumentException(
          "--out " + folder + ": " + existing + " is not a folder that you may write to");
    }
  }

  /** Throws IllegalArgumentException if a run could not use the folder. Changes nothing. */
  public static void check(Path folder) throws IOException {
    checkWritable(folder);
    List<String> ours = listed(folder);
    for (String name : List.of(RESULT, REPORT, EARLIER + RESULT, EARLIER + REPORT)) {
      if (Files.exists(folder.resolve(name), NOFOLLOW_LINKS) && !ours.contains(name)) {
        throw inTheWay(folder.resolve(name));
      }
    }
  }

  /** Takes the folder for one run. */
  public static OutputFolder open(Path folder) throws IOException {
    check(folder);
    Path path = Files.createDirectories(folder.toAbsolutePath().normalize());
    // Read first: closing any descriptor of a file gives up this process's lock on it.
    List<String> earlier = listed(path);
    FileChannel list = FileChannel.open(path.resolve(LIST), CREATE, WRITE, NOFOLLOW_LINKS);
    try {
      if (list.tryLock() == null) {
        throw new IllegalArgumentException("another run is using " + path + ": give another --out");
      }
      return new OutputFolder(path, list, earlier);
    } catch (IOException | RuntimeException e) {
      list.close();
      throw e;
    }
  }

  /** The folder, as an absolute path. */
  public Path path() {
    return path;
  }

  /** The path for a file of this run. Refuses if somebody else's file is there. */
  public Path claim(String name) throws IOException {
    Path file = path.resolve(name);
    if (!claimed.contains(name)) {
      enlist(name);
      Files.createDirectories(file.getParent());
      Files.deleteIfExists(file);
      earlier.remove(name);
      claimed.add(name);
    }
    return file;
  }

  /** Writes result.json and report.html: both, or neither if the disk is full. */
  public void save(Results results) throws IOException {
    try (StagedFile result = new StagedFile(path.resolve(RESULT), results.json());
        StagedFile report = new StagedFile(path.resolve(REPORT), HtmlReport.render(results))) {
      boolean first = !claimed.contains(REPORT);
      if (first) {
        enlist(RESULT);
        enlist(REPORT);
        setEarlierReportAside();
        claim(RESULT);
        claim(REPORT);
      }
      result.publish();
      report.publish();
      if (first) {
        removeEarlierBut(SET_ASIDE);
      }
    }
  }

  /** Says that the run is complete and saved, which ends the keeping of the one before. */
  public void finish() throws IOException {
    removeEarlierBut(List.of());
  }

  /** Does the work. If it fails, saves what there is with a note that says so, and throws. */
  public void keepIfFails(Results results, Closeable work) throws IOException {
    try {
      work.close();
    } catch (IOException | RuntimeException e) {
      results.note("The run ended early: " + (Teardown.exiting() ? "interrupted" : e.getMessage()));
      try {
        save(results);
      } catch (IOException unsaved) {
        throw new IOException(e.getMessage() + "\nThen: " + unsaved.getMessage(), e);
      }
      throw e;
    }
    finish();
  }

  @Override
  public void close() throws IOException {
    list.close();
  }

  /** Writes a file of this run, which is whole at any moment. */
  public void replace(String name, String text) throws IOException {
    try (StagedFile file = new StagedFile(path.resolve(name), text)) {
      claim(name);
      file.publish();
    }
  }

  /** A report that is aside already is the last complete one, so it is the one to keep. */
  private void setEarlierReportAside() throws IOException {
    if (SET_ASIDE.stream().anyMatch(this::holdsEarlier)) {
      return;
    }
    List<String> names = REPORTS.stream().filter(this::holdsEarlier).toList();
    for (String name : names) {
      enlist(EARLIER + name);
    }
    for (String name : names) {
      Files.move(path.resolve(name), path.resolve(EARLIER + name));
    }
  }

  private boolean holdsEarlier(String name) {
    return earlier.contains(name) && Files.exists(path.resolve(name), NOFOLLOW_LINKS);
  }

  /** Puts a name on the list before its file is made, so that a killed run leaves no stranger. */
  private void enlist(String name) throws IOException {
    if (earlier.contains(name)) {
      return;
    }
    if (Files.exists(path.resolve(name), NOFOLLOW_LINKS)) {
      throw inTheWay(path.resolve(name));
    }
    long end = list.size();
    try {
      writeList(end, Stream.of(name));
    } catch (IOException e) {
      list.truncate(end);
      throw StagedFile.cannotWrite(path.resolve(name), e);
    }
    earlier.add(name);
  }

  private void removeEarlierBut(List<String> kept) throws IOException {
    for (String name : earlier) {
      if (!kept.contains(name)) {
        Files.deleteIfExists(path.resolve(name));
      }
    }
    earlier.retainAll(kept);
    writeList(0, Stream.concat(claimed.stream(), earlier.stream()));
  }

  private void writeList(long position, Stream<String> names) throws IOException {
    ByteBuffer lines = UTF_8.encode(names.map(name -> name + "\n").collect(joining()));
    while (lines.hasRemaining()) {
      list.write(lines, position + lines.position());
    }
    list.truncate(position + lines.limit());
  }

  private static List<String> listed(Path folder) throws IOException {
    Path list = folder.resolve(LIST);
    return Files.exists(list)
        ? Files.readAllLines(list).stream().filter(OutputFolder::isOurs).toList()
        : List.of();
  }

  private static boolean isOurs(String name) {
    return REPORTS.contains(name) || SET_ASIDE.contains(name) || name.matches(LOGS_AND_SAMPLES);
  }

  private static IllegalArgumentException inTheWay(Path file) {
    return new IllegalArgumentException(
        file + " is not from an earlier run: move it, or give another --out");
  }
}
