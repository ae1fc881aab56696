package dev.headway.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.headway.cli.Headway;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TerminalIT {
  private static final String NAME = "a\033[2J\r\007b";
  private static final String SHOWN = "a\\u001b[2J\\u000d\\u0007b";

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
  void onATerminalTopStillClearsTheScreenAndHelpHasNoStrayCodes() throws IOException {
    HttpServer node =
        HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    node.start();
    try {
      assertThat(onATerminal("top --count 1 --node 127.0.0.1:" + node.getAddress().getPort()))
          .contains("\033[H\033[2J");
    } finally {
      node.stop(0);
    }
    assertThat(onATerminal("--help")).contains("Usage: headway").doesNotContain("u001b");
  }

  private static String onATerminal(String arguments) throws IOException {
    ProcessBuilder script =
        new ProcessBuilder("script", "-qc", "\"$HEADWAY\" " + arguments, "/dev/null");
    script.environment().put("HEADWAY", System.getProperty("headway.home") + "/bin/headway");
    script.environment().put("TERM", "xterm");
    return new String(script.start().getInputStream().readAllBytes(), UTF_8);
  }
}
