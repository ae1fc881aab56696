package dev.headway.agent;

import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.method;

import dev.headway.datanode.hooks.PlacementHooks;
import java.net.InetSocketAddress;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.ReplicaHandler;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi.ScanInfo;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.VolumeChoosingPolicy;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.apache.hadoop.hdfs.server.protocol.NamespaceInfo;
import org.jspecify.annotations.Nullable;

/**
 * Lets Headway choose the volume of each new block, keep Hadoop's scanner and moves clear of its
 * own moves, and learn each NameNode's release.
 */
final class PlacementPatches {
  private static final String PACKAGE = "org.apache.hadoop.hdfs.server.datanode.";
  private static final String NODE = PACKAGE + "DataNode";
  private static final String RECEIVER = PACKAGE + "BlockReceiver";
  private static final String IMPL = PACKAGE + "fsdataset.impl.";
  private static final String DATASET = IMPL + "FsDatasetImpl";
  private static final String CONNECTION = PACKAGE + "BPServiceActor";
  private static final String STATE = PlacementHooks.STATE_FIELD;

  private PlacementPatches() {}

  static Feature feature() {
    return new Feature("placement on the SSD")
        .addField(NODE, STATE)
        .patch(method(NODE, "initBlockPool"), Start.class)
        .patch(method(NODE, "shutdown").arguments(0), Stop.class)
        .patch(constructor(RECEIVER), OpenReceiver.class)
        .patch(method(DATASET, "createRbw"), Create.class)
        .patch(constructor(IMPL + "FsVolumeList"), ListVolumes.class)
        .patch(method(DATASET, "checkAndUpdate").arguments(2), Reconcile.class)
        .patch(method(DATASET, "moveBlockAcrossStorage"), MoveBlock.class)
        .patch(method(DATASET, "moveBlockAcrossVolumes"), MoveBlock.class)
        .patch(method(CONNECTION, "register").arguments(1), Register.class)
        .patch(method(CONNECTION, "cleanUp"), Disconnect.class);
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
    static void enter(
        @Advice.Argument(0) ExtendedBlock block,
        @Advice.Argument(6) long newStamp,
        @Advice.Argument(9) String clientName,
        @Advice.Argument(11) DataNode datanode,
        @Advice.Argument(14) boolean lazyPersist) {
      PlacementHooks.receiving(datanode, block, clientName, newStamp == 0 && !lazyPersist);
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

  static final class ListVolumes {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.Argument(value = 2, readOnly = false) VolumeChoosingPolicy<FsVolumeImpl> policy) {
      policy = PlacementHooks.policy(policy);
    }
  }

  static final class Reconcile {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
    static boolean enter(
        @Advice.FieldValue("datanode") DataNode datanode,
        @Advice.Argument(0) String poolId,
        @Advice.Argument(1) ScanInfo noted) {
      return PlacementHooks.hidesFromScanner(datanode, poolId, noted);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Advice.Enter boolean hidden,
        @Advice.FieldValue("datanode") DataNode datanode,
        @Advice.Argument(0) String poolId,
        @Advice.Argument(1) ScanInfo noted) {
      if (!hidden) {
        PlacementHooks.left(datanode, poolId, noted.getBlockId());
      }
    }
  }

  static final class MoveBlock {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.FieldValue("datanode") DataNode datanode, @Advice.Argument(0) ExtendedBlock block) {
      PlacementHooks.hadoopMoves(datanode, block);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Advice.FieldValue("datanode") DataNode datanode, @Advice.Argument(0) ExtendedBlock block) {
      PlacementHooks.left(datanode, block.getBlockPoolId(), block.getBlockId());
    }
  }

  static final class Register {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object connection,
        @Advice.FieldValue("dn") DataNode datanode,
        @Advice.FieldValue("nnAddr") InetSocketAddress address,
        @Advice.Argument(0) NamespaceInfo namespace) {
      PlacementHooks.registering(datanode, connection, address, namespace);
    }
  }

  static final class Disconnect {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object connection, @Advice.FieldValue("dn") DataNode datanode) {
      PlacementHooks.disconnected(datanode, connection);
    }
  }
}
