package dev.headway.bench.figures;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a small plan with a script in the place of the benchmarks. */
class FiguresTest {
  /** It notes its entry's name, and then does what a file NAME.sh says. */
  private static final String HEADWAY =
      """
      #!/bin/sh
      root=$(dirname "$0") name=$(basename "$PWD")
      echo "$name" >>"$root/ran"
      mkdir -p out && cp "$root/next.json" out/result.json
      [ ! -f "$root/$name.sh" ] || . "$root/$name.sh"
      """;

  private static final String RESULT =
      """
      {"format": 1, "scenario": "priority", "device": "modelled",
       "arms": {"idle": {"samples": 300, "errors": 0, "mean_ms": 10.0, "p95_ms": 20.0, "p99_ms": 77.7,
                         "ms_by_percent": [1, 2.5], "notes": []},
                "plain": {"samples": 300, "errors": 0, "mean_ms": %s, "p95_ms": 30.0,
                          "ran_as_claimed": %s, "notes": ["a|b <i> in /tmp/x1/logs"]}},
       "setup": {"drive": "sata", "machine": "2 cores", "hadoop": "3", "hbase": "2"},
       "not_default": {"dfs.replication=1": "one node"}, "notes": []}
      """;

  @TempDir Path root;

  @BeforeEach
  void makeProject() throws IOException {
    Files.createDirectories(root.resolve(Entry.FOLDER));
    write(
        "docs/results/plan.txt",
        """
        # A comment.
        gets: bench priority --quick
        kind-a: bench priority --drive sata
        kind-b: bench priority --drive stripe
        """);
    write(
        "docs/performance.md",
        """
        Before.
        <!-- figures gets -->
        <!-- end -->
        <!-- figures kind-* -->
        <!-- end -->
        <!-- departures -->
        <!-- end -->
        After.
        """);
    write("README.md", "<!-- headline gets idle -->\n<!-- end -->\n");
    assertThat(write("headway", HEADWAY).toFile().setExecutable(true)).isTrue();
    write("next.json", RESULT.formatted(12.5, true));
  }

  @Test
  void writesTablesComparisonsNotesAndCharts() throws IOException {
    run("priority");

    assertThat(read("docs/performance.md"))
        .startsWith("Before.\n")
        .endsWith("After.\n")
        .contains(
            "| idle | 300 | 0 | - | 10.0 | - | 20.0 | - |",
            "- plain against idle: mean 1.25x, p95 1.50x",
            "- Note: plain: a\\|b \\<i> in PATH\n",
            "](results/gets.1.svg)",
            "on the modelled drive (sata), with 2 cores",
            "    headway bench priority --quick --out out\n",
            "| a: plain | 300 |",
            "| b: plain | 300 |",
            "- b: plain against idle")
        .containsOnlyOnce("| dfs.replication=1: one node | all |")
        .containsOnlyOnce("Latency counts from")
        .doesNotContain("77.7");
    assertThat(read("README.md"))
        .contains("| idle | 10.0 | 20.0 |", "](docs/results/gets-headline.1.svg)")
        .doesNotContain("plain");
    assertThat(PagesTest.faults(root)).isEmpty();
  }

  @Test
  void saysWhatIsNotMeasured() throws IOException {
    run("kind-b");

    assertThat(ran()).containsExactly("kind-b");
    assertThat(read("docs/performance.md"))
        .contains("drives. To measure it:\n\n    headway bench priority --drive sata --out out\n");
    assertThat(read("README.md")).contains("Not measured").doesNotContain("|");
  }

  @Test
  void goesOnWhereItStoppedAndThenStartsAnew() throws IOException {
    Path signal = write("kind-a.sh", "kill -TERM $$");
    assertThatThrownBy(() -> run("*")).hasMessageContaining("cut short");
    assertThat(ran()).containsExactly("gets", "kind-a");
    assertThat(PagesTest.faults(root)).isEmpty();

    Files.delete(signal);
    run("*");
    assertThat(ran()).containsExactly("kind-a", "kind-b");

    run("*");
    assertThat(ran()).containsExactly("gets", "kind-a", "kind-b");
  }

