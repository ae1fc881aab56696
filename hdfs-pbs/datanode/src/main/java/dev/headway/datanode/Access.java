package dev.headway.datanode;

import dev.headway.core.Pass;
import dev.headway.disk.IoPriority;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** What one thread holds while it uses a disk itself: a pass, and perhaps I/O class RT. */
final class Access {
  private static final int NOT_RAISED = -1;

  /** To the scheduler, different blocks lie this many bits apart. */
  private static final int BLOCK_BITS = 36;

  private final Volume volume;
  private final Requester requester;
  private final long blockAddress;
  private boolean opening;
  private @Nullable Pass pass;
  private int formerIoPriority = NOT_RAISED;

  Access(Volume volume, Requester requester, long blockId) {
    this.volume = volume;
    this.requester = requester;
    this.blockAddress = blockId << BLOCK_BITS;
  }

  /** Says that a high read is about to open its files. */
  void open() {
    if (volume.gate != null) {
      opening = true;
      volume.gate.opening(this);
    }
  }

  /** Waits for a pass for a range of the block, in exchange for any that is held. */
  void enter(Pass.Kind kind, long offset, long bytes) throws IOException {
    if (volume.gate != null) {
      pass = volume.gate.enter(kind, requester.tenant(), blockAddress + offset, bytes, pass);
      endOpening();
    }
    boolean high = kind == Pass.Kind.HIGH || kind == Pass.Kind.HIGH_SYNC;
    if (high && volume.isKernelPath() && formerIoPriority == NOT_RAISED) {
      formerIoPriority = IoPriority.current();
      IoPriority.set(IoPriority.realtime(volume.hintFor(requester.tag().deadline())));
    }
  }

  boolean isInRun() {
    return pass != null && pass.isInRun();
  }

  /** Gives back whatever is held. */
  void leave() {
    Pass held = pass;
    int former = formerIoPriority;
    pass = null;
    formerIoPriority = NOT_RAISED;
    try {
      if (former != NOT_RAISED) {
        IoPriority.set(former);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      endOpening();
      if (held != null && volume.gate != null) {
        volume.gate.leave(held);
      }
    }
  }

  private void endOpening() {
    if (opening && volume.gate != null) {
      opening = false;
      volume.gate.opened(this);
    }
  }
}
