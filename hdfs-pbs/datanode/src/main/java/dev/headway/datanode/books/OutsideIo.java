package dev.headway.datanode.books;

import dev.headway.status.DataNodeStatus.Program;
import java.util.Collections;
import java.util.List;

/** What has gone round one disk's scheduler, as of the last look. Nothing changes it. */
public final class OutsideIo {
  public static final OutsideIo NONE = new OutsideIo(0, 0, 0, 0, false, Collections.emptyList());

  public final long readBytes;
  public final long writtenBytes;

  /** An estimate, as the kernel does not divide a disk's time. */
  public final long diskNanos;

  /** Of late; 0 if it is too little to matter. */
  public final long bytesPerSecond;

  public final boolean delaysHighReads;

  /** The busiest first. */
  public final List<Program> programs;

  public OutsideIo(
      long readBytes,
      long writtenBytes,
      long diskNanos,
      long bytesPerSecond,
      boolean delaysHighReads,
      List<Program> programs) {
    this.readBytes = readBytes;
    this.writtenBytes = writtenBytes;
    this.diskNanos = diskNanos;
    this.bytesPerSecond = bytesPerSecond;
    this.delaysHighReads = delaysHighReads;
    this.programs = programs;
  }

  /** The same with nothing of the present. */
  public OutsideIo totals() {
    return new OutsideIo(readBytes, writtenBytes, diskNanos, 0, false, Collections.emptyList());
  }

  /** Whether it delays high reads, and is not all of programs that give way already. */
  public boolean isProblem() {
    return delaysHighReads
        && (programs.isEmpty() || programs.stream().anyMatch(program -> !program.givesWay));
  }
}
