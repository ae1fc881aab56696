package dev.headway.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.nodes.Screen.View;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScreenTest {
  private static final String JOB = "application_1700000000000_00";

  @Test
  void aFleetsSummaryFitsAScreenWhateverIsWrong() throws IOException {
    List<String> summary = Screen.summary(fleet(1000, 50));

    assertThat(summary).hasSizeLessThan(24).allMatch(line -> line.length() <= 80);
    assertThat(String.join("\n", summary))
        .startsWith("DataNodes: 950 on, 50 unreachable\n")
        .containsPattern("Problems \\(\\d+ of 96\\):")
        .contains("and 47 more: it does not answer", "--all");
  }

  @ParameterizedTest
  @CsvSource({"80, 21", "200, 60", "80, 5"})
  void everyViewFitsAndScrollsNoFurtherThanItsEnd(int width, int height) throws IOException {
    Screen screen = new Screen(fleet(30, 2), Sort.SHARE, width);
    for (View view : View.values()) {
      assertThat(screen.page(view, 999, height).lines())
          .as(view.toString())
          .isNotEmpty()
          .hasSizeLessThanOrEqualTo(height)
          .allMatch(line -> line.length() <= width);
    }
    assertThat(screen.page(View.DISKS, 999, height).start()).isEqualTo(Math.max(0, 30 - height));
  }

  @Test
  void tenantsSortAndAShareIsOfTheDisksTimeAsItsCapIs() throws IOException {
    ClusterStatus status = fleet(3, 0);

    assertThat(tenants(status, Sort.SHARE)).containsPattern("SERVICE\n" + JOB + "18 +cap=30% +9 ");
    assertThat(tenants(status, Sort.READ)).contains("SERVICE\n" + JOB + "10 ");
    assertThat(String.join("\n", status.plain(3, Sort.SHARE)))
        .containsPattern("\nqueue:root.etl +weight=3 +17 ")
        .containsPattern("\n" + JOB + "18 +\"Word count\" +alice +root.etl +9$");
  }

  @Test
  void nodesInDifferentModesAreNotSummedAndASwitchGivesNoRates() throws IOException {
    ClusterStatus before = new ClusterStatus(List.of(node(1, "on", 1), node(2, "on", 1)));
    ClusterStatus after = new ClusterStatus(List.of(node(1, "on", 2), node(2, "observe", 2)));

    assertThat(tenants(after.since(before), Sort.SHARE))
        .containsPattern("\non +\\S+18 +cap=30% +9 +1\\.0 ")
        .containsPattern("\nobserve +\\S+18 +cap=30% +- +- ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0   | 0  | 0     |       | nothing to gain at present: in the last minute, no small read has needed
          100 | 0  | 0.4   | 0.02  | nothing to gain at present: in the last minute, no small read has met
          100 | 90 | 0.025 | 0.02  | nothing to gain at present: in the last minute, bulk work has hardly
          100 | 90 | 0.4   | 0.02  | take 15.0 ms (p95 400.0) now, and 11.0 ms (p95 20.0) when it is free. In their way: etl 75%, "a b" 25%.
          100 | 90 | 0.4   |       | now, and an estimated 12.0 ms when it is free
          """)
  void observeSaysWhatThereIsToGain(int reads, int met, double p95, Double free, String words)
      throws IOException {
    String document =
        """
        {"format": 1, "mode": "observe", "disks": [{"name": "sda", "recent_small_reads": %d,
         "recent_small_reads_beside_bulk": %d, "small_read_p50_seconds": 0.015,
         "small_read_p95_seconds": %s, "free_read_estimate_seconds": 0.012,
         "free_read_p50_seconds": %s, "free_read_p95_seconds": %s, "tenants": [
          {"name": "a b", "in_the_way_ratio": 0.25}, {"name": "etl", "in_the_way_ratio": 0.75}]}]}
        """
            .formatted(reads, met, p95, free == null ? null : 0.011, free);
    ClusterStatus status = new ClusterStatus(List.of(NodeStatus.of(address(1), document)));

    assertThat(String.join("\n", status.report(10))).contains(words);
    assertThat(status.json().at("/gain/disks").asInt())
        .isEqualTo(words.contains("nothing") ? 0 : 1);
  }

  @Test
  void aNodeThatHasFailedHoldsUpNoLaterRoundAndComesBack() throws IOException {
    CountDownLatch mended = new CountDownLatch(1);
    AtomicInteger calls = new AtomicInteger();
    Polling<String> polling =
        new Polling<>(
            new DataNodes(new HdfsConfiguration(), Duration.ofMinutes(10)),
            List.of(address(1), address(2)),
            node -> {
              if (node.equals(address(1)) && calls.incrementAndGet() == 1) {
                throw new IOException("away");
              } else if (node.equals(address(1))) {
                await().forever().pollDelay(Duration.ZERO).until(() -> mended.getCount() == 0);
              }
              return "well";
            },
            (node, why) -> why);

    for (int round = 0; round < 3; round++) {
      assertThat(polling.round()).containsExactly("away", "well");
    }
    mended.countDown();
    await().until(polling::round, List.of("well", "well")::equals);
  }

  private static String tenants(ClusterStatus status, Sort sort) {
    return String.join("\n", new Screen(status, sort, 100).page(View.TENANTS, 0, 40).lines());
  }

  private static ClusterStatus fleet(int size, int silent) throws IOException {
    List<NodeStatus> before = new ArrayList<>();
    List<NodeStatus> after = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      NodeStatus away = NodeStatus.unreachable(address(i), "Read timed out");
      before.add(i < silent ? away : node(i, "on", 1));
      after.add(i < silent ? away : node(i, "on", 2));
    }
    return new ClusterStatus(after).since(new ClusterStatus(before));
  }

  /** Nine capped jobs, the later with more time and fewer bytes. Each tenth node has a problem. */
  private static NodeStatus node(int number, String mode, int seconds) throws IOException {
    String tenants =
        IntStream.rangeClosed(1, 9)
            .mapToObj(
                i ->
                    """
                    {"name": "%s%d", "weight": 1, "cap_ratio": 0.3, "disk_seconds_total": %s,
                     "read_bytes_total": %d}"""
                        .formatted(JOB, 9 + i, seconds * i / 100.0, seconds * (10 - i) * 1_000_000))
            .collect(Collectors.joining(","));
    String document =
        """
        {"format": 1, "mode": "%s", "uptime_seconds": %d, "bad_settings": [%s],
         "jobs": [{"name": "%4$s18", "title": "Word count", "user": "alice", "queue": "root.etl"}],
         "groups": [{"name": "queue:root.etl", "rule": "weight=3", "tenants": ["%4$s17", "%4$s18"]}],
         "disks": [{"name": "sda", "priorities": [{"name": "high"}], "tenants": [%5$s]}]}
        """
            .formatted(
                mode,
                seconds,
                number % 10 == 9 ? "\"slip " + number + " and so on".repeat(12) + '"' : "",
                JOB,
                tenants);
    return NodeStatus.of(address(number), document);
  }

  private static Address address(int number) {
    return Address.parse("dn" + number, 9864);
  }
}
