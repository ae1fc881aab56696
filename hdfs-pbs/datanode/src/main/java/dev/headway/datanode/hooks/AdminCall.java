package dev.headway.datanode.hooks;

import dev.headway.client.internal.Values;
import dev.headway.datanode.admin.Controls;
import dev.headway.datanode.admin.NodePolicy;
import dev.headway.policy.PolicyWords;
import dev.headway.settings.Mode;
import dev.headway.settings.Settings;
import dev.headway.status.ModeWords;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.ipc.GenericRefreshProtocol;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.RefreshResponse;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.ipc.proto.GenericRefreshProtocolProtos.GenericRefreshProtocolService;
import org.apache.hadoop.ipc.protocolPB.GenericRefreshProtocolPB;
import org.apache.hadoop.ipc.protocolPB.GenericRefreshProtocolServerSideTranslatorPB;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * The DataNode's side of {@code headway mode} and {@code headway set}. It is Hadoop's general
 * refresh call, which stock DataNodes do not serve, so it has their authentication and their test
 * for an administrator.
 */
public final class AdminCall implements GenericRefreshProtocol {

  /** The DataNode's private test, which the agent makes sure of. */
  public static final String ADMIN_CHECK = "checkSuperuserPrivilege";

  /** Called by reflection: its result is a type of protobuf, which Hadoop relocates from 3.3 on. */
  public static final String SERVICE_FACTORY = "newReflectiveBlockingService";

  /** Far below any caller's time-out, so that a frozen disk cannot hide that the mode was taken. */
  private static final Duration STORE_PATIENCE = Duration.ofMillis(500);

  private final DataNode datanode;
  private final Controls controls;
  private final NodePolicy policy;

  private AdminCall(DataNode datanode, Node node) {
    this.datanode = datanode;
    this.controls = node.controls;
    this.policy = node.policy;
  }

  static void addTo(DataNode datanode, Node node) throws ReflectiveOperationException {
    GenericRefreshProtocolPB calls =
        new GenericRefreshProtocolServerSideTranslatorPB(new AdminCall(datanode, node));
    Object service =
        GenericRefreshProtocolService.class
            .getMethod(SERVICE_FACTORY, GenericRefreshProtocolService.BlockingInterface.class)
            .invoke(null, calls);
    datanode.ipcServer.addProtocol(
        RPC.RpcKind.RPC_PROTOCOL_BUFFER, GenericRefreshProtocolPB.class, service);
  }

  @Override
  public Collection<RefreshResponse> refresh(String identifier, String[] arguments)
      throws IOException {
    UserGroupInformation caller = Server.getRemoteUser();
    String user = caller == null ? "" : caller.getUserName();
    checkAdministrator(user);
    RefreshResponse response;
    try {
      response = new RefreshResponse(0, answer(identifier, arguments, user));
    } catch (IllegalArgumentException e) {
      response = new RefreshResponse(1, e.getMessage());
    }
    response.setSenderName("Headway");
    return Collections.singletonList(response);
  }

  private String answer(String identifier, String[] arguments, String user) {
    if (PolicyWords.IDENTIFIER.equals(identifier)) {
      return policy.answer(arguments);
    }
    if (!ModeWords.IDENTIFIER.equals(identifier) || arguments.length > 1) {
      throw new IllegalArgumentException(
          "give " + ModeWords.IDENTIFIER + " [on|observe|off|reset]");
    }
    if (arguments.length == 1) {
      boolean reset = ModeWords.RESET.equalsIgnoreCase(Values.strip(arguments[0]));
      Mode mode = reset ? null : Settings.MODE.parse(ModeWords.IDENTIFIER, arguments[0]);
      controls.order(mode, user);
    }
    controls.orders.awaitIdle(STORE_PATIENCE);
    String fate =
        controls
            .orders
            .failure()
            .map(why -> "unstored " + why)
            .orElseGet(() -> controls.orders.isStored() ? ModeWords.STORED : ModeWords.STORING);
    return controls.mode() + " " + controls.modeFrom() + " " + fate;
  }

  private void checkAdministrator(String user) throws IOException {
    try {
      Method check = DataNode.class.getDeclaredMethod(ADMIN_CHECK);
      check.setAccessible(true);
      check.invoke(datanode);
    } catch (InvocationTargetException refused) {
      throw new AccessControlException(
          Values.quote(user) + " is neither the DataNode's user nor in the HDFS supergroup");
    } catch (ReflectiveOperationException e) {
      throw new IOException("cannot tell who is an administrator", e);
    }
  }
}
