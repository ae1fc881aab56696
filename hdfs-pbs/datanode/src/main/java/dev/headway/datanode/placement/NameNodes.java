package dev.headway.datanode.placement;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.util.VersionUtil;

/**
 * Which block pools may have placed blocks, by the releases that their NameNodes report.
 *
 * <p>When a client asks for one node to mend a pipeline, a NameNode without Apache's HDFS-16182
 * adds one for each replica that is off its storage policy as well. The client refuses that answer,
 * and its write fails. No call that a DataNode may make shows this, so the release has to tell.
 */
public final class NameNodes {
  private static final class Report {
    final String poolId;
    final String address;
    final String release;

    Report(String poolId, String address, String release) {
      this.poolId = poolId;
      this.address = address;
      this.release = release;
    }
  }

  private final Consumer<List<String>> objections;

  @GuardedBy("this")
  private final Map<Object, Report> byConnection = new HashMap<>();

  private volatile Set<String> fitPools = new HashSet<>();
  private volatile Set<String> unfitPools = new HashSet<>();

  /** After each change, {@code objections} gets a sentence for each NameNode that lacks the fix. */
  NameNodes(Consumer<List<String>> objections) {
    this.objections = objections;
  }

  static boolean hasFix(String release) {
    return VersionUtil.compareVersions(release, release.startsWith("3.2.") ? "3.2.4" : "3.3.2")
        >= 0;
  }

  /** A DataNode registers anew with a NameNode that has restarted, as after an upgrade. */
  public synchronized void registering(
      Object connection, String poolId, String address, String release) {
    byConnection.put(connection, new Report(poolId, address, release));
    judge();
  }

  public synchronized void disconnected(Object connection) {
    byConnection.remove(connection);
    judge();
  }

  /** A standby counts as the active NameNode does, since it may take over at any time. */
  boolean allowPlacement(String poolId) {
    return fitPools.contains(poolId);
  }

  /** The pools that have a NameNode without the fix. */
  Set<String> unfitPools() {
    return unfitPools;
  }

  @GuardedBy("this")
  private void judge() {
    Set<String> fit = new HashSet<>();
    Set<String> unfit = new HashSet<>();
    List<String> sentences = new ArrayList<>();
    for (Report report : byConnection.values()) {
      if (hasFix(report.release)) {
        fit.add(report.poolId);
      } else {
        unfit.add(report.poolId);
        sentences.add(
            ("placement is off for " + report.poolId + ", since its NameNode " + report.address)
                + (" runs Hadoop " + report.release + ", on which a write to a placed block fails")
                + " when a node is down (HDFS-16182): upgrade that NameNode to 3.2.4, or to 3.3.2"
                + " or later, or unset headway.placement");
      }
    }
    fit.removeAll(unfit);
    fitPools = fit;
    unfitPools = unfit;
    sentences.sort(null);
    objections.accept(sentences);
  }
}
