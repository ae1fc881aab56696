package dev.headway.datanode.read;

import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.util.DataChecksum;

/** The steps of one read request, on the thread that serves it. */
public interface Delivery {
  /** Whether it fills the page cache itself, so that Hadoop must not read ahead. */
  default boolean readsAhead() {
    return false;
  }

  /** Called before Hadoop opens the block, but only for a client's request. */
  default void open() throws IOException {}

  /** Called when Hadoop has opened the checksums for a client, before it reads their header. */
  default void openedChecksums(LengthInputStream meta) throws IOException {}

  /**
   * Called when Hadoop has opened its own files.
   *
   * @param in Hadoop's stream on the block, at {@code offset}
   * @return the stream that Hadoop should send from
   */
  InputStream opened(InputStream in, long offset, long endOffset, DataChecksum checksum)
      throws IOException;

  void beforePacket(long offset, long packetEnd) throws IOException;

  /** Ends the request after it has sent everything before {@code sentEnd}. */
  void finish(long sentEnd);

  /** Lets go of everything. Whatever remains to be sent is read as on stock. */
  void close();
}
