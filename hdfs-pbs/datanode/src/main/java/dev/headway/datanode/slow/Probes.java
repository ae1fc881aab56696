package dev.headway.datanode.slow;

import dev.headway.core.dispatch.ServiceClass;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.Permit;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.Volume;
import dev.headway.disk.DirectReader;
import dev.headway.disk.OpenFile;
import dev.headway.profile.ScatteredReads;
import dev.headway.threads.DaemonThreads;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hdfs.protocol.Block;

/**
 * Reads of slow disks, by which they can show that they have recovered. Each has a thread for which
 * nobody waits, and a disk has one at a time. They are measured as any other work is.
 */
public final class Probes {
  /** Small blocks lie side by side, and soon all in the drive's cache. */
  private static final long LEAST_BLOCK_BYTES = 8 << 20;

  private static final int TRIES = 32;

  private final ScatteredReads blocks;
  private final DescriptorShare descriptors;
  private final Counters counters;
  private final DaemonThreads threads = new DaemonThreads("headway-probe");
  private final Set<ScheduledDisk> underWay = ConcurrentHashMap.newKeySet();

  public Probes(ScatteredReads blocks, DescriptorShare descriptors, Counters counters) {
    this.blocks = blocks;
    this.descriptors = descriptors;
    this.counters = counters;
  }

  void start(ScheduledDisk disk, List<Volume> onIt, int bytes) {
    Volume volume = onIt.get(ThreadLocalRandom.current().nextInt(onIt.size()));
    if (underWay.add(disk)) {
      threads.newThread(() -> probe(disk, volume, bytes)).start();
    }
  }

  @SuppressWarnings("try") // The lease is only held.
  private void probe(ScheduledDisk disk, Volume volume, int bytes) {
    try (Closeable lease = descriptors.takeSlow(ScatteredReads.DESCRIPTORS, () -> {})) {
      for (int i = 0; i < TRIES; i++) {
        Optional<Path> block = blocks.anyBlock(volume.folder);
        if (block.isPresent() && Files.size(block.get()) >= LEAST_BLOCK_BYTES) {
          read(volume, block.get(), bytes);
          return;
        }
      }
    } catch (IOException e) {
      // Blocks come and go, and errors are for Hadoop to find.
      Counters.LOG.debug("Cannot probe {}", volume.folder, e);
    } catch (RuntimeException | LinkageError e) {
      counters.fault("could not probe a slow disk", e);
    } finally {
      underWay.remove(disk);
    }
  }

  private static void read(Volume volume, Path block, int bytes) throws IOException {
    long blockId = Block.filename2id(String.valueOf(block.getFileName()));
    Permit permit = new Permit(volume, Requester.SYSTEM, blockId, Long.MAX_VALUE);
    try (OpenFile file = OpenFile.open(block)) {
      long offset =
          ThreadLocalRandom.current().nextLong(Math.max(1, file.sizeBytes() / bytes)) * bytes;
      byte[] into = new byte[bytes];
      permit.enter(ServiceClass.LOW_WORK, offset, bytes);
      DirectReader.read(file, offset, into);
    } finally {
      permit.leave();
    }
  }
}
