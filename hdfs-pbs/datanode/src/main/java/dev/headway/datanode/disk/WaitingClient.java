package dev.headway.datanode.disk;

/** A client that waits for bytes while its request waits for a disk. */
public interface WaitingClient {
  /** Begins to cover a wait for a disk, and returns how long that may last. */
  long cover(ReadClock disk);
}
