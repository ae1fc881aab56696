package dev.headway.agent;

import dev.headway.core.health.Condition;
import dev.headway.core.health.DiskHealth;
import dev.headway.core.health.WorkMeter;
import dev.headway.datanode.hooks.NodeHooks;
import dev.headway.datanode.slow.SlowDisks;
import dev.headway.datanode.volumes.Volumes;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hdfs.server.datanode.DataNode;

/** A verdict that a test gives a DataNode on its disks, in place of the DataNode's own. */
enum GivenVerdict {
  WELL,
  SLOW,
  FROZEN;

  private static final long SLOW_READ_NANOS = Duration.ofMillis(200).toNanos();

  void on(DataNode node) throws IllegalAccessException {
    Object state = FieldUtils.readField(node, NodeHooks.STATE_FIELD, true);
    ((SlowDisks) FieldUtils.readField(state, "slowDisks", true)).stop();
    for (var served : ((Volumes) FieldUtils.readField(state, "volumes", true)).onHardDisks()) {
      served.volume.readClock.judge(condition());
    }
  }

  private Condition condition() {
    WorkMeter meter = new WorkMeter();
    DiskHealth health = new DiskHealth();
    for (int i = 0; this == SLOW && i < 8; i++) {
      meter.begin(WorkMeter.Kind.URGENT);
      meter.end(WorkMeter.Kind.URGENT, null, 4096, i * SLOW_READ_NANOS, (i + 1) * SLOW_READ_NANOS);
      health.look(meter.look(null), 0, List.of());
    }
    return health.look(null, this == FROZEN ? 100 : 0, List.of());
  }
}
