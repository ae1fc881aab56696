package dev.headway.agent;

import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.method;

import dev.headway.datanode.hooks.AckHooks;
import dev.headway.datanode.hooks.NodeHooks;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.jspecify.annotations.Nullable;

/** Lets the last DataNode of a pipeline slow a writer by its acks. */
final class AckPatches {
  private static final String RESPONDER =
      "org.apache.hadoop.hdfs.server.datanode.BlockReceiver$PacketResponder";
  private static final String STATE = NodeHooks.STATE_FIELD;

  private AckPatches() {}

  static Feature feature() {
    return new Feature("slowing writers by their acks")
        .addField(RESPONDER, STATE)
        .patch(constructor(RESPONDER).arguments(4), OpenResponder.class)
        .patch(method(RESPONDER, "sendAckUpstream").argument(1, "long"), SendAck.class);
  }

  static final class OpenResponder {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.FieldValue(value = STATE, readOnly = false) @Nullable Object state,
        @Advice.Argument(3) DatanodeInfo @Nullable [] downstreams) {
      state = AckHooks.responding(downstreams != null && downstreams.length == 0);
    }
  }

  static final class SendAck {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.FieldValue(STATE) @Nullable Object write) {
      AckHooks.acking(write);
    }
  }
}
