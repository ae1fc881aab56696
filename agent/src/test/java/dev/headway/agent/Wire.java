package dev.headway.agent;

import dev.headway.client.ClientName;
import dev.headway.client.Tag;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.log4j.spi.LoggingEvent;

/**
 * The requests of this JVM, from Hadoop's own logging: reads as the finished message that goes to
 * the socket, and writes as each DataNode of a pipeline receives them.
 */
final class Wire implements AutoCloseable {
  /** One request, and the thread that sent or received it. */
  record Request(long blockId, String clientName, String thread) {
    /** Without its inner tenant. */
    Tag tag() {
      return ClientName.parse(clientName).tag().withInner(null);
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
  private final List<LogTap> taps =
      List.of(
          new LogTap(
              "org.apache.hadoop.hdfs.protocol.datatransfer.DataTransferProtocol", this::sent),
          // The same logger's name from Hadoop 3.5 on.
          new LogTap("org.apache.hadoop.hdfs.protocol.datatransfer.Sender", this::sent),
          new LogTap("org.apache.hadoop.hdfs.server.datanode.DataNode", this::received));

  /**
   * Makes clients send each read once. Hadoop keeps sockets for reuse, and sends a request again if
   * the DataNode has closed one meanwhile. The sockets belong to a context that a JVM shares by
   * name.
   */
  static Configuration withoutResends(Configuration conf) {
    conf.set("dfs.client.context", "without-resends");
    conf.setInt("dfs.client.socketcache.capacity", 0);
    return conf;
  }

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
    taps.forEach(LogTap::close);
  }
}
