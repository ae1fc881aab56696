package dev.headway.agent;

import dev.headway.client.ClientName;
import dev.headway.client.Tag;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;

/**
 * The requests of this JVM, from Hadoop's own logging: reads as the finished message that goes to
 * the socket, and writes as each DataNode of a pipeline receives them.
 */
final class Wire implements AutoCloseable {
  /** One request, and the thread that sent or received it. */
  record Request(long blockId, String clientName, String thread) {
    Tag tag() {
      return ClientName.parse(clientName).tag();
    }
  }

  private static final Pattern READ =
      Pattern.compile(
          "Sending DataTransferOp OpReadBlockProto.*?blockId: (-?\\d+).*clientName: \"(.*?)\"",
          Pattern.DOTALL);
  private static final Pattern WRITE =
      Pattern.compile(
          "opWriteBlock: .*?clientname=(?<name>\\S*)\\s+block *=\\S*blk_(?<id>-?\\d+)_");

  private final List<Request> reads = new CopyOnWriteArrayList<>();
  private final List<Request> writes = new CopyOnWriteArrayList<>();
  private final List<Tap> taps =
      List.of(
          new Tap("org.apache.hadoop.hdfs.protocol.datatransfer.DataTransferProtocol", this::sent),
          // The same logger's name from Hadoop 3.5 on.
          new Tap("org.apache.hadoop.hdfs.protocol.datatransfer.Sender", this::sent),
          new Tap("org.apache.hadoop.hdfs.server.datanode.DataNode", this::received));

  List<Request> reads() {
    return List.copyOf(reads);
  }

  List<Request> writes() {
    return List.copyOf(writes);
  }

  void clear() {
    reads.clear();
    writes.clear();
  }

  private void sent(LoggingEvent event) {
    Matcher read = READ.matcher(event.getRenderedMessage());
    if (read.lookingAt()) {
      reads.add(
          new Request(Long.parseUnsignedLong(read.group(1)), read.group(2), event.getThreadName()));
    }
  }

  private void received(LoggingEvent event) {
    Matcher write = WRITE.matcher(event.getRenderedMessage());
    if (write.lookingAt()) {
      writes.add(
          new Request(
              Long.parseLong(write.group("id")), write.group("name"), event.getThreadName()));
    }
  }

  @Override
  public void close() {
    taps.forEach(Tap::close);
  }

  private static final class Tap extends AppenderSkeleton {
    private final Logger logger;
    private final Consumer<LoggingEvent> listener;

    Tap(String loggerName, Consumer<LoggingEvent> listener) {
      this.listener = listener;
      logger = Logger.getLogger(loggerName);
      logger.setLevel(Level.TRACE);
      logger.setAdditivity(false);
      logger.addAppender(this);
    }

    @Override
    protected void append(LoggingEvent event) {
      listener.accept(event);
      if (event.getLevel().isGreaterOrEqual(Level.WARN)) {
        Logger.getRootLogger().callAppenders(event);
      }
    }

    @Override
    public boolean requiresLayout() {
      return false;
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        logger.removeAppender(this);
        logger.setLevel(null);
        logger.setAdditivity(true);
      }
    }
  }
}
