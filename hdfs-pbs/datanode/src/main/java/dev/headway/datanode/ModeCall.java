package dev.headway.datanode;

import dev.headway.settings.Mode;
import dev.headway.settings.Settings;
import dev.headway.settings.Values;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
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
 * The DataNode's side of {@code headway mode}. It is Hadoop's general refresh call, which stock
 * DataNodes do not serve, so it has their authentication and their test for an administrator.
 *
 * <p>It takes a mode, {@code reset} or nothing. The answer is the mode in effect, a space, and
 * {@code command} or {@code settings} for where that comes from.
 */
public final class ModeCall implements GenericRefreshProtocol {
  /** What the call is addressed to. */
  public static final String IDENTIFIER = "headway.mode";

  /** The argument that goes back to the mode in the settings. */
  public static final String RESET = "reset";

  /** The DataNode's private test, which the agent makes sure of. */
  public static final String ADMIN_CHECK = "checkSuperuserPrivilege";

  private final DataNode datanode;
  private final Controls controls;

  private ModeCall(DataNode datanode, Controls controls) {
    this.datanode = datanode;
    this.controls = controls;
  }

  static void addTo(DataNode datanode, Controls controls) {
    datanode.ipcServer.addProtocol(
        RPC.RpcKind.RPC_PROTOCOL_BUFFER,
        GenericRefreshProtocolPB.class,
        GenericRefreshProtocolService.newReflectiveBlockingService(
            new GenericRefreshProtocolServerSideTranslatorPB(new ModeCall(datanode, controls))));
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
    if (!IDENTIFIER.equals(identifier) || arguments.length > 1) {
      throw new IllegalArgumentException("give " + IDENTIFIER + " [on|observe|off|reset]");
    }
    if (arguments.length == 1) {
      boolean reset = RESET.equalsIgnoreCase(Values.strip(arguments[0]));
      Mode mode = reset ? null : Settings.MODE.parse(IDENTIFIER, arguments[0]);
      controls.order(mode, user);
    }
    return controls.mode() + " " + Status.modeFrom(controls);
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
