package dev.headway.bench.figures;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.bench.Teardown;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Results;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** {@code make figures}: runs entries of the plan, stores their results, and redraws the pages. */
public record Figures(Path root, Path headway) {
  /** Exit codes above this tell of a signal. */
  private static final int SIGNALLED = 128;

  /** Runs what the argument names, or with none only redraws. It works in the current folder. */
  public static void main(String[] arguments) {
    Path root = Path.of("").toAbsolutePath();
    try {
      Pages.write(root);
      for (String only : arguments) {
        new Figures(root, root.resolve(System.getProperty("headway.command"))).run(only);
      }
    } catch (IOException | IllegalArgumentException e) {
      System.err.println("figures: " + e.getMessage());
      System.exit(1);
    }
  }

  /** An entry that fails holds up no other. Those that finished are marked until all have. */
  void run(String only) throws IOException {
    List<Entry> picked = pick(List.of(only.strip().split(" *, *")));
    List<String> failures = new ArrayList<>();
    for (Entry entry : picked) {
      boolean finished = isFinished(entry);
      String place = picked.indexOf(entry) + 1 + " of " + picked.size() + ", " + entry.name();
      System.err.println("Entry " + place + (finished ? ", is finished already" : ""));
      try {
        if (!finished) {
          store(entry, measure(entry));
          Files.writeString(mark(entry), entry.typed() + Files.readString(entry.stored()));
          Pages.write(root);
        }
      } catch (InterruptedIOException e) {
        throw e;
      } catch (IOException e) {
        failures.add(entry.name() + ": " + e.getMessage() + "; see " + work(entry));
      }
    }
    if (!failures.isEmpty()) {
      throw new IOException(
          "these entries failed, and the same command runs only them again:\n  "
              + String.join("\n  ", failures));
    }
    for (Entry entry : picked) {
      Files.delete(mark(entry));
    }
  }

  private List<Entry> pick(List<String> names) throws IOException {
    List<Entry> plan = Entry.plan(root);
    BiPredicate<Entry, String> fits = (e, name) -> e.isNamed(name) || e.scenarioName().equals(name);
    for (String name : names) {
      if (plan.stream().noneMatch(entry -> fits.test(entry, name))) {
        Stream<String> known = plan.stream().flatMap(e -> Stream.of(e.scenarioName(), e.name()));
        throw new IllegalArgumentException(
            "ONLY has '" + name + "': use any of " + String.join(", ", known.distinct().toList()));
      }
    }
    return plan.stream().filter(e -> names.stream().anyMatch(n -> fits.test(e, n))).toList();
  }

  /** A mark no longer counts once the plan's line or the stored result has changed. */
  private boolean isFinished(Entry entry) throws IOException {
    return Files.exists(mark(entry))
        && Files.exists(entry.stored())
        && Files.readString(mark(entry)).equals(entry.typed() + Files.readString(entry.stored()));
  }

  private String measure(Entry entry) throws IOException {
    FileUtils.deleteDirectory(work(entry).toFile());
    Path work = Files.createDirectories(work(entry));
    for (List<String> arguments : entry.commands()) {
      ProcessBuilder command = new ProcessBuilder(headway.toString());
      command.command().addAll(arguments);
      Process process = command.directory(work.toFile()).inheritIO().start();
      // On a signal, this JVM stays until the benchmark has taken its drives down.
      Teardown stop = Teardown.of(() -> stop(process));
      int code = process.onExit().join().exitValue();
      stop.close();
      if (code > SIGNALLED || Teardown.exiting()) {
        throw new InterruptedIOException("cut short: the same command goes on from here");
      }
      if (code != 0) {
        throw new IOException("headway " + arguments.get(0) + " ended with exit code " + code);
      }
    }
    return Files.readString(work.resolve(Entry.OUT).resolve("result.json"));
  }

  private static void stop(Process process) {
    process.destroy();
    process.onExit().join();
  }

  private static void store(Entry entry, String json) throws IOException {
    if (!isSound(entry.read(json)) && entry.result().filter(Figures::isSound).isPresent()) {
      throw new IOException(
          "an arm failed its own checks, so " + entry.stored() + " stays unless you delete it");
    }
    String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    JsonNode result = new ObjectMapper().readTree(anonymous(json, host));
    ((ObjectNode) result.required("setup")).put("command", entry.typed());
    Pages.replace(entry.stored(), result.toPrettyString() + "\n");
  }

  private static boolean isSound(Results results) {
    return results.arms().stream().allMatch(ArmResult::ranAsClaimed);
  }

  /** Takes out absolute paths, and the host's name wherever it is not in a key. */
  static String anonymous(String json, String host) {
    return json.replaceAll("(?<![\\w%])/+[\\w.][^\\s\"\\\\,;:=)]*", "PATH")
        .replaceAll("\\b" + Pattern.quote(host) + "\\b(?![^\"]*\"\\s*:)", "HOST");
  }

  private Path work(Entry entry) {
    return root.resolve("out/figures").resolve(entry.name());
  }

  private Path mark(Entry entry) {
    return work(entry).resolve("finished");
  }
}
