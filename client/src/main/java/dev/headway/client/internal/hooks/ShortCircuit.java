package dev.headway.client.internal.hooks;

import java.io.FileInputStream;
import java.io.IOException;

/**
 * What a client and a DataNode tell each other about a short-circuit read, which has no client name
 * to carry a tag.
 *
 * <p>The request's flags are high bits of its {@code maxVersion}, which a stock DataNode only holds
 * to a least value. The answer is the position of the {@code .meta} descriptor, which is 0 on stock
 * and which Hadoop's client never uses.
 */
public final class ShortCircuit {
  /** The client will read only cached data through a descriptor that is marked as scheduled. */
  public static final int CACHED_ONLY = 1 << 30;

  /** The read for which the descriptors are wanted is high. */
  public static final int HIGH = 1 << 29;

  private ShortCircuit() {}

  /** Marks a block's descriptors as being on a scheduled disk. */
  public static void markScheduled(FileInputStream meta) throws IOException {
    meta.getChannel().position(1);
  }

  static boolean isScheduled(FileInputStream meta) throws IOException {
    return meta.getChannel().position() > 0;
  }
}
