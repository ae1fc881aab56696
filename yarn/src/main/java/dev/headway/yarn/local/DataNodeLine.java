package dev.headway.yarn.local;

import dev.headway.client.internal.Notices;
import dev.headway.disk.LocalSocket;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The way to this machine's DataNode. It remembers for a while what is not worth asking. */
final class DataNodeLine {
  private static final long AWAY_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long REFUSED_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** Each try at a DataNode that hangs costs a wait. */
  private static final long SILENT_NANOS = TimeUnit.MINUTES.toNanos(1);

  final LongSupplier clock;

  private final String socketName;
  private final Set<String> daemonUsers;
  private final Map<String, Long> refusedUntilNanos = new ConcurrentHashMap<>();
  private volatile long awayUntilNanos;

  DataNodeLine(String socketName, Set<String> daemonUsers, LongSupplier clock) {
    this.socketName = socketName;
    this.daemonUsers = daemonUsers;
    this.clock = clock;
    this.awayUntilNanos = clock.getAsLong();
  }

  /** Whether files on this device may take turns, as far as is known. */
  boolean mayServe(String device) {
    long nowNanos = clock.getAsLong();
    return nowNanos - awayUntilNanos >= 0
        && nowNanos - refusedUntilNanos.getOrDefault(device, nowNanos) >= 0;
  }

  /**
   * Null if the DataNode is away. Whoever listens gets to read our files, so it must be a daemon.
   */
  @Nullable LocalSocket connect() {
    LocalSocket socket = null;
    try {
      socket = LocalSocket.connect(socketName);
      if (socket.isPeerRootOrSelf() || daemonUsers.contains(socket.peerUser())) {
        return socket;
      }
      throw new IOException(
          socket.peerUser()
              + " listens on the socket "
              + socketName
              + ". If that is the DataNode's user, add it to headway.local.users");
    } catch (IOException e) {
      if (socket != null) {
        socket.close();
      }
      leave(AWAY_NANOS, e);
      return null;
    }
  }

  void refused(String device) {
    refusedUntilNanos.put(device, clock.getAsLong() + REFUSED_NANOS);
  }

  void silent(IOException cause) {
    leave(SILENT_NANOS, cause);
  }

  private void leave(long nanos, IOException cause) {
    awayUntilNanos = clock.getAsLong() + nanos;
    Notices.once("local files take no turns while the DataNode is away: " + cause.getMessage());
  }
}
