package dev.headway.nodes;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.RefreshResponse;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.RpcNoSuchProtocolException;
import org.apache.hadoop.ipc.protocolPB.GenericRefreshProtocolClientSideTranslatorPB;
import org.apache.hadoop.ipc.protocolPB.GenericRefreshProtocolPB;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.UserGroupInformation;

/** An administrator's calls to the agent in DataNodes, at their IPC ports. */
final class AdminCalls {
  /** How a call has ended. */
  enum Fate {
    ANSWERED,
    /** The agent does not know the call, or finds it wrong. */
    REJECTED,
    /** The DataNode has no agent that serves it, or does not let this user make it. */
    REFUSED,
    SILENT
  }

  /** The text is the answer, or else why there is none. */
  record Reply(Address node, Fate fate, String text) {}

  private final DataNodes cluster;
  private final Configuration conf;
  private final UserGroupInformation user;
  private final String identifier;

  AdminCalls(DataNodes cluster, String identifier) throws IOException {
    this.cluster = cluster;
    this.identifier = identifier;
    conf = new Configuration(cluster.conf());
    conf.set(
        CommonConfigurationKeys.HADOOP_SECURITY_SERVICE_USER_NAME_KEY,
        conf.get(DFSConfigKeys.DFS_DATANODE_KERBEROS_PRINCIPAL_KEY, ""));
    RPC.setProtocolEngine(conf, GenericRefreshProtocolPB.class, ProtobufRpcEngine2.class);
    user = UserGroupInformation.getCurrentUser();
  }

  /**
   * Calls all nodes at once.
   *
   * @param again what to ask next, within the time limit, while an answer {@code isPending}
   */
  List<Reply> toAll(
      List<Address> nodes, String[] first, Predicate<String> isPending, String... again)
      throws IOException {
    return nodes.isEmpty()
        ? List.of()
        : cluster.askAll(
            nodes,
            node -> call(node, first, isPending, again),
            (node, why) -> new Reply(node, Fate.SILENT, why));
  }

  private Reply call(Address node, String[] first, Predicate<String> isPending, String[] again)
      throws IOException {
    if (node.port() == 0) {
      return new Reply(node, Fate.SILENT, "it has never reported to the NameNode");
    }
    GenericRefreshProtocolPB proxy =
        RPC.getProxy(
            GenericRefreshProtocolPB.class,
            RPC.getProtocolVersion(GenericRefreshProtocolPB.class),
            NetUtils.createSocketAddrForHost(node.host(), node.port()),
            user,
            conf,
            NetUtils.getDefaultSocketFactory(conf),
            cluster.limitMillis());
    try (var server = new GenericRefreshProtocolClientSideTranslatorPB(proxy)) {
      long endNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(cluster.limitMillis());
      Reply reply = ask(node, server, first);
      while (reply.fate == Fate.ANSWERED
          && isPending.test(reply.text)
          && endNanos - System.nanoTime() > 0) {
        reply = ask(node, server, again);
      }
      return reply;
    } catch (RemoteException e) {
      boolean hasNoAgent = RpcNoSuchProtocolException.class.getName().equals(e.getClassName());
      return new Reply(
          node,
          Fate.REFUSED,
          hasNoAgent ? "Headway is not running there: see headway status" : DataNodes.cause(e));
    }
  }

  private Reply ask(
      Address node, GenericRefreshProtocolClientSideTranslatorPB server, String[] words)
      throws IOException {
    RefreshResponse response =
        server.refresh(identifier, words).stream()
            .findFirst()
            .orElseThrow(() -> new IOException("its answer is empty"));
    Fate fate = response.getReturnCode() == 0 ? Fate.ANSWERED : Fate.REJECTED;
    return new Reply(node, fate, String.valueOf(response.getMessage()));
  }
}