  @Test
  void runsAgainWhatWasDeletedMeanwhile() throws IOException {
    write("kind-b.sh", "exit 1");
    assertThatThrownBy(() -> run("kind-*")).hasMessageContaining("kind-b");
    assertThat(ran()).containsExactly("kind-a", "kind-b");

    Files.delete(root.resolve("docs/results/kind-a.json"));
    assertThatThrownBy(() -> run("kind-*")).hasMessageContaining("kind-b");
    assertThat(ran()).containsExactly("kind-a", "kind-b");
  }

  @Test
  void keepsGoodResultsWhenRunsFail() throws IOException {
    run("*");
    String good = read("docs/results/gets.json");

    write("next.json", RESULT.formatted(99.5, true));
    write("gets.sh", "exit 1");
    assertThatThrownBy(() -> run("gets, kind-a")).hasMessageContaining("exit code 1");
    assertThat(read("docs/results/kind-a.json")).contains("99.5");

    write("next.json", RESULT.formatted(99.5, false));
    write("gets.sh", "");
    assertThatThrownBy(() -> run("gets")).hasMessageContaining("failed its own checks");
    assertThat(read("docs/results/gets.json")).isEqualTo(good);
  }

  @Test
  void refusesAnUnknownNameBeforeAnyRun() {
    assertThatThrownBy(() -> run("gets,kinds"))
        .hasMessageContaining("'kinds': use any of priority, gets, kind-a");
    assertThat(root.resolve("ran")).doesNotExist();
  }

  @Test
  void neverTakesProseForTheRestOfRegion() throws IOException {
    String page = "<!-- figures gets -->\nProse.\n<!-- departures -->\n<!-- end -->\n";
    write("docs/performance.md", page);

    assertThatThrownBy(() -> Pages.write(root)).hasMessageContaining("<!-- figures gets -->");
    assertThat(read("docs/performance.md")).isEqualTo(page);
  }

  @Test
  void storesNoPathOrHostName() {
    String json = "{\"box\" : \"box:1 file:///a/b, 9 MB/s\", \"k./c/d=1\" : \"[SSD]/e (/f) g/h\"}";

    assertThat(Figures.anonymous(json, "box"))
        .isEqualTo(
            "{\"box\" : \"HOST:1 file:PATH, 9 MB/s\", \"k.PATH=1\" : \"[SSD]PATH (PATH) g/h\"}");
  }

  @Test
  void theCheckOfThePagesFindsEachFault() throws IOException {
    run("*");
    write("README.md", read("README.md").replace("10.0", "9.0"));
    Files.writeString(root.resolve("docs/performance.md"), "| typed | 1.5 |\n", APPEND);
    Files.delete(root.resolve("docs/results/gets.1.svg"));
    write("docs/results/old.json", "");
    write("docs/results/old.svg", "");

    assertThat(PagesTest.faults(root))
        .containsExactlyInAnyOrder(
            "README.md is not what the results give",
            "outside a region: | typed | 1.5 |",
            "gets.1.svg is missing",
            "old.json is unused",
            "old.svg is unused");

    Pages.write(root);
    Files.delete(root.resolve("docs/results/kind-a.json"));
    Files.writeString(root.resolve("docs/results/plan.txt"), "more: bench priority\n", APPEND);
    assertThat(PagesTest.faults(root))
        .containsExactlyInAnyOrder(
            "performance.md is not what the results give",
            "outside a region: | typed | 1.5 |",
            "no region shows more",
            "old.json is unused");
  }

  private void run(String only) throws IOException {
    new Figures(root, root.resolve("headway")).run(only);
  }

  /** The entries that have run since the last call. */
  private List<String> ran() throws IOException {
    List<String> names = read("ran").lines().toList();
    write("ran", "");
    return names;
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(root.resolve(name), text);
  }

  private String read(String name) throws IOException {
    return Files.readString(root.resolve(name));
  }
}
