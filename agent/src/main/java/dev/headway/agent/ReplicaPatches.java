package dev.headway.agent;

import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.method;

import dev.headway.client.internal.hooks.ReplicaHooks;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Collection;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.BlockReader;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.client.impl.DfsClientConf;
import org.apache.hadoop.hdfs.net.Peer;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos.BlockOpResponseProto;
import org.apache.hadoop.hdfs.shortcircuit.ShortCircuitReplicaInfo;
import org.jspecify.annotations.Nullable;

/** Lets the HDFS client's high reads leave a replica whose disk is slow or frozen. */
final class ReplicaPatches {
  private static final String HDFS = "org.apache.hadoop.hdfs.";
  private static final String INPUT = HDFS + "DFSInputStream";
  private static final String FACTORY = HDFS + "client.impl.BlockReaderFactory";
  private static final String READER = HDFS + "client.impl.BlockReaderRemote";
  private static final String REQUEST = "headway$request";

  private ReplicaPatches() {}

  static Feature feature() {
    return new Feature("going round slow disks")
        .needs(method(HDFS + "protocol.LocatedBlock", "getLocations").arguments(0))
        .patch(
            constructor(HDFS + "DFSClient")
                .argument(1, HDFS + "protocol.ClientProtocol")
                .argument(2, "org.apache.hadoop.conf.Configuration"),
            NewClient.class)
        .patch(method(INPUT, "fetchBlockByteRange"), FindReplica.class)
        .patch(method(INPUT, "blockSeekTo"), FindReplica.class)
        .patch(method(INPUT, "readWithStrategy"), Stream.class)
        .patch(method(INPUT, "seek"), Stream.class)
        .patch(method(INPUT, "getBestNodeDNAddrPair"), Choose.class)
        .patch(
            method(INPUT, "getBlockReader").argument(5, HDFS + "protocol.DatanodeInfo"),
            OpenReplica.class)
        .patch(method(INPUT, "shortCircuitForbidden"), ForbidDescriptors.class)
        .patch(method(FACTORY, "requestFileDescriptors"), AskForDescriptors.class)
        .patch(method(FACTORY, "getRemoteBlockReader"), Ask.class)
        .patch(method(READER, "checkSuccess"), Reply.class)
        .addField(READER, REQUEST)
        .patch(constructor(READER), NewReader.class)
        .patch(method(READER, "readNextPacket"), AwaitPacket.class)
        .patch(method(READER, "close"), CloseReader.class);
  }

