package dev.headway.datanode.journal.store;

import dev.headway.disk.OpenFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.DataChecksum;
import org.jspecify.annotations.Nullable;

/**
 * One writer's time with one replica. The writer calls the public methods, one at a time, after
 * Hadoop has written to the real files, and the records are read back from the page cache.
 */
public final class JournaledReplica {
  /** More than this is bulk data, which the hard disk takes well and the SSD should be spared. */
  static final int MOST_SYNC_BYTES = 1 << 20;

  final ReplicaId id;
  final Path volume;
  final Turns turns;

  // Guarded by the journal's lock.
  @Nullable SyncRecord tail;
  boolean closed;

  /** Set when its generation stamp is about to change. It then takes no more records. */
  volatile boolean sealed;

  private final Journal journal;
  private final Path blockFile;
  private final Path metaFile;
  private final Chunks chunks;

  /** Whether the volume durably says that this replica depends on the logs. */
  private final CompletableFuture<Boolean> listed = new CompletableFuture<>();

  private volatile boolean isFinal;
  private volatile @Nullable Dependence dependence;
  private volatile @Nullable Descriptors files;

  // The writer's alone.
  private @Nullable SyncRecord tailWhenOpened;
  private long syncedEnd = -1;

  // Guarded by this object's lock, which the writer never takes.
  private boolean settled;
  private volatile @Nullable IOException failure;

  /**
   * Touches no file.
   *
   * @param volume the folder in {@code dfs.datanode.data.dir} that holds the files
   */
  public JournaledReplica(
      Journal journal,
      ReplicaId id,
      Path volume,
      Path blockFile,
      Path metaFile,
      DataChecksum checksum,
      Turns turns) {
    this.journal = journal;
    this.id = id;
    this.volume = volume;
    this.blockFile = blockFile;
    this.metaFile = metaFile;
    this.chunks = new Chunks(checksum);
    this.turns = turns;
  }

  /** For an append or a recovery: remembers the last chunk before the writer changes it. */
  public void reopenedAt(long length) throws IOException {
    if (chunks.start(length) < length) {
      try (Descriptors opened = new Descriptors(() -> {})) {
        tailWhenOpened = readTail(opened, length);
      }
    }
  }

  /**
   * Makes what is in the files durable by way of a log.
   *
   * @return false if the caller has to sync the files itself, and then call {@link #synced}
   */
  public boolean sync() throws IOException {
    Descriptors open = files;
    if (open == null) {
      enrol();
      return false;
    }
    boolean durable = commit(open, false);
    journal.host.add(Host.Count.SYNCS, durable ? 1 : 0);
    return durable;
  }

  /**
   * Called when the last packet is in the files, before Hadoop renames them. The NameNode is about
   * to take the block for complete, and would then refuse a replica that a power cut had left short
   * or unfinalized, with all its synced bytes.
   *
   * @return whether a replay would now finalize it
   */
  public boolean finalizing() throws IOException {
    Descriptors open = files;
    if (open == null) {
      return false;
    }
    isFinal = true;
    return commit(open, true);
  }

  private boolean commit(Descriptors open, boolean isLast) throws IOException {
    if (syncedEnd < 0 || sealed || failure != null) {
      return false;
    }
    long end = open.data.sizeBytes();
    if (end - syncedEnd > MOST_SYNC_BYTES || end < syncedEnd) {
      return false;
    }
    if (end > syncedEnd || isLast) {
      if (!awaitListing()) {
        return false;
      }
      SyncRecord bytes = read(open, chunks.start(syncedEnd), end);
      SyncRecord record = isLast ? bytes.asFinal() : bytes;
      if (!journal.commit(this, record, record.tail(chunks))) {
        return false;
      }
    }
    syncedEnd = end;
    return true;
  }

  /** Says that an ordinary sync has succeeded. */
  public void synced() throws IOException {
    Descriptors open = files;
    if (open != null && !sealed) {
      syncedEnd = open.data.sizeBytes();
      journal.keepTail(this, readTail(open, syncedEnd));
    }
  }

