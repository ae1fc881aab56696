package dev.headway.local;

import dev.headway.client.internal.Setting;
import dev.headway.settings.Settings;
import java.util.Optional;

/** Where a machine's DataNode listens. */
public final class SocketName {
  private static final String USUAL_ADDRESS = "0.0.0.0:9866";

  private SocketName() {}

  /** Empty if local I/O is off, or if the DataNode's port changes from start to start. */
  public static Optional<String> in(Setting.Source site) {
    String given = Settings.LOCAL_SOCKET.in(site);
    if (!given.equals("auto")) {
      return given.equals("off") ? Optional.empty() : Optional.of(given);
    }
    String address = site.get("dfs.datanode.address");
    String port = (address == null ? USUAL_ADDRESS : address).trim().replaceFirst(".*:", "");
    return port.matches("[1-9]\\d{0,4}") ? Optional.of("headway-" + port) : Optional.empty();
  }
}