  static final class NewClient {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.Argument(2) Configuration conf, @Advice.FieldValue("clientName") String name) {
      ReplicaHooks.register(name, conf.get("headway.detours"));
    }
  }

  static final class FindReplica {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static Object enter(@Advice.FieldValue("dfsClient") DFSClient client) {
      return ReplicaHooks.begin(client.getClientName());
    }

    @Advice.OnMethodExit(
        onThrowable = Throwable.class,
        repeatOn = Advice.OnNonDefaultValue.class,
        suppress = Throwable.class)
    static boolean exit(@Advice.Enter @Nullable Object read, @Advice.Thrown Throwable thrown) {
      return ReplicaHooks.isRepeated(read, thrown);
    }
  }

  /** The stream has not moved, and a block's end of -1 makes Hadoop choose a new reader. */
  static final class Stream {
    @Advice.OnMethodExit(
        onThrowable = RuntimeException.class,
        repeatOn = Advice.OnNonDefaultValue.class)
    static boolean exit(
        @Advice.Thrown @Nullable RuntimeException thrown,
        @Advice.FieldValue(value = "blockEnd", readOnly = false) long blockEnd) {
      if (thrown == null || !ReplicaHooks.isDetour(thrown)) {
        return false;
      }
      blockEnd = -1;
      return true;
    }
  }

  static final class Choose {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static boolean enter(
        @Advice.Argument(0) Object block,
        @Advice.Argument(value = 1, readOnly = false) @Nullable Collection<?> ignored,
        @Advice.FieldValue("deadNodes") Map<?, ?> dead)
        throws ReflectiveOperationException {
      if (ignored != null) {
        return false;
      }
      ignored = ReplicaHooks.passedOver(block, dead);
      return ignored != null;
    }

    /** The client's dead-node detector may have ruled our choice out, and then Hadoop's holds. */
    @Advice.OnMethodExit(repeatOn = Advice.OnNonDefaultValue.class)
    static boolean exit(
        @Advice.Enter boolean steered,
        @Advice.Argument(value = 1, readOnly = false) @Nullable Collection<?> ignored,
        @Advice.Return @Nullable Object chosen) {
      if (!steered || chosen != null || ignored == null) {
        return false;
      }
      ignored = null;
      return true;
    }
  }

  /** A declined read leaves only here, where its socket can still go back into Hadoop's cache. */
  static final class OpenReplica {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static Object enter(
        @Advice.Argument(0) Object block,
        @Advice.Argument(2) long bytes,
        @Advice.Argument(5) Object chosen,
        @Advice.FieldValue("deadNodes") Map<?, ?> dead) {
      return ReplicaHooks.opening(block, chosen, dead, bytes);
    }

    // Not suppressed: the detour is an exception for FindReplica.
    @Advice.OnMethodExit
    static void exit(@Advice.Enter @Nullable Object read, @Advice.Return BlockReader reader)
        throws IOException {
      RuntimeException detour = ReplicaHooks.opened(read);
      if (detour != null) {
        reader.close();
        throw detour;
      }
    }
  }

  static final class ForbidDescriptors {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Return(readOnly = false) boolean forbidden) {
      forbidden = forbidden || ReplicaHooks.shunsDescriptors();
    }
  }

  /**
   * After an exception Hadoop would turn short-circuit reads off, and use the slot of shared memory
   * again while the DataNode still has it. With no replica, it just asks the DataNode for the data.
   */
  static final class AskForDescriptors {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static boolean enter(
        @Advice.Argument(0) Peer peer, @Advice.FieldValue("conf") DfsClientConf conf)
        throws IOException, ReflectiveOperationException {
      boolean impatient = ReplicaHooks.isImpatientForDescriptors(conf.getSocketTimeout());
      if (impatient) {
        peer.setReadTimeout(ReplicaHooks.PATIENCE_MILLIS);
      }
      return impatient;
    }

    @Advice.OnMethodExit(onThrowable = IOException.class, suppress = Throwable.class)
    static void exit(
        @Advice.Enter boolean impatient,
        @Advice.Argument(0) Peer peer,
        @Advice.FieldValue("conf") DfsClientConf conf,
        @Advice.Thrown(readOnly = false) @Nullable IOException thrown,
        @Advice.Return(readOnly = false) @Nullable ShortCircuitReplicaInfo replica)
        throws IOException {
      if (impatient && thrown instanceof SocketTimeoutException) {
        peer.close();
        replica = new ShortCircuitReplicaInfo();
        thrown = null;
      } else if (impatient && thrown == null) {
        peer.setReadTimeout(conf.getSocketTimeout());
      }
    }
  }

  static final class Ask {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(0) Peer peer, @Advice.FieldValue("conf") DfsClientConf conf)
        throws IOException, ReflectiveOperationException {
      // A socket from the cache may be closed already, which Hadoop finds out for itself.
      if (ReplicaHooks.asking(conf.getSocketTimeout()) && !peer.isClosed()) {
        peer.setReadTimeout(ReplicaHooks.PATIENCE_MILLIS);
      }
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Thrown(readOnly = false) @Nullable Throwable thrown) {
      if (thrown != null) {
        thrown = ReplicaHooks.failed(ReplicaHooks.request(), thrown);
      }
    }
  }

  static final class Reply {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Argument(0) BlockOpResponseProto reply) {
      ReplicaHooks.answered(reply.getMessage());
    }
  }

  /** Hadoop keeps the socket of a read that is over, as a declined one is. */
  static final class NewReader {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.FieldValue(value = REQUEST, readOnly = false) @Nullable Object request,
        @Advice.FieldValue(value = "sentStatusCode", readOnly = false) boolean isOver) {
      request = ReplicaHooks.request();
      isOver = ReplicaHooks.isDeclined(request);
    }
  }

  static final class AwaitPacket {
    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Advice.FieldValue(REQUEST) @Nullable Object request,
        @Advice.Thrown(readOnly = false) @Nullable Throwable thrown) {
      if (thrown != null) {
        thrown = ReplicaHooks.failed(request, thrown);
      }
    }
  }

  static final class CloseReader {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.FieldValue(value = REQUEST, readOnly = false) @Nullable Object request,
        @Advice.FieldValue("sentStatusCode") boolean isOver,
        @Advice.FieldValue("peer") Peer peer)
        throws IOException {
      int usualMillis = ReplicaHooks.usualMillis(request);
      request = null;
      if (isOver && usualMillis >= 0) {
        peer.setReadTimeout(usualMillis);
      }
    }
  }
}
