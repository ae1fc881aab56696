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

/** The command as it is without the lab. */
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
  @ValueSource(
      strings = {
        "demo",
        "bench priority --quick -D a=b --out DIR",
        "replay - --out DIR",
        "record --out DIR",
        "cluster status",
        "cluster exec hdfs dfs -du -h /"
      })
  void aCommandOfTheLabSaysWhatToInstall(String line) {
    assertThat(run(line)).isEqualTo(Headway.UNFIT_MACHINE);
    assertThat(err.toString()).contains("install the package headway-lab").hasLineCount(1);
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"demo", "bench", "replay", "record", "cluster"})
  void helpNamesItAndItsPackage(String command) {
    assertThat(run("--help")).isZero();
    assertThat(out.toString()).containsPattern("\n +" + command + " +.*headway-lab");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''                                                 | Missing required subcommand",
        "mode of --node 127.0.0.1:1                         | use one of on, observe, off, reset",
        "mode off --conf DIR                                | has no settings",
        "mode off --node ,                                  | at least one host",
        "status --node dn1/jmx                              | give HOST or HOST:PORT",
        "status --node dn1:99999                            | give HOST or HOST:PORT",
        "status --node dn1 --namenode hdfs://nn             | not both",
        "status --namenode file:///                         | is no NameNode",
        "status --interval soon                             | from 100ms to 60m",
        "top --rows 0                                       | --rows",
        "top --count 0                                      | --count",
        "doctor --conf DIR                                  | has no settings",
        "set headway.floor                                  | give KEY=VALUE",
        "set floor=95%                                      | headway.floor: cannot use",
        "set headway.flor=5%                                | use one of headway.hbase.rules",
        "set headway.read.path./a=plain                     | is not live",
        "set floor=5% headway.floor=6%                      | given twice",
        "set floor=5% --undo                                | only one of them",
        "set floor=5% --conf DIR                            | has no settings",
        "throttle application_1_1                           | give JOB --cap",
        "throttle application_1_1 --cap 0%                  | from 1% to 100%",
        "throttle application_1_1 --cap 5% --for 10         | from 1s to 30d",
        "throttle a,b --cap 5%                              | one name or pattern",
        "throttle outside --cap 5%                          | headway run",
        "explain                                            | TENANT",
        "doctor --pid one                                   | --pid",
        "calibrate                                          | Missing required parameter",
        "calibrate DIR/none                                 | not a folder",
        "calibrate DIR --size 1k                            | --size: cannot use \"1k\": give a",
        "calibrate DIR --spread 95                          | from 0% to 90%",
        "calibrate DIR --read-path fast                     | auto, kernel, sgio, plain",
        "calibrate DIR --raw-device DIR                     | not a device",
        "bnech                                              | headway bench",
      })
  void wrongArgumentsAreExplainedBeforeAnythingStarts(String line, String explanation) {
    assertThat(run(line)).isEqualTo(Headway.USAGE);
    assertThat(err.toString()).contains(explanation).doesNotContain("\tat ");
    assertThat(folder).isEmptyDirectory();
  }
}
