package dev.headway.datanode;

import dev.headway.client.Tag;
import dev.headway.core.Pass;
import dev.headway.disk.IoPriority;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** What one thread holds while it uses a disk itself: a pass, and perhaps I/O class RT. */
final class Access {
  private static final int NOT_RAISED = -1;

  private final Volume volume;
  private final Tag tag;
  private @Nullable Pass pass;
  private int formerIoPriority = NOT_RAISED;

  Access(Volume volume, Tag tag) {
    this.volume = volume;
    this.tag = tag;
  }

  /** Waits for a pass, in exchange for any that is held. */
  void enter(Pass.Kind kind) throws IOException {
    if (volume.gate != null) {
      pass = volume.gate.enter(kind, pass);
    }
    boolean high = kind == Pass.Kind.HIGH || kind == Pass.Kind.HIGH_SYNC;
    if (high && volume.isKernelPath() && formerIoPriority == NOT_RAISED) {
      formerIoPriority = IoPriority.current();
      IoPriority.set(IoPriority.realtime(volume.hintFor(tag.deadline())));
    }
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
      if (held != null && volume.gate != null) {
        volume.gate.leave(held);
      }
    }
  }
}
