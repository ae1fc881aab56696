package dev.headway.datanode.placement;

import dev.headway.datanode.admin.Controls;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.SystemSync;
import dev.headway.datanode.disk.Volume;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.datanode.write.SystemWrite;
import dev.headway.disk.NoDescriptorException;
import dev.headway.disk.OpenFile;
import dev.headway.settings.Mode;
import dev.headway.status.Counter;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.LongSupplier;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;

/** What placement may ask of a DataNode's schedulers. */
public final class Scheduling {
  private final Controls controls;
  private final Volumes volumes;
  private final DescriptorShare descriptors;
  private final Counters counters;
  private final LongSupplier clock;

  public Scheduling(
      Controls controls,
      Volumes volumes,
      DescriptorShare descriptors,
      Counters counters,
      LongSupplier clock) {
    this.controls = controls;
    this.volumes = volumes;
    this.descriptors = descriptors;
    this.counters = counters;
    this.clock = clock;
  }

  long nanoTime() {
    return clock.getAsLong();
  }

  /** Whether the mode is {@code on}. */
  boolean isOn() {
    return controls.mode() == Mode.ON;
  }

  /** How much a volume's disk is in demand; 0 if it is not scheduled. */
  double pressure(FsVolumeSpi volume) {
    Volume known = volumes.of(volume);
    return known == null || known.scheduled == null ? 0 : known.scheduled.load().pressure();
  }

  long turnBytes() {
    return controls.tuning().limits.turnBytes();
  }

  /** Writes a file's dirty range out in the turns of {@code system}, if its disk has turns. */
  void writeOut(FsVolumeSpi volume, OpenFile file, long offset, long bytes) throws IOException {
    Volume known = volumes.of(volume);
    if (known != null && known.scheduled != null) {
      new SystemWrite(known.scheduled, known.ioStats, file, offset, bytes).run();
    }
  }

  /** Waits until {@code system} may sync on a volume's disk. Closing the result ends the sync. */
  Closeable beforeSync(FsVolumeSpi volume, long blockId) throws IOException {
    Volume known = volumes.of(volume);
    if (known == null) {
      return () -> {};
    }
    return new SystemSync(known, blockId, 0);
  }

  /**
   * Leave to open some files, until the result is closed. After {@code onRecall}, close them soon.
   *
   * @throws NoDescriptorException if Hadoop may need them, which {@link #fault} does not count
   */
  Closeable leaseDescriptors(int count, Runnable onRecall) throws NoDescriptorException {
    return descriptors.takeSlow(count, onRecall);
  }

  void add(Counter counter, long amount) {
    counters.add(counter, amount);
  }

  /** Counts a fault, and logs the first of its kind. {@code what} is fixed text. */
  void fault(String what, Throwable cause) {
    counters.fault(what, cause);
  }
}