  /** Says that the writer has gone. Any thread may call it, and more than once. */
  public void close() {
    journal.closed(this);
  }

  /**
   * Syncs the files. A failure is final: the kernel has dropped the pages, and would not retell.
   */
  synchronized void makeDurable() throws IOException {
    Descriptors open = files;
    IOException earlier = failure;
    if (open == null || (earlier == null && settled)) {
      return;
    }
    if (earlier != null) {
      if (settled || !open.data.isUnlinked()) {
        throw new IOException(earlier.getMessage(), earlier);
      }
      return;
    }
    boolean isLast = sealed;
    try {
      if (!open.data.isUnlinked()) {
        journal.media.sync(open.data, blockFile);
        journal.media.sync(open.meta, metaFile);
      }
    } catch (IOException e) {
      failure = e;
      throw e;
    }
    Path finalized = ReplicaFiles.finalizedFolder(volume, id);
    if (isFinal && ReplicaFiles.exists(finalized)) {
      journal.media.sync(finalized);
    }
    settled = isLast;
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Whether its volume is no longer the DataNode's. */
  boolean isLeaving() {
    Dependence ofVolume = dependence;
    return ofVolume != null && ofVolume.isLeaving();
  }

  /** Closes the descriptors. */
  synchronized void forget() {
    sealed = true;
    settled = true;
    IOUtils.cleanupWithLogger(null, files);
  }

  /** Joins the journal, before the first ordinary sync. */
  private void enrol() throws IOException {
    Dependence ofVolume = journal.dependenceOf(volume);
    dependence = ofVolume;
    Path folder = blockFile.getParent();
    if (ofVolume == null || folder == null) {
      return;
    }
    Descriptors opened = new Descriptors(() -> journal.recall(this));
    files = opened;
    if (journal.enrol(this)) {
      journal.background.execute(() -> list(ofVolume, folder));
      journal.keepTail(this, tailWhenOpened);
    } else {
      files = null;
      opened.close();
    }
  }

  /** Makes sure that a replay would find the replica, and that stock Hadoop would not. */
  private void list(Dependence ofVolume, Path folder) {
    try {
      if (ofVolume.list(this)) {
        journal.media.sync(folder);
        listed.complete(true);
      }
    } catch (IOException | RuntimeException e) {
      // A clean-up may have freed the volume meanwhile, if the writer has gone.
      if (!sealed && !ofVolume.isLeaving()) {
        journal.host.fault("could not guard a volume, so a block's syncs are ordinary ones", e);
      }
    } finally {
      listed.complete(false);
    }
  }

  private boolean awaitListing() {
    try {
      return listed.get(journal.logs.patienceNanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }

  private @Nullable SyncRecord readTail(Descriptors from, long end) throws IOException {
    long start = chunks.start(end);
    return start == end || end - start > MOST_SYNC_BYTES
        ? null
        : read(from, start, end).tail(chunks);
  }

  private SyncRecord read(Descriptors from, long start, long end) throws IOException {
    byte[] data = new byte[Math.toIntExact(end - start)];
    byte[] checksums = new byte[Math.toIntExact(chunks.checksumBytesFor(data.length))];
    from.data.readFully(start, data, 0, data.length);
    from.meta.readFully(chunks.metaOffset(start), checksums, 0, checksums.length);
    return new SyncRecord(id, false, start, data, checksums);
  }

  /** Our own, which follow the files through renames and leave Hadoop's their write errors. */
  private final class Descriptors implements Closeable {
    final OpenFile data;
    final OpenFile meta;
    private final Closeable lease;

    Descriptors(Runnable onRecall) throws IOException {
      lease = journal.host.leaseDescriptors(2, onRecall);
      OpenFile first = null;
      try {
        first = OpenFile.open(blockFile);
        data = first;
        meta = OpenFile.open(metaFile);
      } catch (IOException e) {
        IOUtils.cleanupWithLogger(null, first, lease);
        throw e;
      }
    }

    @Override
    public void close() {
      IOUtils.cleanupWithLogger(null, data, meta, lease);
    }
  }
}
