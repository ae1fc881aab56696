package dev.headway.datanode.slow;

import dev.headway.client.internal.replicas.DiskState;
import dev.headway.core.health.Condition;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hdfs.protocol.datatransfer.DataTransferProtoUtil;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos.BlockOpResponseProto;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos.ReadOpChecksumInfoProto;
import org.apache.hadoop.util.DataChecksum;

/** Takes Hadoop's reply to a read, and on a flush passes it on with the state of the disk. */
public final class StateReply extends ByteArrayOutputStream {
  private static final int ANY_CHUNK_BYTES = 512;

  private final OutputStream out;
  private final DiskState state;

  public StateReply(OutputStream out, DiskState state) {
    this.out = out;
    this.state = state;
  }

  /** What a client is told of a disk. */
  public static DiskState stateOf(Condition disk) {
    if (disk.isStalled()) {
      return DiskState.STALLED;
    }
    return disk.isSlow()
        ? DiskState.slow(TimeUnit.NANOSECONDS.toMillis(disk.readNanos()))
        : DiskState.WELL;
  }

  /**
   * Sends a reply that no data follows. It is a success, since after any error the client would
   * close the connection.
   */
  public static void decline(OutputStream out, DiskState state, long offset) throws IOException {
    DataChecksum none = DataChecksum.newDataChecksum(DataChecksum.Type.NULL, ANY_CHUNK_BYTES);
    BlockOpResponseProto.Builder reply =
        BlockOpResponseProto.newBuilder()
            .setStatus(DataTransferProtos.Status.SUCCESS)
            .setReadOpChecksumInfo(
                ReadOpChecksumInfoProto.newBuilder()
                    .setChecksum(DataTransferProtoUtil.toProto(none))
                    .setChunkOffset(offset));
    send(reply, state.declining(), out);
  }

  @Override
  public void flush() throws IOException {
    if (count > 0) {
      ByteArrayInputStream hadoops = new ByteArrayInputStream(buf, 0, count);
      reset();
      send(BlockOpResponseProto.parseDelimitedFrom(hadoops).toBuilder(), state, out);
    }
  }

  private static void send(BlockOpResponseProto.Builder reply, DiskState state, OutputStream out)
      throws IOException {
    reply.setMessage(state.toString()).build().writeDelimitedTo(out);
    out.flush();
  }
}
