package dev.headway.bench.ycsb;

import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Cluster;
import dev.headway.bench.cluster.Jvm;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** One run of YCSB's own client, in its own JVM. */
public final class YcsbClient implements Closeable {
  private static final int THREADS = 64;
  private static final Duration LIMIT = Duration.ofMinutes(4);

  private final Jvm jvm;
  private final Path samples;
  private final Path log;

  /**
   * Starts the client, which begins by warming up. YCSB writes its raw samples to the file.
   *
   * @param cached whether the page cache will serve the reads
   * @param high whether the reads have high priority
   */
  public YcsbClient(
      Cluster cluster,
      Traffic traffic,
      boolean cached,
      String table,
      boolean high,
      Path samples,
      Path log)
      throws IOException {
    Properties properties = new Properties();
    traffic.store(properties);
    int threads = traffic.threads().stream().max(Integer::compare).orElse(THREADS);
    properties.setProperty("workload", PacedWorkload.class.getName());
    properties.setProperty("threadcount", Integer.toString(threads));
    properties.setProperty("operationcount", Integer.toString(Integer.MAX_VALUE));
    properties.setProperty(PacedWorkload.CACHED, Boolean.toString(cached));
    properties.setProperty("db", HBaseBinding.class.getName());
    properties.setProperty("table", table);
    properties.setProperty("insertorder", "ordered");
    properties.setProperty("zeropadding", Integer.toString(Rows.KEY_DIGITS));
    properties.setProperty("fieldcount", "1");
    properties.setProperty("fieldlength", Integer.toString(Rows.VALUE_BYTES));
    properties.setProperty("measurement.interval", "both");
    properties.setProperty("measurementtype", "raw");
    properties.setProperty("measurement.raw.output_file", samples.toString());
    if (high) {
      properties.setProperty(HBaseBinding.PRIORITY, "high");
    }
    List<String> arguments = new ArrayList<>(List.of(Jvm.LIGHT_COMPILER, "site.ycsb.Client", "-t"));
    properties.forEach((key, value) -> arguments.addAll(List.of("-p", key + "=" + value)));
    this.samples = samples;
    this.log = log;
    this.jvm = cluster.startClient("YCSB", arguments, log);
  }

  /** Waits until the client has warmed itself and the cluster up. */
  public void awaitReady() throws IOException {
    Wait.until("YCSB to warm up: see " + log, LIMIT, () -> jvm.hasPrinted(PacedWorkload.READY));
  }

  /** Starts the traffic, and returns the time of day at which it did, in milliseconds. */
  public long go() throws IOException {
    jvm.sendLine();
    return System.currentTimeMillis();
  }

  /** Ends the traffic, once the operations that were due are over, and returns them all. */
  public List<Operation> end() throws IOException {
    jvm.checkAlive();
    jvm.endInput();
    return operations();
  }

  /** Throws if the client has ended. */
  public void checkAlive() throws IOException {
    jvm.checkAlive();
  }

  /** Whether the last operation is over. */
  public boolean finished() throws IOException {
    return jvm.hasPrinted(PacedWorkload.FINISHED);
  }

  /** Waits for the client to end. YCSB exits with 0 after a crash too, which this detects. */
  public Samples samples() throws IOException {
    return Samples.of(operations());
  }

  private List<Operation> operations() throws IOException {
    jvm.awaitSuccess(LIMIT);
    if (!finished() || !Files.exists(samples)) {
      throw new IOException("YCSB measured nothing: see " + log);
    }
    return Operation.parse(Files.readAllLines(samples));
  }

  @Override
  public void close() throws IOException {
    jvm.close();
  }
}
