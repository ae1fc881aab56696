package dev.headway.mix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.mix.Ending.Cause;
import java.util.Arrays;
import java.util.Random;
import org.apache.hadoop.fs.Path;

/**
 * What a file in HDFS must hold, by what stock Hadoop keeps. Its writer tells it of a step before
 * the step can take bytes away, and after it has secured some, so it is right at any moment.
 */
final class ModelFile {
  static final int BLOCK_BYTES = 1 << 20;

  private static final int CHUNK_BYTES = 512;
  private static final int PACKET_BYTES = 64 << 10;

  final Path path;

  /** Whether it has one replica, on the first node. No other node then hides a fault. */
  final boolean isSole;

  /** All that was ever given to HDFS, and has not been truncated. */
  private byte[] content = new byte[0];

  private int flushedBytes;

  /** All but a pipeline's last node acknowledge an hflush's packet before they write it. */
  private int bytesOnEveryNode;

  private int syncedBytes;
  private boolean syncsBlocks;
  private boolean isBeingCut;
  private boolean isAskedToBeCut;

  /** Hadoop syncs neither a truncation, nor a recovery, nor a block's end without SYNC_BLOCK. */
  private boolean hasUnsyncedStep;

  /** An append renames the last block, and the next sync of new bytes makes that last. */
  private boolean hasUnsyncedReopening;

  ModelFile(Path path, boolean isSole) {
    this.path = path;
    this.isSole = isSole;
  }

  int length() {
    return content.length;
  }

  int flushedBytes() {
    return flushedBytes;
  }

  void opening(boolean withSyncBlock) {
    syncsBlocks = withSyncBlock;
    hasUnsyncedReopening = content.length > 0;
  }

  /** Returns the new bytes, which differ from any that a truncation took from that place. */
  byte[] writing(int bytes, Random random) {
    byte[] more = new byte[bytes];
    random.nextBytes(more);
    int before = content.length;
    content = Arrays.copyOf(content, before + bytes);
    System.arraycopy(more, 0, content, before, bytes);
    hasUnsyncedStep |= !syncsBlocks && before / BLOCK_BYTES != content.length / BLOCK_BYTES;
    return more;
  }

  void flushed() {
    bytesOnEveryNode =
        isSole ? content.length : Math.max(flushedBytes, content.length - PACKET_BYTES);
    flushedBytes = content.length;
  }

  private void writtenEverywhere() {
    flushedBytes = content.length;
    bytesOnEveryNode = content.length;
  }

  void synced() {
    hasUnsyncedReopening &= syncedBytes == content.length;
    writtenEverywhere();
    syncedBytes = content.length;
  }

  void closing() {
    hasUnsyncedStep |= !syncsBlocks;
  }

  void closed() {
    if (syncsBlocks) {
      synced();
    }
    writtenEverywhere();
  }

  void truncating(int bytes) {
    isAskedToBeCut = true;
    hasUnsyncedStep = true;
    flushedBytes = bytes;
    bytesOnEveryNode = bytes;
    syncedBytes = Math.min(syncedBytes, bytes);
  }

  /** The NameNode has taken it. Until the file is closed, a reader may still get the old end. */
  void truncated() {
    isBeingCut = true;
  }

  void recovering() {
    hasUnsyncedStep = true;
  }

  /** It is closed at this length. */
  void endsAt(int bytes) {
    assertThat(bytes)
        .as("the length of %s", path)
        .isLessThanOrEqualTo(isBeingCut ? flushedBytes : content.length);
    isBeingCut = false;
    isAskedToBeCut = false;
    content = Arrays.copyOf(content, bytes);
    writtenEverywhere();
  }

  /** It is closed, and every filesystem has been synced. */
  void settled() {
    syncedBytes = content.length;
    hasUnsyncedStep = false;
    hasUnsyncedReopening = false;
  }

  /** Whether stock may lose it altogether, if all its replicas end so. */
  boolean mayBeLostBy(Cause cause) {
    return cause == Cause.POWER_CUT && (hasUnsyncedStep || hasUnsyncedReopening);
  }

  /**
   * Whether stock may never close it again. When a node ends in the midst of a truncation, the
   * replicas can be left at two lengths, and every recovery then fails.
   */
  boolean mayStayOpen() {
    return isAskedToBeCut;
  }

  /** Whether, on stock too, what follows the kept bytes may then fail its checksums. */
  boolean mayHaveBadEndAfter(Cause cause) {
    return cause == Cause.POWER_CUT && syncedBytes < content.length;
  }

  /**
   * What stock keeps at least, if all its replicas end so. A later write changes the checksum of a
   * partial chunk in place, and Hadoop drops a last chunk whose data and checksum disagree.
   */
  int bytesKeptAfter(Cause cause) {
    int bytes = cause == Cause.POWER_CUT ? syncedBytes : bytesOnEveryNode;
    return bytes == content.length ? bytes : bytes - bytes % CHUNK_BYTES;
  }

  void assertHolds(int offset, byte[] found, int bytes) {
    assertThat(offset + bytes).as("the end of a read of %s", path).isLessThanOrEqualTo(length());
    assertThat(Arrays.mismatch(found, 0, bytes, content, offset, offset + bytes))
        .as("the first wrong byte of %s, from %d", path, offset)
        .isEqualTo(-1);
  }
}
