package dev.headway.datanode;

import dev.headway.client.ClientName;
import dev.headway.client.Tag;
import dev.headway.core.TenantId;
import dev.headway.disk.NoDescriptorException;
import dev.headway.disk.OpenFile;
import dev.headway.settings.Mode;
import dev.headway.settings.Setting;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.jspecify.annotations.Nullable;

/** What placement may ask of a DataNode's schedulers. */
public final class Scheduling {
  private final Node node;

  private Scheduling(Node node) {
    this.node = node;
  }

  /** Null where Headway is off. */
  public static @Nullable Scheduling of(DataNode datanode) {
    Node node = NodeHooks.node(datanode);
    return node == null ? null : new Scheduling(node);
  }

  /** Headway's settings at the start, with no bad value. */
  public Setting.Source settings() {
    return node.conf::get;
  }

  /** Whether the mode is {@code on}. */
  public boolean isOn() {
    return node.controls.mode() == Mode.ON;
  }

  /** Describes the writer that this thread serves, by its tenant and the {@link Tag} it may use. */
  public <T> T writer(String clientName, BiFunction<TenantId, ClientName, T> describe) {
    // The write itself counts what is denied.
    Requester requester =
        node.tuning().claims.check(WriteHooks.asking(ClientName.parse(clientName)), new Counters());
    return describe.apply(requester.tenant(), requester.client);
  }

  /** How many streams and requests want a volume's disk; 0 if it is not scheduled. */
  public int workWaiting(FsVolumeSpi volume) {
    Volume known = node.volumes.of(volume);
    Gate gate = known == null ? null : known.gate;
    return gate == null ? 0 : gate.lockedGet(gate::streams) + gate.waiters();
  }

  public long turnBytes() {
    return node.tuning().limits.turnBytes();
  }

  /** Writes a file's dirty range out in the turns of {@code system}, if its disk has turns. */
  public void writeOut(FsVolumeSpi volume, OpenFile file, long offset, long bytes)
      throws IOException {
    Volume known = node.volumes.of(volume);
    if (known != null && known.gate != null) {
      new SystemWrite(known.gate, known.ioStats, node.sizes.chunkBytes, file, offset, bytes).run();
    }
  }

  /** Waits until {@code system} may sync on a volume's disk. Closing the result ends the sync. */
  public Closeable beforeSync(FsVolumeSpi volume, long blockId) throws IOException {
    Volume known = node.volumes.of(volume);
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
  public Closeable leaseDescriptors(int count, Runnable onRecall) throws NoDescriptorException {
    return node.descriptors.takeSlow(count, onRecall);
  }

  /** Gives the status all the present reasons why placement is off, and logs each new one. */
  public void placementIsOff(List<String> reasons) {
    List<String> before = node.placementOff;
    node.placementOff = reasons;
    for (String reason : reasons) {
      if (!before.contains(reason)) {
        Counters.LOG.warn("Headway's {}.", reason);
      }
    }
  }

  public void add(Counter counter, long amount) {
    node.counters.add(counter, amount);
  }

  /** Counts a fault, and logs the first of its kind. {@code what} is fixed text. */
  public void fault(String what, Throwable cause) {
    node.counters.fault(what, cause);
  }
}
