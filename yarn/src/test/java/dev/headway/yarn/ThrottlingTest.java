package dev.headway.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headway.core.jobs.JobSize;
import dev.headway.jobs.Notice;
import dev.headway.status.DataNodeStatus;
import dev.headway.yarn.cgroup.Cgroups;
import dev.headway.yarn.cgroup.Version;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The kernel's own throttling, under whichever version of cgroups this machine has. */
class ThrottlingTest {
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final String READS = "if=in of=/dev/null iflag=direct";
  private static final long LEAST = Governor.LEAST_BYTES_PER_SECOND;

  /** A DataNode whose disk is so slow that any limit is the least one. */
  private static final String STATUS =
      """
      {"format": 1, "mode": "%s", "settings": {"headway.jobs.ranking": "steep"},
       "disks": [{"name": "%s", "sequential_bytes_per_second": 1000000,
                  "priorities": [{"name": "high", "read_bytes_total": %d}]}]}""";

  private static final Map<String, Notice> SIZES =
      Map.of("application_1_0001", notice(1, 1L << 40), "application_1_0002", notice(2, 1L << 48));

  @TempDir Path folder;
  private final Tally tally = new Tally();
  private final List<Running> running = new ArrayList<>();
  private Rig rig;
  private Governor governor;
  private DataNodeView view = DataNodeView.NONE;
  private String mode = "on";
  private boolean highReads;
  private long highBytes;
  private long skippedNanos;

  @BeforeEach
  void setUp() throws IOException {
    assumeTrue(Files.isWritable(Path.of("/dev/loop-control")), "this needs root and loop devices");
    rig = new Rig(folder);
    governor = new Governor(cgroups(), Map.of(rig.disk, rig.device), key -> null, tally);
  }

  @AfterEach
  void tearDown() throws IOException {
    try (Rig made = rig) {
      if (made != null) {
        governor.close();
      }
    }
  }

  @Test
  void theLongerJobIsThrottledUntilTheShorterIsKilled() throws Exception {
    Running shorter = start(1, "if=/dev/zero of=out count=16 oflag=direct conv=notrunc");
    Running longer = start(2, READS);
    stepUntil(
        () ->
            !rig.limits().isEmpty()
                && rig.limits().stream().allMatch(l -> l.startsWith(longer.id)));
    assertThrottled(false);

    rig.kill(shorter);
    running.remove(shorter);
    stepUntil(() -> rig.limits().isEmpty());
    awaitFast(false);

    rig.kill(longer);
    running.clear();
    stepUntil(() -> rig.cgroups().size() == 1);
  }

  @Test
  void aLoneJobsSpillsAreThrottledOnlyBesideHighReadsAndInTheModeOn() throws Exception {
    // Version 1 does not know whose a dirty page is.
    boolean buffered = rig.hierarchy.version() == Version.V2;
    start(
        1,
        "if=/dev/zero of=out count=2 " + (buffered ? "conv=fsync" : "oflag=direct") + "; rm out");
    stepUntil(() -> tally.get(Tally.Metric.CONTAINERS) == 1);
    awaitFast(true);
    assertThat(rig.limits()).isEmpty();

    highReads = true;
    stepUntil(() -> tally.get(Tally.Metric.LIMITED) == 1);
    assertThrottled(true);

    mode = "off";
    step();
    assertThat(rig.limits()).isEmpty();
    mode = "on";
    stepUntil(() -> !rig.limits().isEmpty());

    governor.close();
    assertThat(rig.limits()).isEmpty();
    stepUntil(() -> !rig.limits().isEmpty());

    highReads = false;
    skippedNanos = Duration.ofSeconds(11).toNanos();
    step();
    assertThat(rig.limits()).isEmpty();
    awaitFast(true);
  }

  @Test
  void aCgroupThatYarnMadeIsUsedAndLeftInPlace() throws Exception {
    Running container = start(1, READS);
    Path yarns =
        Files.createDirectories(rig.hierarchy.folder(rig.cgroup + "/yarn/" + container.id));
    ProcessHandle first =
        ProcessHandle.of(Long.parseLong(container.pid.get().orElseThrow())).orElseThrow();
    Files.writeString(yarns.resolve("cgroup.procs"), "" + first.pid());
    Files.writeString(
        yarns.resolve("cgroup.procs"), "" + first.children().findAny().orElseThrow().pid());
    highReads = true;
    stepUntil(() -> !rig.limits().isEmpty());
    assertThat(rig.folderOf(container)).isEqualTo(yarns);
    assertThrottled(false);

    rig.kill(container);
    running.clear();
    step();
    assertThat(rig.limits()).isEmpty();
    assertThat(yarns).exists();
  }

