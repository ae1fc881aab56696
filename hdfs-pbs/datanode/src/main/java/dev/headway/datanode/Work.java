package dev.headway.datanode;

/** Something that a disk has just done for a request. */
final class Work {
  /** The service time of bytes that Hadoop moved by itself, where none was measured. */
  static final long UNTIMED = -1;

  final Requester requester;
  final boolean isWrite;
  final long bytes;

  /** From its start at the disk to its end, which includes the drive's own queue. */
  final long serviceNanos;

  /** The part of that which the scheduler charged to it; 0 with no scheduler. */
  final long diskNanos;

  Work(Requester requester, boolean isWrite, long bytes, long serviceNanos, long diskNanos) {
    this.requester = requester;
    this.isWrite = isWrite;
    this.bytes = bytes;
    this.serviceNanos = serviceNanos;
    this.diskNanos = diskNanos;
  }
}
