package dev.headway.datanode.placement;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.VolumeChoosingPolicy;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.jspecify.annotations.Nullable;

/**
 * Placement's say in where one block goes. It is heard in the place of the DataNode's policy, and
 * so under Hadoop's lock, after Hadoop has left out failed and slow disks, and again if the chosen
 * volume turns out to be closed.
 */
public final class Choice {
  /** Picks a volume of those that Hadoop offers, or throws as a policy does. */
  interface Rule {
    FsVolumeImpl pick(List<FsVolumeImpl> offered, VolumeChoosingPolicy<FsVolumeImpl> policy)
        throws IOException;
  }

  /** A call into Hadoop that chooses a volume. */
  public interface Choosing<T> {
    T on(StorageType type) throws IOException;
  }

  private static final ThreadLocal<@Nullable Rule> IN_FORCE = new ThreadLocal<>();

  private final StorageType type;
  private final Rule rule;

  Choice(StorageType type, Rule rule) {
    this.type = type;
    this.rule = rule;
  }

  /** A policy that is the given one, except in a thread that is {@link #applyTo applying} ours. */
  public static VolumeChoosingPolicy<FsVolumeImpl> before(
      VolumeChoosingPolicy<FsVolumeImpl> policy) {
    return (offered, bytes, storageId) -> {
      Rule rule = IN_FORCE.get();
      return rule == null
          ? policy.chooseVolume(offered, bytes, storageId)
          : rule.pick(offered, policy);
    };
  }

  <T> T applyTo(Choosing<T> call) throws IOException {
    IN_FORCE.set(rule);
    try {
      return call.on(type);
    } finally {
      IN_FORCE.remove();
    }
  }
}
