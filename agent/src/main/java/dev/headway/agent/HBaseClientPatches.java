package dev.headway.agent;

import static dev.headway.agent.ClientPatches.SCOPE;
import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.method;

import dev.headway.client.internal.ScopeStack;
import dev.headway.hbase.internal.RequestHooks;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.jspecify.annotations.Nullable;

/** Takes a scope, a setting or a variable from HBase's client to the RegionServer. */
final class HBaseClientPatches {
  private static final String RPC = "org.apache.hadoop.hbase.ipc.AbstractRpcClient";
  private static final String CLIENT = "org.apache.hadoop.hbase.client.";
  private static final String SCANNER = CLIENT + "ClientScanner";
  private static final String MARK = "headway$mark";

  private HBaseClientPatches() {}

  static Feature feature() {
    Feature feature =
        new Feature("marks in HBase's client")
            .addField(RPC, MARK)
            .patch(constructor(RPC), NewConnection.class)
            .patch(method(RPC, "callMethod"), Send.class)
            .addField(SCANNER, SCOPE)
            .patch(constructor(SCANNER), ClientPatches.RememberScope.class)
            .patch(method(SCANNER, "loadCache"), NextRows.class);
    // Each of these is made on the caller's thread, and sends on another.
    carry(feature, method(CLIENT + "RegionServerCallable", "call"));
    carry(feature, method(CLIENT + "AsyncRequestFutureImpl$SingleServerRequestRunnable", "run"));
    carry(feature, method(CLIENT + "AsyncSingleRequestRpcRetryingCaller", "call").arguments(1));
    carry(feature, method(CLIENT + "AsyncBatchRpcRetryingCaller", "sendToServer"));
    carry(feature, method(CLIENT + "AsyncClientScanner", "callOpenScanner"));
    return feature;
  }

  private static void carry(Feature feature, Member sender) {
    feature
        .addField(sender.className, SCOPE)
        .patch(constructor(sender.className), ClientPatches.RememberScope.class)
        .patch(sender, ClientPatches.ResumeScope.class);
  }

  static final class NewConnection {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.FieldValue("conf") Configuration conf,
        @Advice.FieldValue(value = MARK, readOnly = false) @Nullable Object mark) {
      mark = RequestHooks.markOf(conf);
    }
  }

  static final class Send {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.Argument(value = 2, readOnly = false) Message request,
        @Advice.FieldValue(MARK) @Nullable Object mark) {
      request = RequestHooks.marked(request, mark);
    }
  }

  /** A scanner keeps the scope that it was made in. One made in none follows its reader's. */
  static final class NextRows {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static int enter(@Advice.FieldValue(SCOPE) @Nullable Object scope) {
      return scope == null ? ScopeStack.depth() : ScopeStack.push((String) scope);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter int depth) {
      ScopeStack.popTo(depth);
    }
  }
}
