package dev.headway.yarn.local;

import dev.headway.client.internal.Setting;
import dev.headway.local.SocketName;
import dev.headway.settings.Settings;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns local I/O on in a NodeManager, and in its containers. Other JVMs' JDKs stay as they are.
 */
public final class LocalStart {
  private static final String SOCKET = "HEADWAY_LOCAL_SOCKET";
  private static final String USERS = "HEADWAY_LOCAL_USERS";

  private static @Nullable BooleanSupplier patchJdk;
  private static volatile boolean on;

  private LocalStart() {}

  /**
   * Called as the agent starts.
   *
   * @param patcher has the JDK call {@link FileCalls}, and says whether it does
   */
  public static synchronized void offer(BooleanSupplier patcher) {
    patchJdk = patcher;
    String socket = System.getenv(SOCKET);
    if (socket != null && !socket.isEmpty() && !socket.equals("off")) {
      String users = System.getenv().getOrDefault(USERS, "");
      start(socket, new HashSet<>(Arrays.asList(users.split(","))), true);
    }
  }

  /** Starts it for the shuffle services. Returns the variables that start it in a container. */
  public static synchronized Map<String, String> inNodeManager(Setting.Source site) {
    Map<String, String> variables = new HashMap<>();
    SocketName.in(site)
        .ifPresent(
            socket -> {
              Set<String> users = new TreeSet<>(Settings.LOCAL_USERS.in(site));
              // The NodeManager can read every job's files as it is.
              users.add(System.getProperty("user.name", "").replaceAll("[^\\w.@-]", "_"));
              start(socket, users, false);
              variables.put(SOCKET, socket);
              variables.put(USERS, String.join(",", users));
            });
    return variables;
  }

  public static boolean isOn() {
    return on;
  }

  private static void start(String socket, Set<String> daemonUsers, boolean inContainer) {
    BooleanSupplier patcher = patchJdk;
    patchJdk = null;
    if (patcher != null && patcher.getAsBoolean()) {
      LocalIo.start(socket, daemonUsers, inContainer);
      on = true;
    }
  }
}
