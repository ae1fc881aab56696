package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times cached short-circuit preads under another user than the DataNode's, with the agent and
 * without. It runs only when it is named, and leaves its table in target/short-circuit.txt.
 */
class ShortCircuitBenchmark {
  private static final Path FILE = new Path("/file");
  private static final Path ON_SSD = new Path("/ssd/file");
  private static final int PAIRS = 3;

  /** A pair's two clients take turns in short slices, so that both meet the same noise. */
  private static final int SLICES = 10;

  private record Case(String name, Path file, int sliceReads, String... settings) {}

  private static final List<Case> CASES =
      List.of(
          new Case("Hadoop's defaults", FILE, 300),
          new Case("As HBase, heap buffer", FILE, 4000, LocalClient.asHBase("heap")),
          new Case("As HBase, direct buffer", FILE, 4000, LocalClient.asHBase("direct")),
          new Case("As HBase, direct buffer, SSD", ON_SSD, 4000, LocalClient.asHBase("direct")));

  @Test
  void measure(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder) throws Exception {
    List<String> table = new ArrayList<>();
    try (LocalHdfs local = new LocalHdfs(folder, Map.of("dfs.blocksize", "128m"));
        LocalClient stock = new LocalClient(local, "hbase", false);
        LocalClient agent = new LocalClient(local, "hbase", true)) {
      local.hdfs.write(FILE, 128 * MIB);
      local.writeOnSsd(ON_SSD, 128 * MIB);
      for (Case each : CASES) {
        for (LocalClient client : List.of(stock, agent)) {
          client.connect(each.settings);
          client.nanosOfPreads(each.file, 5 * SLICES * each.sliceReads, 4096);
        }
        for (int kibibytes : new int[] {4, 64}) {
          local.hdfs.read(each.file);
          long before = local.hdfs.count("NormalReads");
          String times = compare(stock, agent, each, kibibytes);
          long misses = local.hdfs.count("NormalReads") - before;
          table.add(
              "%s, %d KiB: %s, %d reads through the DataNode"
                  .formatted(each.name, kibibytes, times, misses));
        }
      }
    }
    Files.write(java.nio.file.Path.of("target", "short-circuit.txt"), table);
  }

  private static String compare(LocalClient stock, LocalClient agent, Case each, int kibibytes)
      throws IOException {
    double[] stockMicros = new double[PAIRS];
    double[] agentMicros = new double[PAIRS];
    double[] ratios = new double[PAIRS];
    for (int pair = 0; pair < PAIRS; pair++) {
      for (int slice = 0; slice < SLICES; slice++) {
        stockMicros[pair] += microsOfARead(stock, each, kibibytes) / SLICES;
        agentMicros[pair] += microsOfARead(agent, each, kibibytes) / SLICES;
      }
      ratios[pair] = agentMicros[pair] / stockMicros[pair];
    }
    return String.format(
        Locale.ROOT,
        "stock %.1f us, agent %.1f us, ratio %.2f (%.2f to %.2f)",
        median(stockMicros),
        median(agentMicros),
        median(ratios),
        Arrays.stream(ratios).min().orElseThrow(),
        Arrays.stream(ratios).max().orElseThrow());
  }

  private static double microsOfARead(LocalClient client, Case each, int kibibytes)
      throws IOException {
    return client.nanosOfPreads(each.file, each.sliceReads, kibibytes << 10)
        / 1e3
        / each.sliceReads;
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
