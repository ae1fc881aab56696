package dev.headway.agent;

import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.method;

import dev.headway.client.internal.ShortCircuitHooks;
import dev.headway.datanode.DescriptorHooks;
import java.io.FileInputStream;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.BlockReader;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.shortcircuit.ShortCircuitReplica;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/** Keeps short-circuit reads off scheduled disks: one feature for each side. */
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
            method(HDFS + "client.impl.BlockReaderFactory", "getBlockReaderLocal"),
            ChooseReader.class);
  }

  static Feature inDataNode() {
    return new Feature("checking of short-circuit reads in the DataNode")
        .patch(
            method(HDFS + "server.datanode.DataNode", "requestShortCircuitFdsForRead")
                .argument(2, "int"),
            Answer.class);
  }

  static final class Request {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(value = 3, readOnly = false) int maxVersion) {
      maxVersion = ShortCircuitHooks.request(maxVersion);
    }
  }

  static final class NewReader {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.FieldValue("replica") ShortCircuitReplica replica,
        @Advice.FieldValue("verifyChecksum") boolean verifies,
        @Advice.FieldValue("bytesPerChecksum") int chunkBytes,
        @Advice.FieldValue("checksumSize") int checksumBytes,
        @Advice.FieldValue("maxReadaheadLength") int aheadBytes) {
      ShortCircuitHooks.made(
          replica.getDataStream(),
          replica.getMetaStream(),
          chunkBytes,
          verifies ? checksumBytes : 0,
          aheadBytes);
    }
  }

  /** With no local reader, Hadoop goes on to one that asks the DataNode. */
  static final class ChooseReader {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.Return(readOnly = false) @Nullable BlockReader reader,
        @Advice.FieldValue("startOffset") long offset,
        @Advice.FieldValue("length") long length)
        throws IOException {
      if (ShortCircuitHooks.isRefused(reader, offset, length)) {
        reader = null;
      }
    }
  }

  static final class Answer {
    // Not suppressed: the refusal is an exception that Hadoop expects. The hook keeps its faults.
    @Advice.OnMethodEnter
    static boolean enter(
        @Advice.This DataNode datanode,
        @Advice.Argument(0) ExtendedBlock block,
        @Advice.Argument(1) Token<?> token,
        @Advice.Argument(2) int flags)
        throws IOException {
      return DescriptorHooks.requested(datanode, block, token, flags);
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Enter boolean cachedOnly, @Advice.Return FileInputStream[] files)
        throws IOException {
      DescriptorHooks.granted(cachedOnly, files);
    }
  }
}
