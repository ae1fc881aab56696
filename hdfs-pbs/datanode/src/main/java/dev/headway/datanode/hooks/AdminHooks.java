package dev.headway.datanode.hooks;

import dev.headway.datanode.admin.SiteReading;
import dev.headway.datanode.admin.Tuning;
import dev.headway.datanode.volumes.VolumeFolders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.ReconfigurationException;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.jspecify.annotations.Nullable;

/**
 * What the agent calls for {@code hdfs dfsadmin -reconfig} and {@code headway mode}.
 *
 * <p>Hadoop reads the files anew, and then hands over the changed keys one by one. So that a change
 * is whole, it is judged and made as the files are read, and each key only reports the verdict.
 */
public final class AdminHooks {
  /** Set on the thread that Hadoop makes for one reconfiguration, once it has read the files. */
  private static final ThreadLocal<@Nullable Configuration> RELOADED = new ThreadLocal<>();

  private AdminHooks() {}

  /**
   * Adds the call behind {@code headway mode} to the DataNode's RPC server, and takes up the stored
   * policy and mode. Neither that server nor any volume is in use yet. If this throws, the mode
   * stays off.
   */
  public static void serving(DataNode datanode) throws ReflectiveOperationException {
    Node node = NodeHooks.node(datanode);
    if (node != null) {
      AdminCall.addTo(datanode, node);
      List<Path> volumes = VolumeFolders.volumesIn(datanode.getConf());
      node.policy.start(volumes);
      node.controls.switchServed(volumes);
    }
  }

  /** Hadoop's keys that can be changed live, and ours. */
  public static List<String> reconfigurable(DataNode datanode, Collection<String> stock) {
    List<String> keys = new ArrayList<>(stock);
    if (NodeHooks.node(datanode) != null) {
      Tuning.LIVE.forEach(setting -> keys.add(setting.key()));
    }
    return keys;
  }

  /** Called with the files as they are now. */
  public static void reloaded(DataNode datanode, Configuration conf) {
    Node node = NodeHooks.node(datanode);
    if (node != null) {
      try {
        RELOADED.set(conf);
        node.controls.change(conf);
      } finally {
        if (node.controls.refusal().isPresent()) {
          // After a file fails to parse, the part before the error passes for the whole. Hadoop
          // would take every later key, such as its volumes, for one that has been removed.
          conf.reloadConfiguration();
        }
      }
    }
  }

  /**
   * Answers for one changed key.
   *
   * @return false if the key is not ours
   * @throws ReconfigurationException if the change that it is part of was refused
   */
  public static boolean reconfigure(DataNode datanode, String key, @Nullable String value)
      throws ReconfigurationException {
    Node node = NodeHooks.node(datanode);
    if (node == null) {
      return false;
    }
    if (!Tuning.isLive(key)) {
      if (RELOADED.get() == null && key.equals(DFSConfigKeys.DFS_DATANODE_DATA_DIR_KEY)) {
        // A program that embeds a DataNode has no files: it sets a new volume's keys itself.
        node.controls.fixed.reread(new SiteReading(datanode.getConf()).fixed);
      }
      return false;
    }
    if (RELOADED.get() == null) {
      node.controls.change(with(datanode.getConf(), key, value));
    }
    Optional<String> refusal = node.controls.refusal();
    if (refusal.isPresent()) {
      throw new ReconfigurationException(
          key,
          value,
          datanode.getConf().get(key),
          new IllegalArgumentException("Headway keeps all its old settings: " + refusal.get()));
    }
    return true;
  }

  /** For a program that embeds a DataNode, and changes a single key. */
  private static Configuration with(Configuration conf, String key, @Nullable String value) {
    Configuration changed = new Configuration(conf);
    if (value == null) {
      changed.unset(key);
    } else {
      changed.set(key, value);
    }
    return changed;
  }
}
