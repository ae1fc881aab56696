package dev.headway.yarn.local;

import dev.headway.disk.LocalSocket;
import dev.headway.disk.OpenFile;
import dev.headway.local.Answer;
import dev.headway.local.Ask;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One file's questions to the DataNode, in one direction. Every wait is bounded. */
final class Conversation {
  /** The DataNode says "wait" several times in this time, unless it hangs. */
  private static final Duration MOST_SILENCE = Answer.WAIT_PERIOD.multipliedBy(6);

  /** Longer than the DataNode's own limit, and far under a shuffle's time-out. */
  private static final long MOST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final DataNodeLine line;
  private final String device;
  private volatile @Nullable LocalSocket socket;
  private volatile boolean closed;

  Conversation(DataNodeLine line, String device) {
    this.line = line;
    this.device = device;
  }

  boolean isOpen() {
    return socket != null;
  }

  /** The offset at which to ask again; negative if the process is to go on by itself. */
  synchronized long ask(Ask ask, OpenFile file) {
    boolean wasOpen = isOpen();
    long answer = Answer.NOT_THIS_FILE;
    try {
      answer = exchange(ask, file);
    } catch (SocketTimeoutException e) {
      line.silent(e);
    } catch (IOException hungUp) {
      hangUp();
      // The DataNode lets go of an idle file, and may have been restarted.
      return wasOpen ? ask(ask, file) : answer;
    }
    if (answer == Answer.NOT_THIS_DISK) {
      line.refused(device);
    }
    if (answer < 0 || closed) {
      hangUp();
    }
    return answer;
  }

  /** Also ends another thread's wait. */
  void close() {
    closed = true;
    hangUp();
  }

  private long exchange(Ask ask, OpenFile file) throws IOException {
    LocalSocket open = socket;
    if (open != null) {
      open.send(ask.toBytes());
    } else {
      open = closed || !line.mayServe(device) ? null : line.connect();
      if (open == null) {
        return Answer.NOT_THIS_FILE;
      }
      socket = open;
      open.send(ask.toBytes(), file);
    }
    long untilNanos = line.clock.getAsLong() + MOST_WAIT_NANOS;
    long answer;
    do {
      answer = Answer.parse(open.receive(MOST_SILENCE).bytes);
    } while (answer == Answer.WAIT
        && line.clock.getAsLong() - untilNanos < 0
        && !Thread.currentThread().isInterrupted());
    return answer;
  }

  private void hangUp() {
    LocalSocket open = socket;
    socket = null;
    if (open != null) {
      open.close();
    }
  }
}
