package dev.headway.datanode.local;

import dev.headway.datanode.books.Counters;
import dev.headway.disk.LocalSocket;
import dev.headway.local.Answer;
import dev.headway.status.Counter;
import dev.headway.threads.DaemonThreads;
import dev.headway.threads.Loop;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The DataNode's Unix socket. Each connection gets a thread, as each block's transfer does. */
public final class LocalDoor {
  static final int MOST_FILES = 2048;

  /** So that one user's processes leave room for the others'. */
  static final int MOST_FILES_OF_A_USER = MOST_FILES / 4;

  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final LocalSocket listening;
  private final LocalFiles files;
  private final Counters counters;
  private final Set<Visit> visits = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new DaemonThreads("headway-local"));
  private final Loop reassurance;
  private volatile boolean stopped;

  /** Listens, and serves until {@link #stop}. */
  public LocalDoor(String socketName, LocalFiles files, Counters counters) throws IOException {
    this.listening = LocalSocket.listen(socketName);
    this.files = files;
    this.counters = counters;
    this.reassurance =
        new Loop(
            "headway-local-waits",
            Answer.WAIT_PERIOD,
            () -> visits.forEach(Visit::reassure),
            () -> {},
            e -> counters.fault("could not tell a process to wait", e));
    threads.execute(this::serve);
  }

  /** Every process goes on by itself at once. */
  public void stop() {
    stopped = true;
    listening.close();
    threads.shutdown();
    reassurance.stop(Duration.ZERO);
    visits.forEach(Visit::hangUp);
  }

  private void serve() {
    while (!stopped) {
      try {
        admit(listening.accept());
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        if (!stopped) {
          counters.fault("could not take a local connection", e);
          LockSupport.parkNanos(RETRY_NANOS);
        }
      }
    }
  }

  private void admit(LocalSocket socket) throws IOException {
    Visit visit = new Visit(socket, files, counters);
    boolean served = false;
    try {
      long user = socket.peerId();
      visit.userId = user;
      if (visits.size() >= MOST_FILES
          || visits.stream().filter(other -> other.userId == user).count()
              >= MOST_FILES_OF_A_USER) {
        counters.count(Counter.UNSCHEDULED_LOCAL_FILES, "left a local file alone: too many");
        return;
      }
      visits.add(visit);
      threads.execute(
          () -> {
            try {
              visit.run();
            } finally {
              visits.remove(visit);
            }
          });
      served = true;
    } finally {
      if (!served) {
        visits.remove(visit);
        visit.hangUp();
      }
    }
  }
}
