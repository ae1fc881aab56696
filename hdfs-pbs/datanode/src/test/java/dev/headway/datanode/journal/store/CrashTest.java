package dev.headway.datanode.journal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.datanode.journal.store.Workload.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Seeded kills and power cuts, simulated over the real journal and real files. A seed fixes the
 * operations and the step of the crash. The logs' threads can still shift that by a write.
 */
class CrashTest {
  private static final int SEEDS = Integer.getInteger("journal.seeds", 240);
  private static final int OPERATIONS = 70;

  @TempDir Path folder;

  private final Map<String, Integer> seen = new TreeMap<>();

  @Test
  void noAcknowledgedByteIsLostAndNothingComesBack() throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Path root = folder.resolve("seed" + seed);
      crashAndReplay(new TestNode(root), seed);
      FileUtil.fullyDelete(root.toFile());
    }

    System.out.println("Crashes: " + seen);
    assertThat(seen)
        .containsKeys(
            "power cut, WRITING",
            "power cut, CLEAN_UP",
            "power cut, STOP",
            "power cut, REPLAY",
            "kill, WRITING",
            "kill, CLEAN_UP",
            "kill, REPLAY",
            "of these: replicas were set aside",
            "of these: tore a write to a log",
            "of these: replay found a torn batch",
            "of these: after a log had been full");
    assertThat(seen.get("of these: data was missing before replay")).isGreaterThan(SEEDS / 4);
  }

  private void crashAndReplay(TestNode node, int seed) throws IOException {
    // Neighbouring seeds would give Random nearly the same first numbers.
    Random random = new Random(new SplittableRandom(seed).nextLong());
    boolean powerCut = seed % 4 != 0;
    node.logBytes = (random.nextInt(3) == 0 ? 96 : 256) << 10;
    CrashingMedia media = new CrashingMedia(node, random.nextLong(), powerCut);
    Workload workload = new Workload(node, media, random.nextLong());
    Map<Long, Workload.Promise> promises = new HashMap<>();
    media.atCrash =
        () -> {
          promises.putAll(workload.promises);
          note(kind(powerCut) + workload.phase, true);
          note("of these: tore a write to a log", powerCut && media.isWritingLog);
          note("of these: after a log had been full", node.count(Host.Count.OVERFLOWS) > 0);
        };
    switch (seed % 7) {
      case 0, 1 -> media.crashAfter(random.nextInt(150), () -> true);
      case 2, 3 -> media.crashAfter(random.nextInt(35), () -> media.isWritingLog);
      case 4, 5 -> media.crashAfter(random.nextInt(12), () -> workload.phase == Phase.CLEAN_UP);
      default -> media.crashAfter(random.nextInt(10), () -> workload.phase == Phase.STOP);
    }
    workload.run(OPERATIONS);
    media.crash();
    node.abandon();
    media.restore();
    assertThat(node.faults).as("faults of seed %d", seed).isEmpty();
    note("of these: data was missing before replay", !broken(promises).isEmpty());
    List<Path> names = blockFiles(node.root).stream().map(Path::getFileName).toList();

    for (Map.Entry<Long, Workload.Promise> promise : promises.entrySet()) {
      if (isListed(promise) || promise.getValue().bytes() == 0) {
        continue;
      }
      assertThat(lacking(promise)).as("what stock may load, of seed %d", seed).isEmpty();
    }
    boolean losesLog = seed % 5 == 0;
    if (losesLog) {
      Files.delete(node.ssdLog());
    }

    for (int crashes = random.nextInt(3); crashes > 0; crashes--) {
      crashInReplay(node, random, losesLog);
    }
    Report report = node.drainAtStart();

    assertThat(node.isMarked()).isFalse();
    if (losesLog) {
      note("of these: replicas were set aside", node.volumes.stream().anyMatch(SetAside::isOn));
      for (Map.Entry<Long, Workload.Promise> promise : promises.entrySet()) {
        if (!SetAside.on(promise.getValue().volume()).has(TestNode.POOL, promise.getKey(), 0)) {
          assertThat(lacking(promise)).as("what is served, of seed %d", seed).isEmpty();
        }
      }
    } else {
      assertThat(report.problems()).as("problems of seed %d", seed).isEmpty();
      assertThat(node.volumes).noneMatch(SetAside::isOn);
      assertThat(broken(promises)).as("promises of seed %d", seed).isEmpty();
    }
    assertThat(blockFiles(node.root))
        .as("files of seed %d", seed)
        .extracting(Path::getFileName)
        .containsExactlyInAnyOrderElementsOf(names);
    note("of these: replay found a torn batch", report.notes().toString().contains("torn"));
  }

  private static boolean isListed(Map.Entry<Long, Workload.Promise> promise) throws IOException {
    return Guard.listed(promise.getValue().volume()).stream()
        .anyMatch(replica -> replica.blockId == promise.getKey());
  }

  /** Without a log, a partial last chunk is as exposed as on stock. */
  private static List<String> lacking(Map.Entry<Long, Workload.Promise> entry) throws IOException {
    Workload.Promise all = entry.getValue();
    int inWholeChunks = all.bytes() - all.bytes() % TestBlock.CHUNK;
    return broken(
        Map.of(
            entry.getKey(),
            new Workload.Promise(
                all.volume(), all.content(), inWholeChunks, all.leastStamp(), all.isFinalized())));
  }

  private void crashInReplay(TestNode node, Random random, boolean lostLog) throws IOException {
    boolean powerCut = random.nextInt(4) != 0;
    CrashingMedia media = new CrashingMedia(node, random.nextLong(), powerCut);
    media.crashAfter(random.nextInt(10), () -> true);
    Report report = Drain.run(node.volumes, Optional.of(node.ssd), Drain.Occasion.START, media);
    assertThat(report.problems()).allMatch(problem -> lostLog);
    note(kind(powerCut) + (media.hasCrashed() ? "REPLAY" : "just after replay"), true);
    media.crash();
    media.restore();
  }

  private static List<String> broken(Map<Long, Workload.Promise> promises) throws IOException {
    List<String> broken = new ArrayList<>();
    for (Map.Entry<Long, Workload.Promise> entry : promises.entrySet()) {
      Workload.Promise promise = entry.getValue();
      String name = "blk_" + entry.getKey();
      byte[] found = new byte[0];
      for (Path file : blockFiles(promise.volume())) {
        String[] parts = file.getFileName().toString().split("[_.]");
        if (parts.length == 4
            && name.equals("blk_" + parts[1])
            && Long.parseLong(parts[2]) >= promise.leastStamp()) {
          boolean isServed = !promise.isFinalized() || file.toString().contains("/finalized/");
          Path block = file.resolveSibling(name);
          found = isServed && Files.exists(block) ? TestBlock.readable(block, file) : found;
        }
      }
      if (found.length < promise.bytes()) {
        broken.add(name + " has " + found.length + " of " + promise.bytes() + " synced bytes");
      } else if (found.length > promise.content().length
          || !Arrays.equals(found, Arrays.copyOf(promise.content(), found.length))) {
        broken.add(name + " has bytes that are not its own");
      }
    }
    return broken;
  }

  private static List<Path> blockFiles(Path folder) {
    return CrashingMedia.filesIn(folder).stream()
        .filter(file -> file.getFileName().toString().startsWith("blk_"))
        .sorted()
        .toList();
  }

  private static String kind(boolean powerCut) {
    return powerCut ? "power cut, " : "kill, ";
  }

  private synchronized void note(String what, boolean happened) {
    if (happened) {
      seen.merge(what, 1, Integer::sum);
    }
  }
}
