package dev.headway.agent;

import static dev.headway.agent.Member.method;

import dev.headway.datanode.hooks.JournalHooks;
import dev.headway.datanode.hooks.ReplayHooks;
import dev.headway.datanode.hooks.SetAsideHooks;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.apache.hadoop.hdfs.server.protocol.BlockRecoveryCommand.RecoveringBlock;
import org.apache.hadoop.hdfs.server.protocol.ReplicaRecoveryInfo;
import org.jspecify.annotations.Nullable;

/** Puts the sync journal into a DataNode. */
final class JournalPatches {
  private static final String PACKAGE = "org.apache.hadoop.hdfs.server.datanode.";
  private static final String NODE = PACKAGE + "DataNode";

  private static final String DATASET = PACKAGE + "fsdataset.impl.FsDatasetImpl";
  private static final String BLOCK = "org.apache.hadoop.hdfs.protocol.ExtendedBlock";

  private static final String SET_ASIDE = "headway$setAside";
  private static final String RECOVERIES = PACKAGE + "BlockRecoveryWorker";

  private JournalPatches() {}

  /** Apart from the rest, so that a release which cannot write a journal still replays one. */
  static Feature replay() {
    return new Feature("replaying the sync journal")
        .patch(method(NODE, "startDataNode"), Replay.class);
  }

  static Feature setAside() {
    return new Feature("keeping blocks whose replicas are set aside")
        .addField(NODE, SET_ASIDE)
        .patch(method(NODE, "startDataNode"), ReportSetAside.class)
        .patch(method(NODE, "initReplicaRecovery"), Recover.class)
        .patch(method(RECOVERIES, "callInitReplicaRecovery"), AskLocation.class)
        .patch(method(RECOVERIES + "$RecoveryTaskContiguous", "syncBlock"), EndRecovery.class);
  }

  static Feature feature() {
    return new Feature("the sync journal")
        .needs(method(NODE, "startDataNode"))
        // This is where Hadoop meets a volume's guard.
        .needs(method(PACKAGE + "DataStorage", "isPreUpgradableLayout"))
        .patch(method(NODE, "initIpcServer"), Start.class)
        .patch(method(NODE, "shutdown").arguments(0), Stop.class)
        .patch(method(NODE, "removeVolumes").arguments(2), RemoveVolumes.class)
        .patch(method(NODE, "refreshVolumes").argument(0, "java.lang.String"), AddVolumes.class)

        // Within one mount, this links the files into a volume that the records do not name.
        .patch(method(DATASET, "moveBlockAcrossStorage").argument(0, BLOCK), NewStamp.class)
        // Every way to a new generation stamp.
        .patch(method(DATASET, "append").argument(0, BLOCK), NewStamp.class)
        .patch(method(DATASET, "recoverAppend").argument(0, BLOCK), NewStamp.class)
        .patch(method(DATASET, "recoverClose").argument(0, BLOCK), NewStamp.class)
        .patch(method(DATASET, "recoverRbw").argument(0, BLOCK), NewStamp.class)
        .patch(method(DATASET, "updateReplicaUnderRecovery").argument(0, BLOCK), NewStamp.class);
  }

  static final class Replay {
    // Not suppressed: a DataNode must not serve replicas that lack synced data.
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This DataNode datanode, @Advice.Argument(0) List<StorageLocation> healthy) {
      ReplayHooks.starting(datanode, healthy);
    }
  }

  static final class ReportSetAside {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.This DataNode datanode,
        @Advice.Argument(0) List<StorageLocation> healthy,
        @Advice.FieldValue(value = SET_ASIDE, readOnly = false) @Nullable Object volumes) {
      volumes = SetAsideHooks.started(datanode, healthy);
    }
  }

  static final class Recover {
    // Not suppressed: the error is the answer.
    @Advice.OnMethodExit
    static void exit(
        @Advice.This DataNode datanode,
        @Advice.FieldValue(SET_ASIDE) @Nullable Object volumes,
        @Advice.Argument(0) RecoveringBlock recovering,
        @Advice.Return @Nullable ReplicaRecoveryInfo replica)
        throws IOException {
      if (replica == null) {
        SetAsideHooks.lacksReplica(datanode, volumes, recovering.getBlock());
      }
    }
  }

  static final class AskLocation {
    @Advice.OnMethodExit(onThrowable = IOException.class, suppress = Throwable.class)
    static void exit(
        @Advice.Argument(1) RecoveringBlock recovery, @Advice.Thrown @Nullable Throwable error) {
      if (error != null) {
        SetAsideHooks.locationFailed(recovery, error);
      }
    }
  }

  static final class EndRecovery {
    // Not suppressed: the error keeps the block.
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("rBlock") RecoveringBlock recovery, @Advice.Argument(0) List<?> replicas)
        throws IOException {
      if (replicas.isEmpty()) {
        SetAsideHooks.droppingBlock(recovery);
      }
    }
  }

  static final class Start {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This DataNode datanode) {
      JournalHooks.starting(datanode);
    }
  }

  static final class Stop {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This DataNode datanode) {
      JournalHooks.stopping(datanode);
    }
  }

  static final class AddVolumes {
    // Not suppressed, for the same reason as at the start.
    @Advice.OnMethodEnter
    static void enter(@Advice.This DataNode datanode, @Advice.Argument(0) @Nullable String dataDirs)
        throws IOException {
      ReplayHooks.changingVolumes(datanode, dataDirs);
    }
  }

  static final class RemoveVolumes {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This DataNode datanode, @Advice.Argument(0) Collection<StorageLocation> volumes) {
      JournalHooks.removed(datanode, volumes);
    }
  }

  static final class NewStamp {
    // Not suppressed: a new stamp would void records whose bytes the disk has failed to take.
    @Advice.OnMethodEnter
    static @Nullable Runnable enter(
        @Advice.FieldValue("datanode") DataNode datanode, @Advice.Argument(0) ExtendedBlock block)
        throws IOException {
      return JournalHooks.changing(datanode, block);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter @Nullable Runnable end) {
      if (end != null) {
        end.run();
      }
    }
  }
}
