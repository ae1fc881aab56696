package dev.headway.bench.faults;

import dev.headway.bench.host.BlockFiles;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.BlockReader;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.hdfs.client.impl.BlockReaderRemote;
import org.apache.hadoop.hdfs.net.Peer;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.server.datanode.CachingStrategy;

/**
 * One DataNode's copy of a block. It is read with Hadoop's own block reader and no client around
 * that, so no retry on another node hides a fault, and each request can have a tag of its own.
 */
record Replica(
    SeededFile file, LocatedBlock block, FaultNode node, BlockFiles files, boolean checksums) {
  /** Hadoop's default. */
  private static final int TIMEOUT_MS = 60_000;

  private static final int SOCKET_BUFFER_BYTES = 64 * SeededFile.KIB;
  private static final Configuration DEFAULTS = new Configuration(false);

  /** HBase reads without Hadoop's checksums, and then only {@link SeededFile} checks the bytes. */
  Replica withChecksums(boolean wanted) {
    return new Replica(file, block, node, files, wanted);
  }

  long bytes() {
    return block.getBlockSize();
  }

  /** Reads and checks a range. The tag is its pairs after the version, such as {@code p=high}. */
  void read(String tag, long offset, long bytes) throws IOException {
    try (Connection connection = connect()) {
      connection.request(tag, offset, bytes).read(bytes);
    }
  }

  /** Reads and checks all of it, from the disk. */
  void readUncached(String tag) throws IOException {
    files.evict();
    read(tag, 0, bytes());
  }

  Connection connect() throws IOException {
    Socket socket = SocketChannel.open().socket();
    try {
      socket.setReceiveBufferSize(SOCKET_BUFFER_BYTES);
      socket.setTcpNoDelay(true);
      socket.connect(node.address(), TIMEOUT_MS);
      Peer peer = DFSUtilClient.peerFromSocket(socket);
      peer.setReadTimeout(TIMEOUT_MS);
      return new Connection(this, peer);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** Takes one request after another. To close it during one is to hang up. */
  record Connection(Replica replica, Peer peer) implements Closeable {
    /** Asks for the rest of the block, as a streaming reader does. */
    Reply stream(String tag, long offset) throws IOException {
      return request(tag, offset, replica.bytes() - offset);
    }

    Reply request(String tag, long offset, long bytes) throws IOException {
      LocatedBlock block = replica.block;
      BlockReader reader =
          BlockReaderRemote.newBlockReader(
              replica.file.name(),
              block.getBlock(),
              block.getBlockToken(),
              offset,
              bytes,
              replica.checksums,
              "reader-" + peer.getLocalAddressString() + "#headway:v=1," + tag,
              peer,
              DatanodeID.EMPTY_DATANODE_ID,
              null,
              CachingStrategy.newDefaultStrategy(),
              0,
              DEFAULTS);
      return new Reply(replica.file, reader, block.getStartOffset() + offset);
    }

    @Override
    public void close() throws IOException {
      peer.close();
    }
  }

  /** The bytes of one request. */
  static final class Reply {
    private final SeededFile file;
    private final BlockReader reader;
    private long fileOffset;

    private Reply(SeededFile file, BlockReader reader, long fileOffset) {
      this.file = file;
      this.reader = reader;
      this.fileOffset = fileOffset;
    }

    /** Reads and checks the next bytes. */
    void read(long bytes) throws IOException {
      byte[] buffer = new byte[(int) Math.min(bytes, SOCKET_BUFFER_BYTES)];
      for (long end = fileOffset + bytes; fileOffset < end; ) {
        int length = reader.read(buffer, 0, (int) Math.min(buffer.length, end - fileOffset));
        if (length < 0) {
          throw new EOFException(file.name() + " ends at " + fileOffset);
        }
        file.check(fileOffset, buffer, length);
        fileOffset += length;
      }
    }
  }
}
