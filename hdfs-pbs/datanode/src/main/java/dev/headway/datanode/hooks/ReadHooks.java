package dev.headway.datanode.hooks;

import dev.headway.client.ClientName;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.read.Delivery;
import dev.headway.datanode.read.KeepAlive;
import dev.headway.datanode.read.PaddedReply;
import dev.headway.datanode.shortcircuit.Refusals;
import dev.headway.datanode.volumes.ServedVolume;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.status.Counter;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketException;
import java.nio.ByteBuffer;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.CachingStrategy;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.Replica;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.ReplicaInputStreams;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.util.DataChecksum;
import org.jspecify.annotations.Nullable;

/** What the agent calls along a read. No fault of ours is thrown: Hadoop then reads as on stock. */
public final class ReadHooks {
  /** The client's request that this thread is serving, if any. */
  private static final ThreadLocal<@Nullable Request> REQUEST = new ThreadLocal<>();

  private ReadHooks() {}

  /** Notes who is asking, and returns the client's name without its tag. */
  public static String requested(
      DataNode datanode, String clientName, Token<?> token, String address, OutputStream out) {
    Node node = NodeHooks.node(datanode);
    if (node == null) {
      return clientName;
    }
    ClientName client = NodeHooks.client(node, clientName);
    String host = Requester.addressOf(address, datanode);
    REQUEST.set(new Request(new Requester(client, token.getIdentifier(), host), out));
    return client.name();
  }

  /** Ends the request, also when Hadoop failed before it had a sender to close. */
  public static void answered() {
    Request request = REQUEST.get();
    REQUEST.set(null);
    if (request != null && request.read != null) {
      request.read.guard(Delivery::close);
    }
  }

  /** Called before Hadoop opens a block. The result is null for a read that is left alone. */
  public static @Nullable Object opening(
      DataNode datanode, ExtendedBlock block, long offset, long length, boolean checksums) {
    Node node = NodeHooks.node(datanode);
    if (node == null) {
      return null;
    }
    try {
      node.descriptors.noteRequest();
      Request request = REQUEST.get();
      Requester requester =
          request == null ? ErrandHooks.requester(node::admit) : admit(node, request.requester);
      KeepAlive client =
          new KeepAlive(node.keepAlives, node.clock, request == null ? null : request.out);
      if (DiskStateHooks.mayLeave()) {
        client.mayLeave();
      }
      Delivery read =
          plan(
              node, requester, client, Volumes.replica(datanode, block), offset, length, checksums);
      if (read == null) {
        return null;
      }
      Guarded guarded = new Guarded(node, read, client);
      // Only a client's request has an end that is sure to come, so only it may hold anything yet.
      if (request != null) {
        request.read = guarded;
        guarded.refusal = node.refusals.followedByRead(block.getBlockId(), offset);
        guarded.guard(Delivery::open);
      }
      return guarded;
    } catch (RuntimeException | LinkageError e) {
      node.counters.fault("could not schedule a read", e);
      return null;
    }
  }

  /** Turns Hadoop's own readahead off for a scheduled read: it would go round the turns. */
  public static CachingStrategy caching(@Nullable Object read, CachingStrategy asked) {
    boolean scheduled = read != null && ((Guarded) read).read.readsAhead();
    return scheduled ? new CachingStrategy(asked.getDropBehind(), 0L) : asked;
  }

  /** Called when Hadoop has opened a {@code .meta} file, for whatever purpose. */
  public static void openedChecksums(@Nullable LengthInputStream meta) {
    Request request = REQUEST.get();
    if (request != null && request.read != null && meta != null) {
      request.read.guard(read -> read.openedChecksums(meta));
    }
  }

  /** Called when Hadoop has opened the block. Returns the streams that it should send from. */
  public static ReplicaInputStreams opened(
      @Nullable Object read,
      DataNode datanode,
      ReplicaInputStreams streams,
      long offset,
      long endOffset,
      DataChecksum checksum) {
    if (read == null) {
      return streams;
    }
    Guarded guarded = (Guarded) read;
    try {
      InputStream source = guarded.read.opened(streams.getDataIn(), offset, endOffset, checksum);
      return source == streams.getDataIn()
          ? streams
          : new ReplicaInputStreams(
              source,
              streams.getChecksumIn(),
              streams.getVolumeRef(),
              datanode.getFileIoProvider());
    } catch (IOException | RuntimeException | LinkageError e) {
      guarded.fail(e);
      return streams;
    } finally {
      guarded.client.pause();
    }
  }

