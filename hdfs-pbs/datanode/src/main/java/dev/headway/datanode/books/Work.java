package dev.headway.datanode.books;

import dev.headway.client.Priority;

/** Something that a disk has just done for a request. */
public final class Work {
  /** The service time of bytes that Hadoop moved by itself, where none was measured. */
  public static final long UNTIMED = -1;

  public final Requester requester;
  public final boolean isWrite;
  public final long bytes;

  /** From its start at the disk to its end, which includes the drive's own queue. */
  final long serviceNanos;

  /** The part of that which the scheduler charged to it; 0 with no scheduler. */
  final long diskNanos;

  public Work(Requester requester, boolean isWrite, long bytes, long serviceNanos, long diskNanos) {
    this.requester = requester;
    this.isWrite = isWrite;
    this.bytes = bytes;
    this.serviceNanos = serviceNanos;
    this.diskNanos = diskNanos;
  }

  /** Whether it was a read with priority high that spent at least this long at the disk. */
  public boolean isHighReadOf(long leastNanos) {
    return !isWrite && serviceNanos >= leastNanos && requester.tag().priority() == Priority.HIGH;
  }
}
