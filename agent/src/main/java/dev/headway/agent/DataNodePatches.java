package dev.headway.agent;

import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.field;
import static dev.headway.agent.Member.method;

import dev.headway.datanode.hooks.NodeHooks;
import dev.headway.datanode.hooks.ReadHooks;
import dev.headway.datanode.hooks.WriteHooks;
import java.io.DataOutputStream;
import java.io.OutputStream;
import java.net.SocketException;
import java.nio.ByteBuffer;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.datatransfer.PacketReceiver;
import org.apache.hadoop.hdfs.server.datanode.CachingStrategy;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInPipeline;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.ReplicaInputStreams;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.util.DataChecksum;
import org.jspecify.annotations.Nullable;

/** Puts the disk schedulers into a DataNode's read and write paths. */
final class DataNodePatches {
  private static final String PACKAGE = "org.apache.hadoop.hdfs.server.datanode.";
  private static final String NODE = PACKAGE + "DataNode";
  private static final String DATASET = PACKAGE + "fsdataset.impl.FsDatasetImpl";
  private static final String SENDER = PACKAGE + "BlockSender";
  private static final String RECEIVER = PACKAGE + "BlockReceiver";
  private static final String FILE_IO = PACKAGE + "FileIoProvider";
  private static final String PROFILER = PACKAGE + "ProfilingFileIoEvents";
  private static final String STATE = NodeHooks.STATE_FIELD;

  private DataNodePatches() {}

  static Feature feature() {
    return new Feature("disk scheduling in the DataNode")
        .needs(field(FILE_IO, "profilingEventHook", PROFILER))
        .needs(method(FILE_IO, "onFailure").arguments(2))
        .needs(method(PROFILER, "beforeFileIo").arguments(3))
        .needs(method(PROFILER, "afterFileIo").arguments(4))
        .needs(method(PROFILER, "afterMetadataOp").arguments(3))
        .addField(NODE, STATE)
        .patch(method(NODE, "startDataNode"), Start.class)
        .patch(method(NODE, "initBlockPool"), VolumesChanged.class)
        .patch(method(NODE, "refreshVolumes"), VolumesChanged.class)
        .patch(method(NODE, "removeVolumes").arguments(2), VolumesChanged.class)
        .patch(method(NODE, "shutdown").arguments(0), Stop.class)
        .patch(method(PACKAGE + "DataXceiver", "readBlock"), ReadRequest.class)
        .patch(method(PACKAGE + "DataXceiver", "getOutputStream"), Reply.class)
        .addField(SENDER, STATE)
        .patch(constructor(SENDER).argument(6, NODE), OpenSender.class)
        .patch(method(DATASET, "getMetaDataInputStream"), OpenChecksums.class)
        .patch(method(SENDER, "sendPacket").argument(2, "java.io.OutputStream"), SendPacket.class)
        .patch(method(SENDER, "writePacketHeader").returning("int"), PacketHeader.class)
        .patch(method(SENDER, "close"), CloseSender.class)
        .patch(method(PACKAGE + "DataXceiver", "writeBlock"), WriteRequest.class)
        .addField(RECEIVER, STATE)
        .patch(constructor(RECEIVER), OpenReceiver.class)
        .patch(method(RECEIVER, "receivePacket"), ReceivePacket.class)
        .patch(method(RECEIVER, "flushOrSync").argument(0, "boolean"), Sync.class)
        .patch(method(RECEIVER, "manageWriterOsCache"), SkipOwnWriteback.class)
        .patch(method(RECEIVER, "close"), CloseReceiver.class)
        .patch(method(DATASET, "finalizeBlock").argument(1, "boolean"), Finalize.class);
  }

