package dev.headway.datanode.disk;

import dev.headway.core.device.Head;
import dev.headway.core.staging.FileLayout;
import dev.headway.datanode.books.Counters;
import dev.headway.disk.Extents;
import dev.headway.disk.OpenFile;
import java.io.IOException;

/** Where a file lies on its disk, in the scheduler's terms. Immutable. */
public final class Addresses implements FileLayout {
  /** Of a file that nobody has asked about yet. */
  public static final Addresses UNASKED = new Addresses(0, Extents.NONE);

  private final int filesystem;
  private final Extents extents;

  private Addresses(int filesystem, Extents extents) {
    this.filesystem = filesystem;
    this.extents = extents;
  }

  /**
   * These, or new ones if these do not reach the offset. That takes one FIEMAP a file, unless it is
   * in very many pieces. Call it once the offset has been read or written out: the filesystem then
   * has the answer in memory.
   */
  public Addresses reaching(OpenFile file, long offset) {
    if (this != UNASKED && extents.covers(offset)) {
      return this;
    }
    try {
      Extents found = this == UNASKED ? file.extents(0) : extents;
      return new Addresses(
          file.device().hashCode(), found.covers(offset) ? found : file.extents(offset));
    } catch (IOException closedMeanwhile) {
      Counters.LOG.debug("Could not find where a file lies", closedMeanwhile);
      return this;
    }
  }

  @Override
  public long addressOf(long offset) {
    long place = extents.placeOf(offset);
    return place < 0 ? Head.NOWHERE : Head.address(filesystem, place);
  }

  @Override
  public long breakAfter(long offset) {
    return extents.breakAfter(offset);
  }
}
