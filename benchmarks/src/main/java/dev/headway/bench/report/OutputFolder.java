package dev.headway.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.headway.bench.Teardown;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The folder given with --out. It keeps a list of the files that a run made there. The next run
 * replaces those, and touches no other.
 */
public final class OutputFolder implements Closeable {
  /** The report's name in the folder. */
  public static final String REPORT = "report.html";

  private static final String RESULT = "result.json";
  private static final String LIST = ".headway-files";
  private static final String PARTIAL = ".headway-partial";
  private static final String OUR_NAMES =
      "report\\.html|result\\.json|hibench\\.report|latency\\.svg|(logs|samples)(/\\w[\\w.-]*){1,2}";

  private final Path path;
  private final FileChannel list;
  private final Set<String> claimed = new HashSet<>();

  private OutputFolder(Path path, FileChannel list) {
    this.path = path;
    this.list = list;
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
    for (String name : List.of(RESULT, REPORT)) {
      if (Files.exists(folder.resolve(name), NOFOLLOW_LINKS) && !ours.contains(name)) {
        throw inTheWay(folder.resolve(name));
      }
    }
  }

  /** Takes the folder for one run, and removes the files of the run before. */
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
      for (String name : earlier) {
        Files.deleteIfExists(path.resolve(name));
      }
      return new OutputFolder(path, list.truncate(0));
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
      if (Files.exists(file, NOFOLLOW_LINKS)) {
        throw inTheWay(file);
      }
      Files.createDirectories(file.getParent());
      list.write(UTF_8.encode(name + "\n"));
      claimed.add(name);
    }
    return file;
  }

  /** Writes result.json and report.html. Each is whole at any moment. */
  public void save(Results results) throws IOException {
    replace(RESULT, results.json());
    replace(REPORT, HtmlReport.render(results));
  }

  /** Does the work. If it fails, saves what there is with a note that says so, and throws. */
  public void keepIfFails(Results results, Closeable work) throws IOException {
    try {
      work.close();
    } catch (IOException | RuntimeException e) {
      results.note("The run ended early: " + (Teardown.exiting() ? "interrupted" : e.getMessage()));
      save(results);
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    list.close();
  }

  /** Writes a file of this run, which is whole at any moment. */
  public void replace(String name, String text) throws IOException {
    Path target = claim(name);
    Path partial = path.resolve(PARTIAL);
    Files.deleteIfExists(partial);
    Files.move(Files.writeString(partial, text), target, StandardCopyOption.ATOMIC_MOVE);
  }

  private static List<String> listed(Path folder) throws IOException {
    Path list = folder.resolve(LIST);
    return Files.exists(list)
        ? Files.readAllLines(list).stream().filter(name -> name.matches(OUR_NAMES)).toList()
        : List.of();
  }

  private static IllegalArgumentException inTheWay(Path file) {
    return new IllegalArgumentException(
        file + " is not from an earlier run: move it, or give another --out");
  }
}