  static final class Start {
    // On entry, since the threads that this method starts may bring up the volumes before it ends.
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This DataNode datanode,
        @Advice.FieldValue(value = STATE, readOnly = false) @Nullable Object state) {
      state = NodeHooks.starting(datanode);
    }
  }

  static final class VolumesChanged {
    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.This DataNode datanode) {
      NodeHooks.volumesChanged(datanode);
    }
  }

  static final class Stop {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This DataNode datanode,
        @Advice.FieldValue(value = STATE, readOnly = false) @Nullable Object state) {
      NodeHooks.stopping(datanode);
      state = null;
    }
  }

  static final class ReadRequest {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.FieldValue("datanode") DataNode datanode,
        @Advice.FieldValue("remoteAddress") String address,
        @Advice.FieldValue("socketOut") OutputStream out,
        @Advice.Argument(1) Token<?> token,
        @Advice.Argument(value = 2, readOnly = false) String clientName) {
      clientName = ReadHooks.requested(datanode, clientName, token, address, out);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit() {
      ReadHooks.answered();
    }
  }

  static final class Reply {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Return(readOnly = false) OutputStream out) {
      out = ReadHooks.replying(out);
    }
  }

  static final class OpenSender {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static @Nullable Object enter(
        @Advice.Argument(0) ExtendedBlock block,
        @Advice.Argument(1) long offset,
        @Advice.Argument(2) long length,
        @Advice.Argument(5) boolean sendChecksum,
        @Advice.Argument(6) DataNode datanode,
        @Advice.Argument(value = 8, readOnly = false) CachingStrategy caching) {
      Object read = ReadHooks.opening(datanode, block, offset, length, sendChecksum);
      caching = ReadHooks.caching(read, caching);
      return read;
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object read,
        @Advice.Argument(6) DataNode datanode,
        @Advice.FieldValue(value = STATE, readOnly = false) @Nullable Object state,
        @Advice.FieldValue(value = "ris", readOnly = false) ReplicaInputStreams streams,
        @Advice.FieldValue("offset") long offset,
        @Advice.FieldValue("endOffset") long endOffset,
        @Advice.FieldValue("checksum") DataChecksum checksum) {
      state = read;
      streams = ReadHooks.opened(read, datanode, streams, offset, endOffset, checksum);
    }
  }

  static final class OpenChecksums {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Return @Nullable LengthInputStream meta) {
      ReadHooks.openedChecksums(meta);
    }
  }

  static final class SendPacket {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.FieldValue(STATE) @Nullable Object read, @Advice.Argument(2) OutputStream out) {
      ReadHooks.sendingTo(read, out);
    }
  }

  /**
   * Hadoop has not touched its files yet, and sends the header's last bytes, as many as this method
   * returns. Nothing is suppressed: it must not go on without knowing how many are left.
   */
  static final class PacketHeader {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue(STATE) @Nullable Object read,
        @Advice.FieldValue("offset") long offset,
        @Advice.Argument(0) ByteBuffer packet,
        @Advice.Argument(1) int dataBytes,
        @Advice.Return(readOnly = false) int headerBytes)
        throws SocketException {
      if (read != null) {
        headerBytes = ReadHooks.sending(read, offset, dataBytes, packet, headerBytes);
      }
    }
  }

  static final class CloseSender {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.FieldValue(STATE) @Nullable Object read, @Advice.FieldValue("offset") long offset) {
      ReadHooks.closing(read, offset);
    }
  }

  static final class WriteRequest {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.FieldValue("remoteAddress") String address, @Advice.Argument(2) Token<?> token) {
      WriteHooks.requested(token, address);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit() {
      WriteHooks.answered();
    }
  }

  static final class OpenReceiver {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.FieldValue(value = STATE, readOnly = false) @Nullable Object state,
        @Advice.FieldValue("datanode") DataNode datanode,
        @Advice.FieldValue("clientname") String clientName,
        @Advice.FieldValue("block") ExtendedBlock block,
        @Advice.FieldValue("replicaInfo") ReplicaInPipeline replica,
        @Advice.FieldValue("diskChecksum") DataChecksum checksum,
        @Advice.FieldValue("dropCacheBehindWrites") boolean dropBehind) {
      state = WriteHooks.opened(datanode, clientName, block, replica, checksum, dropBehind);
    }
  }

  static final class ReceivePacket {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.FieldValue(STATE) @Nullable Object write, @Advice.Return int length) {
      WriteHooks.received(write, length < 0);
    }
  }

  /** A sync that the journal has taken becomes a flush. */
  static final class Sync {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static @Nullable Runnable enter(
        @Advice.FieldValue(STATE) @Nullable Object write,
        @Advice.FieldValue("checksumOut") @Nullable DataOutputStream checksums,
        @Advice.Argument(value = 0, readOnly = false) boolean isSync) {
      if (write == null) {
        return null;
      }
      Runnable sync = WriteHooks.flushing(write, isSync, checksums);
      isSync = sync != null;
      return sync;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Advice.FieldValue(STATE) @Nullable Object write,
        @Advice.Enter @Nullable Runnable sync,
        @Advice.Thrown @Nullable Throwable failure) {
      if (write != null && sync != null) {
        WriteHooks.synced(write, sync, failure == null);
      }
    }
  }

  /** Hadoop's sync-behind and drop-behind would write pages out between the turns. */
  static final class SkipOwnWriteback {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
    static boolean enter(@Advice.FieldValue(STATE) @Nullable Object write) {
      return WriteHooks.isInTurns(write);
    }
  }

  static final class CloseReceiver {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static @Nullable Runnable enter(
        @Advice.FieldValue(STATE) @Nullable Object write,
        @Advice.FieldValue("syncOnClose") boolean isSync) {
      return WriteHooks.closing(write, isSync);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Advice.FieldValue(STATE) @Nullable Object write,
        @Advice.FieldValue("packetReceiver") PacketReceiver packets,
        @Advice.Enter @Nullable Runnable sync,
        @Advice.Thrown @Nullable Throwable failure) {
      WriteHooks.closed(write, sync, packets.getHeader(), failure == null);
    }
  }

  static final class Finalize {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static @Nullable Runnable enter(@Advice.Argument(1) boolean syncsFolders) {
      return WriteHooks.finalizing(syncsFolders);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter @Nullable Runnable sync) {
      if (sync != null) {
        sync.run();
      }
    }
  }
}
