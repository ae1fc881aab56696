package dev.headway.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.cli.Headway;
import dev.headway.conf.SiteXml;
import dev.headway.nodes.MockNodes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TerminalIT {
  private static final String NAME = "a\033[2J\r\007b";
  private static final String SHOWN = "a\\u001b[2J\\u000d\\u0007b";

  private static final String STYLE = "\033\\[[\\d;]*m";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"--queue", "--"})
  void anErrorSpellsOutControlCharactersWhetherPicocliOrTheCommandFindsIt(String before)
      throws IOException {
    Launch run = Launch.of("replay", "--out", folder, before, folder.resolve(NAME));

    assertThat(run.code()).isEqualTo(Headway.USAGE);
    assertThat(run.err()).contains(SHOWN).doesNotContain("\033", "\r", "\007");
  }

  @Test
  void soDoResultsWhileTheFilesKeepTheirNames() throws IOException {
    Path trace = Files.writeString(folder.resolve("trace"), "0,0,512,r,0\n");

    Launch run = Launch.of("replay", trace, "--policies", "noop", "--out", folder.resolve(NAME));

    assertThat(run.out()).contains(SHOWN + "/report.html\n").doesNotContain("\033", "\r", "\007");
    assertThat(folder.resolve(NAME).resolve("report.html")).isNotEmptyFile();
  }

  @Test
  void onATerminalTopSortsTurnsAndQuitsAndGivesTheScreenBack() throws IOException {
    String status =
        """
        {"format": 1, "mode": "on", "disks": [{"name": "sda", "tenants": [{"name": "a\\u001b[2J"}]}]}
        """;
    SiteXml.write(folder.resolve("core-site.xml"), "fs.defaultFS=file:///");
    SiteXml.write(folder.resolve("hdfs-site.xml"), "dfs.replication=1");
    try (MockNodes mocks = new MockNodes()) {
      Process top =
          onATerminal("top --conf '" + folder + "' --node " + mocks.dataNode(any -> status));
      try {
        assertThat(until(top, "q quit")).contains("\033[?1049h", "[all]", "\"a\\u001b[2J\"");
        type(top, "s");
        until(top, "read");
        type(top, "\t");
        until(top, "tenants]");
        type(top, "q");
        until(top, "\033[?1049l");
        assertThat(top.onExit().join().exitValue()).isZero();
      } finally {
        top.destroy();
      }
    }
  }

  @Test
  void helpHasNoStrayCodesThere() throws IOException {
    assertThat(new String(onATerminal("--help").getInputStream().readAllBytes(), UTF_8))
        .contains("Usage: headway")
        .doesNotContain("u001b");
  }

  private static void type(Process terminal, String keys) throws IOException {
    terminal.getOutputStream().write(keys.getBytes(UTF_8));
    terminal.getOutputStream().flush();
  }

  /** What the terminal shows up to these words. */
  private static String until(Process terminal, String words) {
    StringBuffer shown = new StringBuffer();
    InputStream in = terminal.getInputStream();
    await()
        .atMost(OperatedCluster.PATIENCE)
        .untilAsserted(
            () -> {
              shown.append(new String(in.readNBytes(in.available()), UTF_8));
              assertThat(shown.toString().replaceAll(STYLE, "")).contains(words);
            });
    return shown.toString().replaceAll(STYLE, "");
  }

  private static Process onATerminal(String arguments) throws IOException {
    ProcessBuilder script =
        new ProcessBuilder("script", "-qec", "\"$HEADWAY\" " + arguments, "/dev/null");
    script.environment().put("HEADWAY", System.getProperty("headway.home") + "/bin/headway");
    script.environment().put("TERM", "xterm");
    return script.start();
  }
}
