package dev.headway.agent;

import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.method;

import dev.headway.datanode.placement.PlacementHooks;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.ReplicaHandler;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInPipeline;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeReference;
import org.jspecify.annotations.Nullable;

/** Lets Headway choose the volume of each new block, and measure how the block is written. */
final class PlacementPatches {
  private static final String PACKAGE = "org.apache.hadoop.hdfs.server.datanode.";
  private static final String NODE = PACKAGE + "DataNode";
  private static final String RECEIVER = PACKAGE + "BlockReceiver";
  private static final String IMPL = PACKAGE + "fsdataset.impl.";
  private static final String STATE = PlacementHooks.STATE_FIELD;

  private PlacementPatches() {}

  static Feature feature() {
    return new Feature("placement on the SSD")
        .addField(NODE, STATE)
        .patch(method(NODE, "initBlockPool"), Start.class)
        .patch(method(NODE, "shutdown").arguments(0), Stop.class)
        .addField(RECEIVER, STATE)
        .patch(constructor(RECEIVER), OpenReceiver.class)
        .patch(method(IMPL + "FsDatasetImpl", "createRbw"), Create.class)
        .patch(method(IMPL + "FsVolumeList", "chooseVolume"), ChooseVolume.class)
        .patch(method(RECEIVER, "flushOrSync").argument(0, "boolean"), Flush.class)
        .patch(method(RECEIVER, "close"), CloseReceiver.class);
  }

  static final class Start {
    // A thread for each block pool comes here.
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This DataNode datanode) {
      PlacementHooks.started(datanode);
    }
  }

  static final class Stop {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This DataNode datanode) {
      PlacementHooks.stopping(datanode);
    }
  }

  static final class OpenReceiver {
    // A new stamp on a new block means a second try, which has a replica to clear away first.
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static boolean enter(
        @Advice.Argument(0) ExtendedBlock block,
        @Advice.Argument(6) long newStamp,
        @Advice.Argument(9) String clientName,
        @Advice.Argument(11) DataNode datanode,
        @Advice.Argument(14) boolean lazyPersist) {
      return PlacementHooks.receiving(datanode, block, clientName, newStamp == 0 && !lazyPersist);
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.Enter boolean followed,
        @Advice.FieldValue(value = STATE, readOnly = false) @Nullable Object arrival,
        @Advice.FieldValue("replicaInfo") ReplicaInPipeline replica) {
      arrival = followed ? PlacementHooks.opened(replica) : null;
    }
  }

  static final class Create {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
    static @Nullable ReplicaHandler enter(
        @Advice.This FsDatasetSpi<?> dataset,
        @Advice.Argument(0) StorageType asked,
        @Advice.Argument(2) ExtendedBlock block) {
      return PlacementHooks.create(dataset, asked, block);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Enter @Nullable ReplicaHandler placed,
        @Advice.Return(readOnly = false) ReplicaHandler created) {
      if (placed != null) {
        created = placed;
      }
    }
  }

  static final class ChooseVolume {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
    static @Nullable FsVolumeReference enter() {
      return PlacementHooks.chosen();
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Enter @Nullable FsVolumeReference chosen,
        @Advice.Return(readOnly = false) FsVolumeReference volume) {
      if (chosen != null) {
        volume = chosen;
      }
    }
  }

  static final class Flush {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.FieldValue(STATE) @Nullable Object arrival, @Advice.Argument(0) boolean isSync) {
      if (arrival != null) {
        PlacementHooks.flushing(arrival, isSync);
      }
    }
  }

  static final class CloseReceiver {
    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.FieldValue(STATE) @Nullable Object arrival) {
      if (arrival != null) {
        PlacementHooks.closed(arrival);
      }
    }
  }
}
