package dev.headway.datanode.local;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.disk.ForeignFile;
import dev.headway.disk.LocalSocket;
import dev.headway.disk.NoDescriptorException;
import dev.headway.disk.OpenFile;
import dev.headway.local.Answer;
import dev.headway.local.Ask;
import dev.headway.status.Counter;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One connection, which is about one file. Nothing that it says is a fault of the DataNode's. */
final class Visit {
  /** A process that has gone on to other work gives its thread back, and connects anew. */
  private static final Duration MOST_SILENCE = Duration.ofSeconds(30);

  volatile long userId;

  private final LocalSocket socket;
  private final LocalFiles files;
  private final Counters counters;
  private volatile boolean waits;
  private @Nullable ForeignFile file;

  Visit(LocalSocket socket, LocalFiles files, Counters counters) {
    this.socket = socket;
    this.files = files;
    this.counters = counters;
  }

  void run() {
    try {
      for (long answer = 0; answer >= 0; ) {
        LocalSocket.Message message = socket.receive(MOST_SILENCE);
        waits = true;
        answer = answer(message);
        waits = false;
        if (!tell(answer)) {
          return;
        }
      }
    } catch (EOFException | SocketTimeoutException over) {
      Counters.LOG.trace("A local file is done with", over);
    } catch (IOException e) {
      if (!(e instanceof NoDescriptorException)) {
        counters.count(Counter.UNSCHEDULED_LOCAL_FILES, "left a local file alone: a bad request");
      }
      Counters.LOG.debug("Left a local file alone", e);
      tell(Answer.NOT_THIS_FILE);
    } catch (RuntimeException | LinkageError e) {
      counters.fault("could not schedule a local file", e);
    } finally {
      hangUp();
      IOUtils.cleanupWithLogger(null, file);
    }
  }

  /** Tells a process that waits that the DataNode is alive. */
  void reassure() {
    if (waits) {
      tell(Answer.WAIT);
    }
  }

  void hangUp() {
    socket.close();
  }

  private long answer(LocalSocket.Message message) throws IOException {
    OpenFile passed = message.file;
    try {
      Ask ask = Ask.parse(message.bytes);
      if (file == null) {
        if (passed == null) {
          throw new IOException("no regular file came with the first request");
        }
        file = files.open(socket, ask, passed);
        if (file == null) {
          return Answer.NOT_THIS_DISK;
        }
        passed = null;
        counters.count(Counter.LOCAL_FILES);
      }
      return file.await(ask);
    } finally {
      if (passed != null) {
        passed.close();
      }
    }
  }

  /** False if the process is gone, or does not listen. */
  private boolean tell(long answer) {
    try {
      socket.send(Answer.toBytes(answer));
      return true;
    } catch (IOException gone) {
      return false;
    }
  }
}
