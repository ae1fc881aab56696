package dev.headway.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.Progress;
import dev.headway.bench.harness.Arm.Runs;
import dev.headway.bench.host.Disks;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.Results;
import dev.headway.bench.report.TextReport;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOBiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HarnessTest {
  record Plain(String name, boolean agent, Runs runs, List<String> needs) implements Arm {
    @Override
    public String meaning() {
      return name;
    }
  }

  static final class Example extends Scenario<Plain> {
    Example() {
      super(
          "example",
          "An example.",
          List.of(
              new Plain("headway", true, Runs.ALWAYS, List.of()),
              new Plain("stock-a", false, Runs.ALWAYS, List.of()),
              new Plain("stock-b", false, Runs.UNLESS_QUICK, List.of()),
              new Plain("rare", true, Runs.IF_NAMED, List.of("stock-b"))));
    }

    @Override
    public Layout layout() {
      return new Layout(Column.MEAN).table("Figures", "", Column.MEAN, Column.ERRORS);
    }

    @Override
    protected List<Digest> digests() {
      return List.of(
          new Digest("stock", "", List.of("stock-a", "stock-b"), parts -> parts.get(1).figures()));
    }

    @Override
    protected Needs needs(BenchOptions options, List<Plain> arms) {
      return new Needs(0, 0);
    }

    @Override
    protected void measure(BenchRun run, List<Plain> arms) {}
  }

  private final Example scenario = new Example();
  private final Results results = scenario.newResults(Results.Device.MODELLED);
  private BenchRun current;
  @TempDir Path out;

  private List<String> selected(boolean quick, String... names) {
    return scenario.select(List.of(names), quick).stream().map(Plain::name).toList();
  }

  private void run(int repeats, List<String> names, IOBiConsumer<Plain, Findings> trial)
      throws IOException {
    BenchOptions options =
        new BenchOptions(List.of(), null, null, null, repeats, names, Map.of(), true, out);
    BenchRun.perform(
        scenario,
        options,
        new Progress(new PrintWriter(Writer.nullWriter())),
        Disks.none(),
        results,
        run -> {
          current = run;
          run.each(scenario.select(names, true), trial);
        });
  }

  private JsonNode saved() throws IOException {
    return new ObjectMapper().readTree(out.resolve("result.json").toFile());
  }

  @Test
  void picksArmsByLengthNameAndNeed() {
    assertThat(selected(true)).containsExactly("headway", "stock-a");
    assertThat(selected(false)).containsExactly("headway", "stock-a", "stock-b");
    assertThat(selected(true, " Stock ")).containsExactly("stock-a", "stock-b");
    assertThat(selected(true, "rare")).containsExactly("stock-b", "rare");
    assertThatThrownBy(() -> selected(true, "stok"))
        .hasMessage("there is no arm 'stok': use any of headway, stock, stock-a, stock-b, rare");
  }

  @Test
  void armsAlternateAndGiveMediansWithTheirRange() throws IOException {
    List<String> order = new ArrayList<>();
    Iterator<Double> means = List.of(500.0, 20.0, 90.0, 700.0, 600.0, 21.0).iterator();

    run(
        3,
        List.of(),
        (arm, found) -> {
          order.add(arm.name());
          found.put("mean_ms", means.next());
          found.put("reads", 300);
          found.put("errors", order.size() == 2 ? 1 : 0);
        });

    assertThat(order)
        .containsExactly("stock-a", "headway", "headway", "stock-a", "stock-a", "headway");
    assertThat(TextReport.render(results))
        .contains("21.0 (20.0 to 90.0)", "600.0 (500.0 to 700.0)");
    JsonNode headway = saved().at("/arms/headway");
    assertThat(headway.get("mean_ms").doubleValue()).isEqualTo(21);
    assertThat(headway.get("reads").toString()).isEqualTo("300");
    assertThat(headway.get("errors").intValue()).isEqualTo(1);
    assertThat(headway.at("/spread/mean_ms").toString()).isEqualTo("[20.0,90.0]");
  }

  @Test
  void oneDoubtfulRepeatSpoilsItsArmAndItsDigest() throws IOException {
    Iterator<Boolean> sound = List.of(true, true, true, false).iterator();

    run(2, List.of("stock"), (arm, found) -> found.require(sound.next(), "it was cached"));

    assertThat(saved().at("/arms/stock-a/ran_as_claimed").toString()).isEqualTo("false");
    assertThat(saved().at("/arms/stock-b/ran_as_claimed").toString()).isEqualTo("true");
    assertThat(saved().at("/arms/stock/notes").toString()).contains("see stock-a");
  }

  @Test
  void aFailureKeepsTheFinishedArmsAndClosesWhatTheArmHeld() throws IOException {
    List<String> closed = new ArrayList<>();

    assertThatThrownBy(
            () ->
                run(
                    1,
                    List.of(),
                    (arm, found) -> {
                      current.keep(() -> closed.add(arm.name()));
                      if (arm.agent()) {
                        throw new IOException("the DataNode ended");
                      }
                    }))
        .hasMessage("the DataNode ended");

    assertThat(closed).containsExactly("stock-a", "headway");
    assertThat(saved().get("arms").fieldNames()).toIterable().containsExactly("stock-a");
  }
}