  /** Called as Hadoop turns to a connection. Returns the stream that it should write to. */
  public static OutputStream replying(OutputStream out) {
    Request request = REQUEST.get();
    return request == null || request.read == null
        ? out
        : PaddedReply.ifBegun(out, request.read.client);
  }

  /** Notes where the next packet goes. */
  public static void sendingTo(@Nullable Object read, OutputStream out) {
    if (read != null) {
      ((Guarded) read).client.packetsTo(out);
    }
  }

  /**
   * Waits until the next packet is in the page cache.
   *
   * @param packet holds the packet's header, just before its position
   * @return how many of the header's bytes are still to be sent
   * @throws SocketException if the connection broke during the wait
   */
  public static int sending(
      Object read, long offset, int dataBytes, ByteBuffer packet, int headerBytes)
      throws SocketException {
    Guarded guarded = (Guarded) read;
    guarded.client.next(packet.array(), packet.position() - headerBytes, headerBytes);
    try {
      guarded.read.beforePacket(offset, offset + dataBytes);
    } catch (IOException | RuntimeException | Error e) {
      guarded.fail(e);
    }
    int sentBytes = guarded.client.settle();
    guarded.client.checkConnection();
    return headerBytes - sentBytes;
  }

  /** Called as Hadoop closes the block, having sent everything before {@code offset}. */
  public static void closing(@Nullable Object read, long offset) {
    Guarded guarded = (Guarded) read;
    if (guarded != null) {
      guarded.guard(open -> open.finish(offset));
      if (guarded.refusal != null) {
        guarded.refusal.readEnded(offset);
      }
    }
  }

  /** Only now has Hadoop checked the token, which says who the user is. */
  private static Requester admit(Node node, Requester asking) {
    Requester requester = node.admit(asking);
    node.counters.count(Counter.reads(requester.tag().priority()));
    if (requester.tag().deadline().isPresent()) {
      node.counters.count(Counter.DEADLINE_READS);
    }
    return requester;
  }

  private static @Nullable Delivery plan(
      Node node,
      Requester requester,
      KeepAlive client,
      @Nullable Replica replica,
      long offset,
      long length,
      boolean checksums) {
    long blockBytes = replica == null ? 0 : replica.getBytesOnDisk();
    if (replica == null || offset < 0 || offset >= blockBytes || length == 0) {
      return null;
    }
    ServedVolume served = node.volumes.serving(replica);
    if (served == null) {
      return null;
    }
    LocalReplica local = (LocalReplica) replica;
    // A negative length means the rest of the block.
    long end = length < 0 || length > blockBytes - offset ? blockBytes : offset + length;
    return node.readers.plan(
        served.volume, served.uncached, requester, client, local, offset, end, checksums);
  }

  private static final class Request {
    private final Requester requester;
    private final OutputStream out;
    private @Nullable Guarded read;

    Request(Requester requester, OutputStream out) {
      this.out = out;
      this.requester = requester;
    }
  }

  private interface Step {
    void run(Delivery read) throws IOException;
  }

  /** A read whose faults are counted and go no further. */
  private static final class Guarded {
    private final Node node;
    private final Delivery read;
    private final KeepAlive client;

    /** The refusal of descriptors that led to this read, if any. */
    private Refusals.@Nullable Refusal refusal;

    Guarded(Node node, Delivery read, KeepAlive client) {
      this.client = client;
      this.node = node;
      this.read = read;
    }

    void guard(Step step) {
      try {
        step.run(read);
      } catch (IOException | RuntimeException | LinkageError e) {
        fail(e);
      } finally {
        client.pause();
      }
    }

    void fail(Throwable cause) {
      // A replica may be finalized or deleted at any moment. Hadoop finds out which.
      if (!(cause instanceof FileNotFoundException)) {
        node.counters.fault("could not schedule a read", cause);
      }
      try {
        read.close();
      } catch (RuntimeException | LinkageError e) {
        node.counters.fault("could not end a read", e);
      }
    }
  }
}
