package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HeadwayTest {
  @TempDir Path folder;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int run(String line) {
    String[] arguments =
        Arrays.stream(line.split(" "))
            .filter(word -> !word.isEmpty())
            .map(word -> word.replace("DIR", folder.toString()))
            .toArray(String[]::new);
    return Headway.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(arguments);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "demo", "bench", "record", "doctor", "calibrate"})
  void helpHasAnExampleAndTheExitCodes(String command) {
    assertThat(run(command + " --help")).isZero();
    assertThat(out.toString()).contains("Example", "sudo headway " + command, "Exit codes");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''                                                 | Missing required subcommand",
        "bnech                                              | headway bench",
        "bench priority                                     | --out",
        "bench speed --out DIR                              | use priority",
        "bench priority --arms idle,fast --out DIR          | no arm 'fast': use any of idle,",
        "bench bulk --arms idle --out DIR                   | no arm 'idle': use any of one-stream,",
        "bench shares --arms headway-rls --out DIR          | headway-rll",
        "demo --arms , --out DIR                            | at least one name",
        "demo --hdd DIR/none --out DIR                      | not a folder",
        "demo --raw-device DIR --out DIR                    | exactly one --hdd",
        "demo --hdd DIR --raw-device DIR/none --out DIR     | not a device",
        "demo -D turns --out DIR                            | KEY=VALUE",
        "demo -D headway.trns=false --out DIR               | headway.turns",
        "demo -D headway.read.path=fast --out DIR           | plain",
        "demo -D dfs.datanode.data.dir=DIR --out DIR        | leave this out",
        "doctor --conf DIR                                  | has no settings",
        "doctor --pid one                                   | --pid",
        "calibrate                                          | Missing required parameter",
        "calibrate DIR/none                                 | not a folder",
        "calibrate DIR --size 1k                            | --size: cannot use \"1k\": give a",
        "calibrate DIR --spread 95                          | from 0% to 90%",
        "calibrate DIR --read-path fast                     | auto, kernel, sgio, plain",
        "calibrate DIR --raw-device DIR                     | not a device",
        "record --jobs grep,pi --out DIR                    | no job 'pi': use any of grep,",
        "record --size 0 --out DIR                          | give 1 to",
        "record --size 9000 --out DIR                       | use --hdd for more",
        "record --tasks 65 --out DIR                        | give 1 to 64",
        "record --readahead -1 --out DIR                    | give 0 to 65536",
        "record --hdd DIR/none --out DIR                    | not a folder",
        "record -D mapreduce.shuffle.port=1 --out DIR       | leave this out",
        "replay DIR/none --out DIR                          | there is no trace",
        "replay DIR/none --policies bfq --out DIR           | no policy 'bfq': use any of noop,",
      })
  void wrongArgumentsAreExplainedBeforeAnythingStarts(String line, String explanation) {
    assertThat(run(line)).isEqualTo(Headway.USAGE);
    assertThat(err.toString()).contains(explanation).doesNotContain("\tat ");
    assertThat(folder).isEmptyDirectory();
  }
}
