package dev.headway.datanode.read;

import dev.headway.client.Priority;
import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.staging.ReadPlan;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.ForeignFile;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.Permit;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.Volume;
import dev.headway.local.Answer;
import dev.headway.local.Ask;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Stages a file ahead of another process. A read by itself, or a short range, goes on credit, and
 * whatever follows it takes turns. Only that process can tell what is cached.
 */
public final class ForeignRead implements ForeignFile {
  private static final long LEAST_BYTES = 64 << 10;

  private final Readers readers;
  private final Volume volume;
  private final ScheduledDisk disk;
  private final Requester requester;
  private final BlockFiles files;

  /** Null until the first read. */
  private @Nullable ReadPlan plan;

  private @Nullable ReadStream stream;
  private long lastOffset;
  private long wantedEnd;
  private long limit;

  public ForeignRead(
      Readers readers, Volume volume, ScheduledDisk disk, Requester requester, BlockFiles files) {
    this.readers = readers;
    this.volume = volume;
    this.disk = disk;
    this.requester = requester;
    this.files = files;
  }

  @Override
  public long await(Ask ask) throws IOException {
    if (disk.isStopped()) {
      return Answer.NOT_THIS_DISK;
    }
    boolean follows =
        ask.offset >= lastOffset && ask.offset <= wantedEnd + LEAST_BYTES && ask.offset < limit;
    lastOffset = ask.offset;
    ReadPlan run = plan;
    if (run == null || !follows) {
      run = beginRun(ask);
      if (Math.min(ask.end, limit) - ask.offset <= IoSizes.PIECE_BYTES) {
        return stageAlone(ask);
      }
    }
    return stageInTurns(run, ask);
  }

  private ReadPlan beginRun(Ask ask) throws IOException {
    endStream();
    long size = Math.min(files.data.sizeBytes(), Ask.MOST_OFFSET);
    limit = ask.kind == Ask.Kind.SEND ? Math.min(size, ask.end) : size;
    ReadPlan run = new ReadPlan(ask.offset, limit, size, 0, ask.end - ask.offset, true);
    // Hadoop reads such files 4 MiB ahead.
    run.hurry();
    plan = run;
    return run;
  }

  private long stageAlone(Ask ask) throws IOException {
    long from = IoSizes.pageStart(ask.cachedEnd);
    wantedEnd = IoSizes.pageEnd(Math.min(limit, Math.max(ask.end, ask.offset + LEAST_BYTES)));
    if (ask.cachedEnd < Math.min(limit, ask.end)) {
      boolean low = requester.tag().priority() == Priority.LOW;
      Permit permit = new Permit(volume, requester, hashCode(), Long.MAX_VALUE);
      try {
        permit.enter(low ? ServiceClass.LOW_WORK : ServiceClass.FIRST_READ, from, wantedEnd - from);
        permit.stage(files, from, wantedEnd);
      } finally {
        permit.leave();
      }
    }
    return Math.max(wantedEnd, ask.end);
  }

  private long stageInTurns(ReadPlan run, Ask ask) {
    ReadStream own = stream;
    if (own == null) {
      own = new ReadStream(disk, volume, readers, files, requester, limit);
      stream = own;
    }
    long mostBytes = Math.min(disk.look(DiskScheduler::turnBytes), readers.memory.shareBytes());
    long firstBytes = ask.kind == Ask.Kind.SEND ? IoSizes.PIECE_BYTES : mostBytes;
    long needed = Math.min(Math.min(limit, ask.end), ask.offset + firstBytes);
    long cachedEnd = Math.max(Math.min(limit, ask.cachedEnd), own.stagedEnd());
    // What is cached goes first, and waits for nothing.
    needed = cachedEnd > ask.offset ? Math.min(needed, cachedEnd) : needed;
    wantedEnd = Math.min(limit, IoSizes.pageEnd(run.end(ask.offset, needed, mostBytes)));
    long askedNanos = volume.nanoTime();
    if (!own.follow(ask.offset, cachedEnd, needed, wantedEnd, any -> Long.MAX_VALUE)) {
      return Answer.NOT_THIS_FILE;
    }
    if (cachedEnd < needed) {
      volume.ledger.waited(requester, volume.nanoTime() - askedNanos);
    }
    long stepBytes = Math.max(IoSizes.PIECE_BYTES, (wantedEnd - ask.offset) / 4);
    long clearEnd = Math.min(own.stagedEnd(), Math.max(needed, ask.offset + stepBytes));
    return clearEnd >= limit ? Math.max(clearEnd, ask.end) : clearEnd;
  }

  private void endStream() {
    if (stream != null) {
      stream.close(0);
      stream = null;
    }
  }

  @Override
  public void close() {
    try {
      endStream();
    } finally {
      files.close();
    }
  }
}
