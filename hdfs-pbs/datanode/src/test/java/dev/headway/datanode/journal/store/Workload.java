package dev.headway.datanode.journal.store;

import dev.headway.core.journal.Steering;
import dev.headway.core.journal.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Does at random all that a DataNode does to replicas, and keeps what it has promised. */
final class Workload {
  /**
   * What must be readable on this volume, and all that may be.
   *
   * @param leastStamp an older one would be from before a truncation
   */
  record Promise(Path volume, byte[] content, int bytes, long leastStamp, boolean isFinalized) {}

  /** What the DataNode was doing. */
  enum Phase {
    WRITING,
    CLEAN_UP,
    STOP
  }

  private static final int MOST_BLOCKS = 5;

  /** Guarded by the media's lock. */
  final Map<Long, Promise> promises = new HashMap<>();

  volatile Phase phase = Phase.WRITING;

  private final TestNode node;
  private final CrashingMedia media;
  private final Random random;
  private final List<TestBlock> blocks = new ArrayList<>();

  /** Blocks whose partial last chunk has no tail in a log, and so is as exposed as on stock. */
  private final Set<TestBlock> exposed = new HashSet<>();

  private long nextId = 1;

  Workload(TestNode node, CrashingMedia media, long seed) throws IOException {
    this.node = node;
    this.media = media;
    this.random = new Random(seed);
    node.start(anyLog(new Random(seed)), media);
    media.beforeBlockSync = this::writeMeanwhile;
  }

  /** Works for this many operations and then stops cleanly, unless the crash comes first. */
  void run(int operations) throws IOException {
    for (int i = 0; i < operations && !media.hasCrashed(); i++) {
      operate();
      media.step();
    }
    phase = Phase.STOP;
    node.journal.close();
    node.journal.cleaner.cleanUp();
  }

  private void operate() throws IOException {
    int dice = random.nextInt(100);
    if (blocks.isEmpty() || (dice < 10 && blocks.size() < MOST_BLOCKS)) {
      change(() -> blocks.add(new TestBlock(node, nextId++, node.volumes.get(dice % 2))));
      return;
    }
    TestBlock block = blocks.get(random.nextInt(blocks.size()));
    if (dice >= 94) {
      phase = Phase.CLEAN_UP;
      node.journal.cleaner.cleanUp();
      phase = Phase.WRITING;
    } else if (!block.finalized && dice < 86) {
      write(block, dice < 70);
    } else if (!block.finalized && dice < 91) {
      finish(block);
    } else if (dice % 8 < 3) {
      reopen(block);
    } else if (dice % 8 < 6) {
      truncate(block);
    } else if (dice % 8 == 6 && block.finalized) {
      move(block);
    } else {
      delete(block);
    }
  }

  private void writeMeanwhile() throws IOException {
    TestBlock block = blocks.isEmpty() ? null : blocks.get(random.nextInt(blocks.size()));
    if (phase == Phase.CLEAN_UP && block != null && !block.finalized) {
      write(block, random.nextBoolean());
    }
  }

  private void write(TestBlock block, boolean sync) throws IOException {
    int length = 1 + random.nextInt(random.nextBoolean() ? 700 : 24_000);
    int promised = promised(block);
    synchronized (media) {
      if (exposed.contains(block)) {
        promise(block, promised - promised % TestBlock.CHUNK);
      }
      block.write(length);
      promise(block, promised(block));
    }
    if (!sync) {
      return;
    }
    boolean journaled = block.writer.sync();
    long writes = node.count(Host.Count.WRITES);
    if (!journaled) {
      block.syncFiles();
      block.writer.synced();
    }
    if (journaled || node.count(Host.Count.WRITES) > writes) {
      exposed.remove(block);
    } else {
      exposed.add(block);
    }
    promise(block, block.content.length);
  }

  private void finish(TestBlock block) throws IOException {
    boolean journaled = block.writer.finalizing();
    if (random.nextInt(4) == 0) {
      node.journal.cleaner.cleanUp();
    }
    change(
        () -> {
          block.become(true, block.stamp);
          if (journaled) {
            exposed.remove(block);
            promises.put(block.id, whole(block));
          }
        });
    block.writer.close();
  }

  /** An append, or the recovery of a pipeline. */
  private void reopen(TestBlock block) throws IOException {
    node.journal.changing(TestNode.POOL, block.id);
    block.writer.close();
    change(
        () -> {
          block.become(false, block.stamp + 1);
          promise(block, promised(block));
        });
    node.journal.changed(TestNode.POOL, block.id);
    block.open();
    exposed.add(block);
  }

  /**
   * Hadoop syncs no truncation, so nothing is promised until the filesystem has got round to it.
   */
  private void truncate(TestBlock block) throws IOException {
    node.journal.changing(TestNode.POOL, block.id);
    block.writer.close();
    change(
        () -> {
          promises.remove(block.id);
          block.become(true, block.stamp + 1);
          block.truncate(random.nextInt(block.content.length + 1));
        });
    node.journal.changed(TestNode.POOL, block.id);
    settle(block);
  }

  private void move(TestBlock block) throws IOException {
    List<Path> source = List.of(block.blockFile(), block.metaFile());
    change(
        () -> {
          block.volume = node.volumes.get(1 - node.volumes.indexOf(block.volume));
          block.store();
        });
    settle(block);
    remove(source);
  }

  private void delete(TestBlock block) throws IOException {
    block.writer.close();
    blocks.remove(block);
    change(() -> promises.remove(block.id));
    remove(List.of(block.blockFile(), block.metaFile()));
  }

  private void settle(TestBlock block) throws IOException {
    block.syncFiles();
    media.sync(block.blockFile().getParent());
    change(() -> promises.put(block.id, whole(block)));
  }

  private static Promise whole(TestBlock block) {
    return new Promise(block.volume, block.content, block.content.length, block.stamp, true);
  }

  private void remove(List<Path> files) throws IOException {
    change(
        () -> {
          for (Path file : files) {
            Files.delete(file);
          }
        });
  }

  private int promised(TestBlock block) {
    synchronized (media) {
      return promises.containsKey(block.id) ? promises.get(block.id).bytes() : 0;
    }
  }

  private void promise(TestBlock block, int bytes) {
    synchronized (media) {
      long stamp = promises.containsKey(block.id) ? promises.get(block.id).leastStamp() : 0;
      promises.put(block.id, new Promise(block.volume, block.content, bytes, stamp, false));
    }
  }

  private void change(CrashingMedia.Action action) throws IOException {
    synchronized (media) {
      action.run();
      media.noteNames();
    }
  }

  /** Scatters one replica's records over all logs, and pads and diverts now and then. */
  private static Steering anyLog(Random random) {
    return new Steering() {
      @Override
      public int choose(int bytes, Logs logs, long nowNanos) {
        return random.nextInt(logs.count());
      }

      @Override
      public Step next(int log, Logs logs, long nowNanos) {
        int dice = log == SSD || logs.waitingBytes(log) == 0 ? -1 : random.nextInt(8);
        return switch (dice) {
          case 0 -> Step.pad(8192);
          case 1 -> Step.divert();
          default -> Steering.super.next(log, logs, nowNanos);
        };
      }
    };
  }
}
