package dev.headway.core.dispatch;

import dev.headway.core.share.ShareNode;
import dev.headway.core.stream.WaitTimer;
import org.jspecify.annotations.Nullable;

/** What can have a turn: a stream, a run of requests, or a share's scattered requests. */
abstract class Flow {
  /** Says how soon more work can be expected. */
  final WaitTimer timer = new WaitTimer();

  /** The share in whose line it stands, or null if it wants no turn. */
  @Nullable ShareNode<Line> share;

  /** What it has at the disk from its turns. */
  int atDisk;

  /** Its account in its {@link Line}. */
  double servedNanos;

  /** When it last got work, started some or ended some. */
  long activeAtNanos;

  /** Whether it may have something to send now. */
  abstract boolean hasWork();

  /** Whether its requests follow each other, and so would starve others' in the drive's queue. */
  abstract boolean isSequential();

  /** Whether more may come soon, once it has run dry. */
  abstract boolean mayGoOn();
}
