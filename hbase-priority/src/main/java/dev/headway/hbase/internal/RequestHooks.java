package dev.headway.hbase.internal;

import dev.headway.client.Scopes;
import dev.headway.client.internal.hooks.ClientHooks;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos.NameBytesPair;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.jspecify.annotations.Nullable;

/**
 * In HBase's client, adds the thread's scope and the connection's settings to each operation that
 * reads. It changes the request on its way out, and never the caller's own Get or Scan.
 */
public final class RequestHooks {
  private RequestHooks() {}

  /** What a new connection keeps of its settings and the environment; null if they say nothing. */
  public static @Nullable Object markOf(Configuration conf) {
    String given = ClientHooks.givenIn(conf::get);
    return given == null ? null : attribute(Asked.CLIENT, given);
  }

  /** The request to send in place of this one. */
  public static Message marked(Message request, @Nullable Object connections) {
    String scope = Scopes.present();
    if (scope == null && connections == null) {
      return request;
    }
    List<NameBytesPair> marks = new ArrayList<>(2);
    if (scope != null) {
      marks.add(attribute(Asked.SCOPE, scope));
    }
    if (connections != null) {
      marks.add((NameBytesPair) connections);
    }
    if (request instanceof ClientProtos.GetRequest) {
      ClientProtos.GetRequest get = (ClientProtos.GetRequest) request;
      return get.toBuilder().setGet(get.getGet().toBuilder().addAllAttribute(marks)).build();
    }
    if (request instanceof ClientProtos.ScanRequest) {
      ClientProtos.ScanRequest scan = (ClientProtos.ScanRequest) request;
      return scan.hasScan()
          ? scan.toBuilder().setScan(scan.getScan().toBuilder().addAllAttribute(marks)).build()
          : scan;
    }
    if (request instanceof ClientProtos.MutateRequest) {
      ClientProtos.MutateRequest mutate = (ClientProtos.MutateRequest) request;
      return reads(mutate.getMutation(), mutate.hasCondition())
          ? mutate.toBuilder()
              .setMutation(mutate.getMutation().toBuilder().addAllAttribute(marks))
              .build()
          : mutate;
    }
    return request instanceof ClientProtos.MultiRequest
        ? marked((ClientProtos.MultiRequest) request, marks)
        : request;
  }

  /** Whether a mutation has to read its row first. */
  static boolean reads(ClientProtos.MutationProto mutation, boolean hasCondition) {
    return hasCondition
        || mutation.getMutateType() == ClientProtos.MutationProto.MutationType.INCREMENT
        || mutation.getMutateType() == ClientProtos.MutationProto.MutationType.APPEND;
  }

  private static Message marked(ClientProtos.MultiRequest batch, List<NameBytesPair> marks) {
    ClientProtos.MultiRequest.Builder copy = batch.toBuilder();
    for (int region = 0; region < batch.getRegionActionCount(); region++) {
      ClientProtos.RegionAction inRegion = batch.getRegionAction(region);
      for (int i = 0; i < inRegion.getActionCount(); i++) {
        ClientProtos.Action action = inRegion.getAction(i);
        if (action.hasGet()) {
          copy.getRegionActionBuilder(region)
              .getActionBuilder(i)
              .getGetBuilder()
              .addAllAttribute(marks);
        } else if (action.hasMutation() && reads(action.getMutation(), inRegion.hasCondition())) {
          copy.getRegionActionBuilder(region)
              .getActionBuilder(i)
              .getMutationBuilder()
              .addAllAttribute(marks);
        }
      }
    }
    return copy.build();
  }

  private static NameBytesPair attribute(String key, String scope) {
    return NameBytesPair.newBuilder().setName(key).setValue(ByteString.copyFromUtf8(scope)).build();
  }
}
