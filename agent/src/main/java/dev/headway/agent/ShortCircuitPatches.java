package dev.headway.agent;

import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.field;
import static dev.headway.agent.Member.method;

import dev.headway.client.internal.hooks.ShortCircuitHooks;
import dev.headway.datanode.hooks.DescriptorHooks;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.BlockReader;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.shortcircuit.ShortCircuitReplica;
import org.apache.hadoop.hdfs.shortcircuit.ShortCircuitShm.SlotId;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/** Keeps short-circuit reads out of the way of scheduled ones: one feature for each side. */
final class ShortCircuitPatches {
  private static final String HDFS = "org.apache.hadoop.hdfs.";

  private ShortCircuitPatches() {}

  static Feature inClient() {
    return new Feature("short-circuit reading of cached data only")
        .patch(
            method(HDFS + "protocol.datatransfer.Sender", "requestShortCircuitFds")
                .argument(3, "int"),
            Request.class)
        .patch(constructor(HDFS + "client.impl.BlockReaderLocal"), NewReader.class)
        .patch(
            constructor(HDFS + "shortcircuit.ShortCircuitReplica")
                .argument(1, "java.io.FileInputStream")
                .argument(2, "java.io.FileInputStream"),
            NewReplica.class)
        .patch(
            method(HDFS + "client.impl.BlockReaderLocal", "readWithoutBounceBuffer")
                .argument(0, "java.nio.ByteBuffer"),
            FullBuffer.class)
        .patch(
            method(HDFS + "client.impl.BlockReaderFactory", "getBlockReaderLocal"),
            ChooseReader.class)
        .patch(
            method(HDFS + "DFSInputStream", "read")
                .argument(0, "org.apache.hadoop.io.ByteBufferPool"),
            ZeroCopy.class);
  }

  static Feature inDataNode() {
    String registry = HDFS + "server.datanode.ShortCircuitRegistry";
    return new Feature("checking of short-circuit reads in the DataNode")
        .patch(method(registry, "registerSlot"), NewSlot.class)
        .needs(field(registry + "$RegisteredShm", DescriptorHooks.CLIENT_FIELD, "java.lang.String"))
        .patch(
            method(HDFS + "server.datanode.DataNode", "requestShortCircuitFdsForRead")
                .argument(2, "int"),
            Decide.class)
        .patch(
            method(HDFS + "server.datanode.DataXceiver", "requestShortCircuitFds"), Answer.class);
  }

  static final class Request {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(value = 3, readOnly = false) int maxVersion) {
      maxVersion = ShortCircuitHooks.request(maxVersion);
    }
  }

  static final class NewReplica {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.Argument(value = 1, readOnly = false) FileInputStream data,
        @Advice.Argument(value = 2, readOnly = false) FileInputStream meta)
        throws IOException {
      FileInputStream[] kept = ShortCircuitHooks.received(data, meta);
      data = kept[0];
      meta = kept[1];
    }
  }

  /**
   * Hadoop ends each pread with a read into the full buffer, which asks the kernel for the file's
   * size. Returning 0 at once pays for a part of the look into the page cache.
   */
  static final class FullBuffer {
    @Advice.OnMethodEnter(suppress = Throwable.class, skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.Argument(0) ByteBuffer into) {
      return !into.hasRemaining();
    }
  }

  static final class NewReader {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.FieldValue("replica") ShortCircuitReplica replica,
        @Advice.FieldValue("verifyChecksum") boolean verifies,
        @Advice.FieldValue("zeroReadaheadRequested") boolean noReadahead,
        @Advice.FieldValue("bytesPerChecksum") int chunkBytes,
        @Advice.FieldValue("checksumSize") int checksumBytes,
        @Advice.FieldValue(value = "maxReadaheadLength", readOnly = false) int aheadBytes) {
      aheadBytes =
          ShortCircuitHooks.made(
              replica.getDataStream(),
              replica.getMetaStream(),
              replica.getSlot() != null && replica.getSlot().isAnchorable(),
              noReadahead && !verifies,
              chunkBytes,
              verifies ? checksumBytes : 0,
              aheadBytes);
    }
  }

  /** With no local reader, Hadoop goes on to one that asks the DataNode. */
  static final class ChooseReader {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.FieldValue("startOffset") long offset, @Advice.FieldValue("length") long length) {
      ShortCircuitHooks.choosing(offset, length);
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Return(readOnly = false) @Nullable BlockReader reader)
        throws IOException {
      if (ShortCircuitHooks.isRefused(reader)) {
        reader = null;
      }
    }
  }

  /** A block's end of -1 makes Hadoop choose a new reader. */
  static final class ZeroCopy {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.Argument(0) @Nullable Object fallbackPool,
        @Advice.FieldValue("blockReader") @Nullable BlockReader reader,
        @Advice.FieldValue(value = "blockEnd", readOnly = false) long blockEnd) {
      ShortCircuitHooks.setMapping(fallbackPool == null);
      if (fallbackPool == null && reader != null && !reader.isShortCircuit()) {
        blockEnd = -1;
      }
    }

    @Advice.OnMethodExit(suppress = Throwable.class, onThrowable = Throwable.class)
    static void exit() {
      ShortCircuitHooks.setMapping(false);
    }
  }

  static final class NewSlot {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.Argument(1) SlotId slot, @Advice.FieldValue("segments") Map<?, ?> segments)
        throws ReflectiveOperationException {
      DescriptorHooks.registered(segments.get(slot.getShmId()));
    }
  }

  static final class Decide {
    // Not suppressed: a refusal is an exception for Answer. The hook keeps its faults.
    @Advice.OnMethodEnter
    static boolean enter(
        @Advice.This DataNode datanode,
        @Advice.Argument(0) ExtendedBlock block,
        @Advice.Argument(1) Token<?> token,
        @Advice.Argument(2) int flags) {
      return DescriptorHooks.requested(datanode, block, token, flags);
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Enter boolean cachedOnly, @Advice.Return FileInputStream[] files)
        throws IOException {
      DescriptorHooks.granted(cachedOnly, files);
    }
  }

  static final class Answer {
    // Not suppressed: Hadoop has to hear of a socket that fails.
    @Advice.OnMethodExit(onThrowable = RuntimeException.class)
    static void exit(
        @Advice.Thrown(readOnly = false) @Nullable RuntimeException thrown,
        @Advice.FieldValue("socketOut") OutputStream socket)
        throws IOException {
      thrown = DescriptorHooks.answered(thrown, socket);
    }
  }
}
