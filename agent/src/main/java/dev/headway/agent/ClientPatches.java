package dev.headway.agent;

import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.method;

import dev.headway.client.Scopes;
import dev.headway.client.Tag;
import dev.headway.client.internal.ReadSource;
import dev.headway.client.internal.ScopeStack;
import dev.headway.client.internal.hooks.ClientHooks;
import java.util.concurrent.Callable;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CanUnbuffer;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.jspecify.annotations.Nullable;

/**
 * Makes the HDFS client send the tag. No patch names a class of protobuf or Guava, which Hadoop's
 * shaded client jars relocate.
 */
final class ClientPatches {
  private static final String HDFS = "org.apache.hadoop.hdfs.";
  private static final String SENDER = HDFS + "protocol.datatransfer.Sender";
  private static final String INPUT = HDFS + "DFSInputStream";
  private static final String STRIPED_INPUT = HDFS + "DFSStripedInputStream";
  private static final String STREAMER = HDFS + "DataStreamer";
  private static final String STRIPED_OUTPUT = HDFS + "DFSStripedOutputStream";
  private static final String STRING = "java.lang.String";

  static final String NAME = "tagging of HDFS requests";

  /** The added field that {@link RememberScope} and {@link ResumeScope} use. */
  static final String SCOPE = Scopes.FIELD;

  private ClientPatches() {}

  static Feature feature() {
    return new Feature(NAME)
        .patch(
            constructor(HDFS + "DFSClient")
                .argument(1, HDFS + "protocol.ClientProtocol")
                .argument(2, "org.apache.hadoop.conf.Configuration"),
            NewClient.class)
        .patch(method(SENDER, "readBlock").argument(2, STRING), ReadBlock.class)
        .patch(method(SENDER, "writeBlock").argument(3, STRING), WriteBlock.class)
        .patch(method(SENDER, "transferBlock").argument(2, STRING), TransferBlock.class)
        .patch(
            method(INPUT, "getFromOneDataNode").returning("java.util.concurrent.Callable"),
            HedgedRead.class)
        .patch(
            method(INPUT, "getBlockReader").argument(3, "java.net.InetSocketAddress"),
            OpenBlock.class)
        .addField(INPUT, SCOPE)
        .patch(method(INPUT, "readWithStrategy"), StreamingRead.class)
        .addField(STRIPED_INPUT, SCOPE)
        .patch(method(STRIPED_INPUT, "readWithStrategy"), StreamingRead.class)
        .addField(STREAMER, SCOPE)
        .patch(constructor(STREAMER), RememberScope.class)
        .patch(method(STREAMER, "createBlockOutputStream"), ResumeScope.class)
        .patch(method(STREAMER, "transfer"), ResumeScope.class)
        .addField(STRIPED_OUTPUT, SCOPE)
        .patch(constructor(STRIPED_OUTPUT), RememberScope.class)
        .patch(method(STRIPED_OUTPUT, "replaceFailedStreamers"), ResumeScope.class);
  }

  static final class NewClient {
    // Not suppressed: a bad value is the caller's error, thrown before anything is opened.
    @Advice.OnMethodEnter
    static Tag enter(@Advice.Argument(2) Configuration conf) {
      return ClientHooks.defaults(
          conf.get("headway.priority"), conf.get("headway.deadline"), conf.get("headway.tenant"));
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Enter Tag defaults, @Advice.FieldValue("clientName") String name) {
      ClientHooks.register(name, defaults);
    }
  }

  static final class ReadBlock {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(value = 2, readOnly = false) String name) {
      name = ClientHooks.nameForRead(name);
    }
  }

  static final class WriteBlock {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(value = 3, readOnly = false) String name) {
      name = ClientHooks.nameForWrite(name);
    }
  }

  static final class TransferBlock {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(value = 2, readOnly = false) String name) {
      name = ClientHooks.nameForWrite(name);
    }
  }

  static final class HedgedRead {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Return(readOnly = false) Callable<?> read) {
      read = Scopes.carry(read);
    }
  }

  static final class OpenBlock {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(0) LocatedBlock block, @Advice.Argument(3) Object dataNode) {
      ReadSource.opening(block.getBlock().getLocalBlock(), dataNode);
    }
  }

  /** A request for the rest of a block keeps its tag, so a new scope needs a new request. */
  static final class StreamingRead {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This CanUnbuffer stream,
        @Advice.FieldValue(value = SCOPE, readOnly = false) @Nullable Object scope) {
      if (ClientHooks.hasLeft(scope)) {
        scope = ScopeStack.all();
        stream.unbuffer();
      }
    }
  }

  static final class RememberScope {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.FieldValue(value = SCOPE, readOnly = false) @Nullable Object scope) {
      scope = Scopes.present();
    }
  }

  static final class ResumeScope {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static int enter(@Advice.FieldValue(SCOPE) @Nullable Object scope) {
      return Scopes.resume((String) scope);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter int depth) {
      ScopeStack.popTo(depth);
    }
  }
}