  @Test
  void theWatchdogOrElseTheNextStartLiftsWhatAKilledDaemonLeft() throws Exception {
    String pid = start(1, READS).pid.get().orElseThrow();
    Process daemon = doomed(List.of(), pid);
    assertThat(said(daemon)).endsWith("refused 0");
    assertThat(rig.limits()).isNotEmpty();
    daemon.destroyForcibly();
    await().atMost(PATIENCE).until(() -> rig.limits().isEmpty());

    Process second = doomed(List.of(), pid);
    assertThat(said(second)).endsWith("refused 0");
    for (ProcessHandle watchdog : second.children().toList()) {
      watchdog.destroyForcibly();
      watchdog.onExit().join();
    }
    second.destroyForcibly().onExit().join();
    assertThat(rig.limits()).isNotEmpty();
    cgroups();
    assertThat(rig.limits()).isEmpty();
  }

  @Test
  void withNoPermissionItSaysSoOnceAndTouchesNothing() throws Exception {
    List<String> asNobody =
        List.of(
            "setpriv",
            "--reuid=65534",
            "--inh-caps=+dac_read_search",
            "--ambient-caps=+dac_read_search");
    String one = start(1, READS).pid.get().orElseThrow();
    String other = start(2, READS).pid.get().orElseThrow();

    assertThat(said(doomed(asNobody, one, other)))
        .satisfies(
            lines ->
                assertThat(lines)
                    .filteredOn(line -> line.contains("Headway"))
                    .singleElement()
                    .asString()
                    .contains("cannot limit", "headway.jobs.cgroup", "AccessDenied"))
        .endsWith("refused 2");
    assertThat(rig.cgroups()).isEmpty();
  }

  private static Notice notice(int job, long bytes) {
    return new Notice("application_1_000" + job, JobSize.of(JobSize.Source.DECLARED, bytes), 0);
  }

  private Cgroups cgroups() throws IOException {
    return new Cgroups(rig.hierarchy, rig.cgroup, List.of(rig.device), folder.resolve("undo"));
  }

  private Running start(int job, String operands) throws IOException {
    Running container = rig.container(job, operands);
    running.add(container);
    return container;
  }

  private Process doomed(List<String> prefix, String... pids) throws IOException {
    List<String> command = new ArrayList<>(prefix);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Doomed.class.getName()));
    command.addAll(List.of(rig.cgroup, rig.device, folder.resolve("undo").toString()));
    command.addAll(List.of(pids));
    return rig.start(command.toArray(String[]::new));
  }

  private static List<String> said(Process daemon) throws IOException {
    List<String> lines = new ArrayList<>();
    BufferedReader output = daemon.inputReader();
    for (String line = output.readLine();
        line != null;
        line = line.startsWith("refused") ? null : output.readLine()) {
      lines.add(line);
    }
    return lines;
  }

  private void step() throws IOException {
    highBytes += highReads ? 1 : 0;
    long nowNanos = System.nanoTime() + skippedNanos;
    view =
        view.then(
            DataNodeStatus.parse(STATUS.formatted(mode, rig.disk, highBytes)).orElseThrow(),
            nowNanos);
    governor.step(running, SIZES, view, nowNanos);
  }

  private void stepUntil(Callable<Boolean> condition) {
    await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(200))
        .until(
            () -> {
              step();
              return condition.call();
            });
  }

  /** A busy machine can only lower the rate, so this cannot fail for that. */
  private void assertThrottled(boolean writes) throws IOException {
    double rate = rateOver(3 * LEAST, writes);
    System.out.printf(
        "cgroup %s: %.2f MiB/s under a limit of 1%n", rig.hierarchy.version(), rate / LEAST);
    assertThat(rate).isLessThan(1.6 * LEAST);
  }

  private void awaitFast(boolean writes) {
    await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .until(() -> rateOver(3 * LEAST, writes) > 3 * LEAST);
  }

  /** The device's rate while it moves so much, after what was already under way. */
  private double rateOver(long bytes, boolean writes) throws IOException {
    long earlier = rig.completedBytes(writes);
    awaitCompleted(earlier + LEAST, writes);
    long startNanos = System.nanoTime();
    long start = rig.completedBytes(writes);
    awaitCompleted(start + bytes, writes);
    return (rig.completedBytes(writes) - start) * 1e9 / (System.nanoTime() - startNanos);
  }

  private void awaitCompleted(long bytes, boolean writes) {
    await().atMost(PATIENCE).until(() -> rig.completedBytes(writes) >= bytes);
  }
}
