package dev.headway.datanode.write;

import java.io.IOException;

/** The steps of one block being received. */
public interface Reception {
  /** What a fault in any of the steps is counted as. */
  String FAULT = "could not schedule a write";

  /** Whether its pages go out in turns, so that Hadoop must not write them out itself. */
  boolean isInTurns();

  /** Called when a packet is in the file and its ack is queued, so a pause delays neither. */
  void afterPacket();

  /** Returns when a sync may go to the disk. The result ends it. */
  Runnable beforeSync() throws IOException;

  /** The same for the folders' sync that follows {@link #close}. */
  default Runnable beforeFolderSync() throws IOException {
    return () -> {};
  }

  /** Hadoop calls this twice, from two threads. */
  void close();
}
