package dev.headway.agent;

import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.field;
import static dev.headway.agent.Member.method;

import dev.headway.datanode.hooks.DiskStateHooks;
import dev.headway.datanode.hooks.SlowDiskHooks;
import dev.headway.datanode.hooks.VolumeNodes;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.apache.hadoop.hdfs.server.protocol.SlowDiskReports;
import org.jspecify.annotations.Nullable;

/** Lets a DataNode tell of its slow disks, and spare them: one feature for each way. */
final class SlowDiskPatches {
  private static final String PACKAGE = "org.apache.hadoop.hdfs.server.datanode.";
  private static final String NODE = PACKAGE + "DataNode";

  private SlowDiskPatches() {}

  /** It comes after the scheduler's feature, so that it sees a request before that does. */
  static Feature replies() {
    return new Feature("the state of a disk in its replies")
        .patch(method(PACKAGE + "DataXceiver", "readBlock"), ReadRequest.class)
        .patch(constructor(PACKAGE + "BlockSender").argument(6, NODE), OpenSender.class)
        .patch(method(PACKAGE + "DataXceiver", "writeSuccessWithChecksumInfo"), Reply.class);
  }

  static Feature newBlocks() {
    return new Feature("keeping new blocks off slow disks")
        .needs(field(PACKAGE + "FileIoProvider", VolumeNodes.FIELD, NODE))
        .patch(method(PACKAGE + "fsdataset.impl.FsVolumeList", "chooseVolume"), Choose.class);
  }

  static Feature reports() {
    return new Feature("slow disks in Hadoop's own report")
        .patch(method(NODE, "getSlowDisks"), Bean.class)
        .patch(method(PACKAGE + "BPServiceActor", "sendHeartBeat"), Heartbeat.class)
        .patch(
            method(
                    "org.apache.hadoop.hdfs.protocolPB.DatanodeProtocolClientSideTranslatorPB",
                    "sendHeartbeat")
                .argument(10, "org.apache.hadoop.hdfs.server.protocol.SlowDiskReports"),
            SendHeartbeat.class);
  }

  static final class ReadRequest {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(2) String clientName) {
      DiskStateHooks.requested(clientName);
    }

    // Not suppressed: Hadoop has to hear of a socket that fails.
    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.Thrown(readOnly = false) @Nullable Throwable thrown,
        @Advice.FieldValue("socketOut") OutputStream socket)
        throws IOException {
      thrown = DiskStateHooks.answered(thrown, socket);
    }
  }

  static final class OpenSender {
    // Not suppressed: to decline is an exception for ReadRequest. The hook keeps its faults.
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) ExtendedBlock block,
        @Advice.Argument(1) long offset,
        @Advice.Argument(2) long length,
        @Advice.Argument(5) boolean checksums,
        @Advice.Argument(6) DataNode datanode) {
      DiskStateHooks.opening(datanode, block, offset, length, checksums);
    }
  }

  static final class Reply {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(value = 1, readOnly = false) DataOutputStream out) {
      out = DiskStateHooks.replying(out);
    }
  }

  static final class Choose {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static List<FsVolumeImpl> enter(
        @Advice.Argument(value = 0, readOnly = false) List<FsVolumeImpl> offered) {
      List<FsVolumeImpl> all = offered;
      offered = SlowDiskHooks.withoutSlow(all);
      return all;
    }

    /** If the others have no room, a slow disk is better than none. */
    @Advice.OnMethodExit(onThrowable = IOException.class, repeatOn = Advice.OnNonDefaultValue.class)
    @SuppressWarnings("ReferenceEquality")
    static boolean exit(
        @Advice.Enter @Nullable List<FsVolumeImpl> all,
        @Advice.Argument(value = 0, readOnly = false) List<FsVolumeImpl> offered,
        @Advice.Thrown @Nullable IOException thrown) {
      if (thrown == null || all == null || offered == all) {
        return false;
      }
      offered = all;
      return true;
    }
  }

  static final class Bean {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.This DataNode datanode, @Advice.Return(readOnly = false) @Nullable String json)
        throws IOException {
      json = SlowDiskHooks.listed(datanode, json);
    }
  }

  static final class Heartbeat {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.FieldValue("dn") DataNode datanode) {
      SlowDiskHooks.beating(datanode);
    }
  }

  static final class SendHeartbeat {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(value = 10, readOnly = false) SlowDiskReports disks)
        throws IOException {
      disks = SlowDiskHooks.reported(disks);
    }
  }
}
