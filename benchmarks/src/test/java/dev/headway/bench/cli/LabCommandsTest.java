package dev.headway.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.cli.Headway;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The command as it is with the lab on its class path. */
class LabCommandsTest {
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

  static Stream<String> commands() {
    return Stream.concat(Stream.of(""), Headway.commandLine().getSubcommands().keySet().stream());
  }

  @ParameterizedTest
  @MethodSource("commands")
  void helpHasTheExitCodesAndExamplesThatParse(String command) {
    assertThat(run(command + " --help")).isZero();

    assertThat(out.toString()).containsPattern("Exit codes:\n +0 .*\n(?s:.*)\n +2 ");
    List<String> examples =
        out.toString()
            .lines()
            .dropWhile(line -> !line.startsWith("Example"))
            .filter(line -> line.contains("headway " + command))
            .map(line -> line.replaceFirst(".*?headway ", "").replaceFirst(" +[>|#].*", ""))
            .toList();
    assertThat(examples)
        .isNotEmpty()
        .allSatisfy(example -> Headway.commandLine().parseArgs(example.split(" +")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bnech                                              | headway bench",
        "bench priority                                     | --out",
        "bench speed --out DIR                              | use priority",
        "bench priority --arms idle,fast --out DIR          | no arm 'fast': use any of idle,",
        "bench bulk --arms idle --out DIR                   | no arm 'idle': use any of one-stream,",
        "bench shares --arms headway-rls --out DIR          | headway-rll",
        "bench bulk --trace DIR --out DIR                   | only the scenario sync",
        "bench bulk --job sort --out DIR                    | only the scenario interference",
        "bench bulk --rows burst --out DIR                  | only the scenarios parity",
        "bench parity --rows burst,fast --out DIR           | no row 'fast': use any of one-stream,",
        "bench parity --rows , --out DIR                    | at least one name",
        "bench sync --drives 0 --out DIR                    | from 1 to 4",
        "bench sync --hdd DIR --out DIR                     | needs --ssd",
        "bench sync --ssd DIR/none --out DIR                | not a folder",
        "bench sync --trace DIR/none --out DIR              | none",
        "bench sync -D headway.journal.steering=e --out DIR | ssd, mios-d, mios-e",
        "bench interference --hibench DIR --out DIR         | needs a --scale",
        "cluster up --dir DIR --workers 7                   | give 1 to 6",
        "cluster up --dir DIR --workers 2 --hdd DIR         | its own --hdd",
        "cluster up --dir DIR --port 19801                  | a multiple of 100",
        "cluster up --dir DIR --base-image debian           | goes with --docker",
        "cluster up --dir DIR -D fs.defaultFS=x             | leave this out",
        "cluster up --dir DIR/a$b                           | only letters, digits",
        "demo --arms , --out DIR                            | at least one name",
        "demo --hdd DIR/none --out DIR                      | not a folder",
        "demo --raw-device DIR --out DIR                    | exactly one --hdd",
        "demo --hdd DIR --raw-device DIR/none --out DIR     | not a device",
        "demo -D turns --out DIR                            | KEY=VALUE",
        "demo -D headway.trns=false --out DIR               | headway.turns",
        "demo -D headway.read.path=fast --out DIR           | plain",
        "demo -D dfs.datanode.data.dir=DIR --out DIR        | leave this out",
        "record --jobs grep,pi --out DIR                    | no job 'pi': use any of grep,",
        "record --size 0 --out DIR                          | give 1 to",
        "record --size 9000 --out DIR                       | use --hdd for more",
        "record --tasks 65 --out DIR                        | give 1 to 64",
        "record --readahead -1 --out DIR                    | give 0 to 65536",
        "record --hdd DIR/none --out DIR                    | not a folder",
        "record -D mapreduce.shuffle.port=1 --out DIR       | leave this out",
        "replay DIR/none --out DIR                          | there is no trace",
        "replay DIR/none --time-unit min --out DIR          | --time-unit: 'min' is not s, ms,",
        "replay DIR/none --size-unit mb --out DIR           | --size-unit: 'mb' is not bytes,",
        "replay DIR/none --policies bfq --out DIR           | no policy 'bfq': use any of noop,",
      })
  void wrongArgumentsAreExplainedBeforeAnythingStarts(String line, String explanation) {
    assertThat(run(line)).isEqualTo(Headway.USAGE);
    assertThat(err.toString()).contains(explanation).doesNotContain("\tat ");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "--job pi                        | no job 'pi': use one of dfsio,",
        "--workload G                    | one of A to F",
        "--scale big                     | tiny, small, large or huge",
        "--scale tiny --size 1           | not both",
        "--job sort --size 99999         | too large for the modelled",
        "--threads 1,0                   | --threads 0: give 1 to 256",
        "--threads ,                     | at least one count",
        "--threads 2 --rate 5            | --rate or --threads",
        "--flush 5                       | a workload that writes",
        "--repeats 0                     | give 1 to 20",
        "--regions 25                    | at most 24",
        "--nodes 2 --hdd DIR             | an --hdd for each",
        "--conf DIR                      | has no settings",
        "--conf DIR --hdd DIR            | leave out --hdd",
        "--conf DIR --arms sgio-only     | needs a restart",
        "--conf DIR -D headway.floor=5%  | only clients and jobs",
      })
  void soAreThoseOfInterference(String options, String explanation) {
    wrongArgumentsAreExplainedBeforeAnythingStarts(
        "bench interference --out DIR " + options, explanation);
  }
}
