package dev.headway.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headway.core.jobs.JobSize;
import dev.headway.jobs.Notice;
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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** The kernel's own throttling, under whichever version of cgroups this machine has. */
class ThrottlingTest {
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final String READS = "if=in of=/dev/null iflag=direct";
  private static final String WRITES = "if=/dev/zero of=out count=16 oflag=direct conv=notrunc";
  private static final long LEAST = Governor.LEAST_BYTES_PER_SECOND;

  private static final Map<String, Notice> SIZES =
      Map.of("application_1_0001", notice(1, 1L << 40), "application_1_0002", notice(2, 1L << 48));

  @TempDir Path folder;
  private final Tally tally = new Tally();
  private final List<Running> running = new ArrayList<>();
  private Rig rig;
  private Governor governor;
  private DataNodeView view = DataNodeView.NONE;
  private String mode = "on";
  private String key = "headway.shares";
  private String value = "* cap=1%";
  private long skippedNanos;

  @BeforeEach
  void setUp(TestInfo test) throws IOException {
    assumeTrue(Files.isWritable(Path.of("/dev/loop-control")), "this needs root and loop devices");
    rig = new Rig(folder, test.getTags().contains("ordered") ? "ordered" : "writeback");
    governor = new Governor(cgroups(), List.of(rig.disk), tally);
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
  void theLongerJobIsMovedAndThrottledUntilTheShorterIsKilled() throws Exception {
    key = "headway.jobs.ranking";
    value = "steep";
    Running shorter = start(1, WRITES);
    Running longer = start(2, READS);
    Path home = rig.folderOf(longer);
    stepUntil(
        () ->
            !rig.limits().isEmpty()
                && rig.limits().stream().allMatch(l -> l.startsWith(longer.id)));
    assertThrottled(false);

    rig.kill(shorter);
    running.remove(shorter);
    stepUntil(() -> rig.limits().isEmpty());
    awaitFast(false);

    skippedNanos = Duration.ofSeconds(11).toNanos();
    stepUntil(() -> rig.cgroups().isEmpty());
    assertThat(rig.folderOf(longer)).isEqualTo(home);
  }

  @Test
  void besideHighReadsAndWithoutRanksNobodyIsWatchedOrMoved() throws Exception {
    key = "headway.jobs.ranking";
    value = "off";
    start(1, WRITES);
    start(2, READS);
    stepWhileItMoves(false);

    assertThat(tally.get(Tally.Metric.CONTAINERS)).isZero();
    assertThat(rig.cgroups()).isEmpty();
  }

  @Test
  void aCapOnSpillsHoldsOnlyWhileTheDataNodeIsSeenInTheModeOn() throws Exception {
    // Version 1 does not know whose a dirty page is.
    boolean buffered = rig.hierarchy.version() == Version.V2;
    start(
        1,
        "if=/dev/zero of=out count=2 " + (buffered ? "conv=fsync" : "oflag=direct") + "; rm out");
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

    governor.step(running, SIZES, DataNodeView.NONE, System.nanoTime());
    assertThat(rig.limits()).isEmpty();
    awaitFast(true);
  }

  @Test
  @Tag("ordered")
  void writesThatAJournalWouldWaitForAreNeverLimited() throws Exception {
    Running writer = start(1, WRITES);
    Path home = rig.folderOf(writer);
    Running reader = start(2, READS);
    stepUntil(() -> !rig.limits().isEmpty());
    stepWhileItMoves(true);

    assertThat(rig.folderOf(writer)).isEqualTo(home);
    assertThat(rig.limits())
        .singleElement()
        .asString()
        .startsWith(reader.id)
        .doesNotContain("wbps=1");
  }

  @Test
  void aJvmStaysWhereItIsWhileItsChildIsLimited() throws Exception {
    String loop = "while :; do dd bs=256k status=none " + READS + "; done";
    Running mixed = rig.running(1, "exec ./java -c \"sh -c '" + loop + "' & wait\"");
    Running quiet = rig.running(2, "./java -c 'sleep 600; :'; :");
    running.addAll(List.of(mixed, quiet));
    Path home = rig.folderOf(mixed);
    stepUntil(() -> !rig.limits().isEmpty());
    step();

    assertThrottled(false);
    assertThat(rig.limits()).allMatch(limit -> limit.startsWith(mixed.id));
    assertThat(rig.folderOf(mixed)).isEqualTo(home);
    assertThat(rig.folderOf(quiet)).isEqualTo(home);
  }

  @Test
  void aContainerIsNotMovedOutOfTheDaemonsOwnLimits() throws Exception {
    Path own = Files.createDirectories(rig.hierarchy.folder(rig.cgroup + "/daemon"));
    if (rig.hierarchy.version() == Version.V2) {
      Files.writeString(own.resolve("../../cgroup.subtree_control"), "+memory");
      Files.writeString(own.resolve("../cgroup.subtree_control"), "+memory");
      Files.writeString(own.resolve("memory.max"), "1G");
    } else {
      Files.writeString(
          own.resolve("blkio.throttle.read_bps_device"), rig.disk.number + " 99000000");
    }
    String enter = "echo $$ >" + own + "/cgroup.procs; ";
    Running container =
        rig.running(1, enter + "while :; do dd bs=256k status=none " + READS + "; done");

    Process daemon =
        doomed(List.of("sh", "-c", enter + "exec \"$@\"", "sh"), container.pid.get().orElseThrow());
    assertThat(said(daemon))
        .anyMatch(line -> line.contains("it would be free of " + own))
        .endsWith("refused 1");
    assertThat(rig.folderOf(container)).isEqualTo(own);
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
    Running container = start(1, READS);
    Path home = rig.folderOf(container);
    String pid = container.pid.get().orElseThrow();
    Process daemon = doomed(List.of(), pid);
    assertThat(said(daemon)).endsWith("refused 0");
    assertThat(rig.limits()).isNotEmpty();
    daemon.destroyForcibly();
    await().atMost(PATIENCE).ignoreExceptions().until(() -> rig.cgroups().size() == 1);
    assertThat(rig.folderOf(container)).isEqualTo(home);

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
    assertThat(rig.folderOf(container)).isEqualTo(home);
  }

  @Test
  void anotherUsersContainersAreRefusedInOneLineAndNotTouched() throws Exception {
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
                    .contains("cannot limit", "headway.jobs.cgroup", "another user"))
        .endsWith("refused 2");
    assertThat(rig.cgroups()).isEmpty();
  }

  private static Notice notice(int job, long bytes) {
    return new Notice("application_1_000" + job, JobSize.of(JobSize.Source.DECLARED, bytes), 0);
  }

  private Cgroups cgroups() throws IOException {
    return new Cgroups(rig.hierarchy, rig.cgroup, List.of(rig.disk.number), folder.resolve("undo"));
  }

  private Running start(int job, String operands) throws IOException {
    Running container = rig.container(job, operands);
    running.add(container);
    return container;
  }

  private Process doomed(List<String> prefix, String... pids) throws IOException {
    List<String> command = new ArrayList<>(prefix);
    command.addAll(Doomed.command(rig.cgroup, "" + rig.mount, "" + folder.resolve("undo")));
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
    long nowNanos = System.nanoTime() + skippedNanos;
    view = view.then(Rig.status(rig.disk.name, mode, key, value), nowNanos);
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

  /** Some steps, with far more than a limit's worth of I/O between them. */
  private void stepWhileItMoves(boolean writes) throws IOException {
    for (int i = 0; i < 3; i++) {
      awaitCompleted(rig.completedBytes(writes) + 8 * LEAST, writes);
      step();
    }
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
