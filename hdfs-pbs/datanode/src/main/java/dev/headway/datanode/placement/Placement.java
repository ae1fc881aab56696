package dev.headway.datanode.placement;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.client.ClientName;
import dev.headway.client.Tag;
import dev.headway.client.internal.Setting;
import dev.headway.core.placement.Allowance;
import dev.headway.core.placement.Classifier;
import dev.headway.core.placement.Packing;
import dev.headway.core.placement.Writer;
import dev.headway.datanode.books.Requester;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.hdfs.ExtendedBlockId;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi.ScanInfo;
import org.jspecify.annotations.Nullable;

/** Placement's state in one DataNode. */
public final class Placement {
  private static final Pattern TASK = Pattern.compile("DFSClient_attempt_\\d+_\\d+_([a-z])_");

  /** The NameNode multiplies by the next file's block size, and HBase's log has twice the usual. */
  private static final int HELD_BACK_PART = 3;

  final Scheduling scheduling;
  final long thresholdBytes;

  final Internals internals;
  public final NameNodes nameNodes;
  public final Changeovers changeovers;
  final Tiers tiers;
  final Moves moves;

  @GuardedBy("this")
  private final Classifier classifier;

  @GuardedBy("this")
  private final Allowance wear;

  /**
   * The NameNode expects each block on the type that it asked for. For one that arrives on the SSD
   * it goes on holding back a whole block of DISK space, for up to 20 minutes, and it sends nothing
   * to a node whose space is all held back.
   */
  @GuardedBy("this")
  private final Allowance heldBack;

  private final long dailyBytes;
  private final long usualBlockBytes;

  /** {@code objections} hears all the present reasons why placement is off for some pool. */
  public Placement(
      DataNode datanode,
      Setting.Source settings,
      Scheduling scheduling,
      Consumer<List<String>> objections)
      throws IOException {
    int reserve = Settings.PLACEMENT_RESERVE.in(settings);
    int highWater = Settings.PLACEMENT_HIGH_WATER.in(settings);
    this.scheduling = scheduling;
    thresholdBytes = Settings.PLACEMENT_PACKING_BYTES.in(settings);
    classifier = new Classifier(thresholdBytes);
    dailyBytes = Settings.PLACEMENT_DAILY_BYTES.in(settings).orElse(Long.MAX_VALUE);
    usualBlockBytes =
        datanode
            .getConf()
            .getLongBytes(DFSConfigKeys.DFS_BLOCK_SIZE_KEY, DFSConfigKeys.DFS_BLOCK_SIZE_DEFAULT);
    wear = new Allowance(Duration.ofDays(1), scheduling.nanoTime());
    heldBack = new Allowance(Duration.ofMinutes(21), scheduling.nanoTime());
    changeovers = new Changeovers(scheduling::nanoTime);
    internals = new Internals(datanode);
    nameNodes = new NameNodes(objections);
    tiers = new Tiers(datanode.getFSDataset(), datanode.getConf(), scheduling, reserve);
    moves = new Moves(internals, scheduling, tiers, changeovers, nameNodes, highWater);
  }

  /** Starts the moves. */
  public void start() {
    moves.start();
  }

  public void stop() {
    moves.stop();
  }

  /** Null for a client's block that is neither placed nor measured. */
  public @Nullable Arrival arrival(ExtendedBlock block, Requester requester, boolean isPlain) {
    // A negative id means an erasure-coded block.
    if (block.getBlockId() < 0
        || !scheduling.isOn()
        || !nameNodes.allowPlacement(block.getBlockPoolId())) {
      return null;
    }
    ClientName client = requester.client;
    Writer writer = new Writer(requester.tenant(), kindOf(client), client.name());
    return new Arrival(this, block, writer, client.tag().kind() == Tag.Kind.WAL, isPlain);
  }

  /**
   * Whether what the directory scanner has noted is only a move's trace. After false, it is at work
   * on the block.
   */
  public boolean hidesFromScanner(String poolId, ScanInfo noted) {
    ExtendedBlockId block = new ExtendedBlockId(noted.getBlockId(), poolId);
    if (!changeovers.enterScan(block)) {
      return true;
    }
    try {
      if (!OldFiles.explain(internals, block, noted)) {
        return false;
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      scheduling.fault("left the old files of a moved block for the next scan", e);
    }
    changeovers.leave(block);
    return true;
  }

  /** Tells logs, flushes, compactions (which are low), map tasks and reduce tasks apart. */
  private static String kindOf(ClientName client) {
    Matcher task = TASK.matcher(client.name());
    String role = task.lookingAt() ? task.group(1) : "";
    return client.tag().kind() + " " + client.tag().priority() + " " + role;
  }

  synchronized boolean isScattered(Writer writer) {
    return classifier.isScattered(writer);
  }

  synchronized void learn(Writer writer, Packing block) {
    classifier.learn(writer, block);
  }

  /** The size that a new block may reach. HBase's asyncfs log does not say. */
  long mostBytes(ExtendedBlock block) {
    return block.getNumBytes() > 0 ? block.getNumBytes() : 2 * usualBlockBytes;
  }

  /** Charges a block its greatest size, so that open blocks cannot pass a limit together. */
  synchronized boolean admit(long mostBytes, long freeDiskBytes, long nowNanos) {
    long heldBytes = Math.max(mostBytes, usualBlockBytes);
    if (!wear.allows(mostBytes, dailyBytes, nowNanos)
        || !heldBack.allows(heldBytes, freeDiskBytes / HELD_BACK_PART, nowNanos)) {
      return false;
    }
    wear.take(mostBytes, nowNanos);
    heldBack.take(heldBytes, nowNanos);
    return true;
  }

  /** Undoes {@link #admit} for a block that Hadoop has kept off the SSD. */
  synchronized void withdraw(long mostBytes, long admittedAtNanos) {
    wear.refund(mostBytes, admittedAtNanos);
    heldBack.refund(Math.max(mostBytes, usualBlockBytes), admittedAtNanos);
  }

  /** Replaces the wear that {@link #admit} charged, if any, by what was written. */
  synchronized void settleWear(long takenBytes, long takenAtNanos, long writtenBytes) {
    wear.take(writtenBytes, scheduling.nanoTime());
    wear.refund(takenBytes, takenAtNanos);
  }
}
