package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.conf.SiteXml;
import dev.headway.nodes.MockNodes;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The exit code and the fix, for each thing that defeats the promise. */
class StatusCommandTest {
  private static final String BUSY = "\"counters\": {\"NormalReads\": 500, \"HighReads\": 1}";

  private final MockNodes mocks = new MockNodes();
  private final StringWriter said = new StringWriter();
  @TempDir private Path conf;

  @BeforeEach
  void writeSettings() throws IOException {
    SiteXml.write(conf.resolve("core-site.xml"), "fs.defaultFS=file:///");
    SiteXml.write(conf.resolve("hdfs-site.xml"), "dfs.replication=1");
  }

  @AfterEach
  void stop() throws IOException {
    mocks.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "text": "elt weight=3", "age_seconds": 61                         | 4 | has matched nobody: check its pattern
          "text": "elt weight=3", "age_seconds": 59                         | 0 | has matched nobody yet
          "text": "b cap=5%", "age_seconds": 61, "hidden_by": "* weight=2"  | 4 | put it before "* weight=2"
          "text": "user:al cap=5%", "never": "needs block tokens: set them" | 4 | "user:al cap=5%" needs block tokens: set them
          "text": "balancer cap=5%", "age_seconds": 9999                    | 0 | All settings have their defaults
          """)
  void aRuleThatHasMatchedOnNoNode(String rule, int code, String words) throws IOException {
    String node = BUSY + ", \"rules\": [{" + rule + "}]";

    assertThat(status("--node", node("on", node) + "," + node("on", node))).isEqualTo(code);
    assertThat(said.toString()).containsOnlyOnce(words);
  }

  @Test
  void aRuleIsWellIfItMatchesOnOneNodeOrNobodyHasComeOrItIsGivenTime() throws IOException {
    String rule = "\"rules\": [{\"text\": \"etl weight=3\", \"age_seconds\": 99, \"matched\": %s}]";
    String unmatched = BUSY + "," + rule.formatted(false);
    String patient = ", \"settings\": {\"headway.shares.patience\": \"1500m\"}";

    assertThat(status("--node", node("on", unmatched) + "," + node("on", rule.formatted(true))))
        .isZero();
    assertThat(said.toString()).doesNotContain("matched nobody");
    assertThat(status("--node", node("on", rule.formatted(false)))).isZero();
    assertThat(status("--node", node("on", unmatched + patient))).isZero();
    assertThat(status("--node", node("observe", unmatched))).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "high_refused, true, 4",
    "marks_missing, true, 4",
    "setting_without_effect, true, 4",
    "jobs_unvouched, false, 0"
  })
  void whatANodeHasFound(String kind, boolean problem, int code) throws IOException {
    String concern =
        "\"concerns\": [{\"kind\": \"%s\", \"text\": \"this: do that\", \"problem\": %s}]";
    String node = node("on", concern.formatted(kind, problem));

    assertThat(status("--node", node)).isEqualTo(code);
    assertThat(said.toString())
        .contains((problem ? "Problems" : "Warnings") + ":\n  " + node + ": this: do that");
  }

  @Test
  void aRegionServerWithoutTheAgent() throws IOException {
    assertThat(status("--node", node("on", BUSY), "--regionserver", mocks.serving(any -> "")))
        .isEqualTo(NodeOptions.SOME_NODES);
    assertThat(said.toString()).containsPattern("has no agent.*share/hbase-env.sh");
  }

  @Test
  void highReadsOfARegionServerThatReachNoDataNode() throws IOException {
    String server = mocks.serving(reading -> "{\"HighBlockReads\": " + reading + "}");

    assertThat(status("--node", node("on", BUSY), "--regionserver", server)).isZero();
    assertThat(status("--node", node("on", "\"counters\": {}"), "--regionserver", server))
        .isEqualTo(NodeOptions.SOME_NODES);
    assertThat(said.toString()).containsPattern("no such mark has arrived.*acl.short.circuit");
  }

  @Test
  void withTheNameNodeDownItSaysWhatToDoOrAsksTheWorkers() throws IOException {
    String closed;
    try (MockNodes gone = new MockNodes()) {
      closed = gone.silent();
    }
    SiteXml.write(conf.resolve("core-site.xml"), "fs.defaultFS=hdfs://" + closed);

    assertThat(status()).isEqualTo(Headway.FAILED);
    assertThat(said.toString()).contains("does not answer", "run on as they were", "--node HOST");

    Files.writeString(conf.resolve("workers"), "# a rack\n" + node("on", BUSY) + "\n");
    assertThat(status()).isEqualTo(NodeOptions.SOME_NODES);
    assertThat(said.toString()).contains("DataNodes: 1 on", "so only the nodes in " + conf);
  }

  @Test
  void theSettingsLeadFromAnotherPortOfANodeToItsWebServer() throws IOException {
    String web = node("on", BUSY);
    String ipc = mocks.silent();
    SiteXml.write(
        conf.resolve("hdfs-site.xml"),
        "dfs.datanode.http.address=" + web,
        "dfs.datanode.ipc.address=" + ipc);

    assertThat(status("--node", ipc + "," + web)).isZero();
    assertThat(said.toString()).startsWith("DataNodes: 1 on\n");
  }

  private String node(String mode, String keys) throws IOException {
    return mocks.dataNode(
        reading ->
            "{\"format\": 1, \"mode\": \"%s\", \"uptime_seconds\": %d, %s}"
                .formatted(mode, reading, keys));
  }

  private int status(String... options) {
    List<String> all = new ArrayList<>(List.of("status", "-i", "100ms", "--timeout", "1m"));
    all.addAll(List.of("--conf", conf.toString()));
    all.addAll(List.of(options));
    said.getBuffer().setLength(0);
    PrintWriter out = new PrintWriter(said, true);
    return Headway.commandLine().setOut(out).setErr(out).execute(all.toArray(String[]::new));
  }
}
