package dev.headway.datanode.hooks;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.core.health.Condition;
import dev.headway.datanode.disk.Volume;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.hdfs.server.protocol.SlowDiskReports;
import org.apache.hadoop.hdfs.server.protocol.SlowDiskReports.DiskOp;
import org.jspecify.annotations.Nullable;

/** Keeps new blocks off slow and frozen disks, and adds those to Hadoop's own report. */
public final class SlowDiskHooks {
  private static final double MILLI_NANOS = 1e6;

  /** The DataNode whose heartbeat this thread is about to send. */
  private static final ThreadLocal<@Nullable DataNode> BEATING = new ThreadLocal<>();

  private SlowDiskHooks() {}

  /** The volumes that may get a new block: the very list if none is slow, or if all are. */
  public static <V extends FsVolumeSpi> List<V> withoutSlow(List<V> offered) {
    Node node = offered.size() < 2 ? null : VolumeNodes.of(offered.get(0));
    if (node == null) {
      return offered;
    }
    List<V> well = new ArrayList<>(offered);
    well.removeIf(volume -> conditionOf(node, volume).isBad());
    return well.isEmpty() || well.size() == offered.size() ? offered : well;
  }

  /** The DataNode's attribute {@code SlowDisks}. Hadoop's own is null without its profiling. */
  public static @Nullable String listed(DataNode datanode, @Nullable String hadoops)
      throws IOException {
    Set<String> names = new TreeSet<>(slowOn(datanode).keySet());
    if (names.isEmpty()) {
      return hadoops;
    }
    ObjectMapper json = new ObjectMapper();
    if (hadoops != null) {
      Collections.addAll(names, json.readValue(hadoops, String[].class));
    }
    return json.writeValueAsString(names);
  }

  public static void beating(DataNode datanode) {
    BEATING.set(datanode);
  }

  /** What a heartbeat reports. Hadoop's own findings are in one heartbeat every 30 minutes. */
  public static SlowDiskReports reported(SlowDiskReports hadoops) throws IOException {
    DataNode datanode = BEATING.get();
    BEATING.remove();
    Map<String, Map<DiskOp, Double>> disks =
        datanode == null ? Collections.emptyMap() : slowOn(datanode);
    if (disks.isEmpty()) {
      return hadoops;
    }
    hadoops.getSlowDisks().forEach(disks::putIfAbsent);
    return SlowDiskReports.create(disks);
  }

  /** The milliseconds of a read, by Hadoop's name for each volume that is slow. */
  private static Map<String, Map<DiskOp, Double>> slowOn(DataNode datanode) throws IOException {
    Map<String, Map<DiskOp, Double>> slow = new HashMap<>();
    Node node = NodeHooks.node(datanode);
    FsDatasetSpi<?> dataset = datanode.getFSDataset();
    if (node == null || dataset == null) {
      return slow;
    }
    try (FsDatasetSpi.FsVolumeReferences volumes = dataset.getFsVolumeReferences()) {
      for (FsVolumeSpi volume : volumes) {
        Condition condition = conditionOf(node, volume);
        if (condition.isBad()) {
          slow.put(
              volume.getBaseURI().getPath(),
              Collections.singletonMap(DiskOp.READ, condition.readNanos() / MILLI_NANOS));
        }
      }
    }
    return slow;
  }

  private static Condition conditionOf(Node node, FsVolumeSpi hadoops) {
    Volume volume = node.volumes.of(hadoops);
    return volume == null ? Condition.WELL : volume.readClock.condition();
  }
}
