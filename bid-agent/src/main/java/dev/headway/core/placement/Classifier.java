package dev.headway.core.placement;

import dev.headway.core.stream.RecentlyUsed;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells, before a block's first byte, whether it will be small or scattered. Not thread-safe.
 *
 * <p>A client that has written before is judged by its own blocks. A new one is judged by the first
 * blocks of its tenant's other clients of that kind, since a task may write only one. Later blocks
 * stay out of that second profile, or one bulk stream would outweigh every task beside it.
 */
public final class Classifier {
  /** Of clients, and as many again of kinds. The one that was used longest ago makes room. */
  public static final int MOST_PROFILES = 16_384;

  /** What a block's weight is multiplied by with each block after it. */
  private static final double DECAY = 0.875;

  private final long thresholdBytes;
  private final Map<Long, Profile> clients = new RecentlyUsed<>(MOST_PROFILES);
  private final Map<Long, Profile> kinds = new RecentlyUsed<>(MOST_PROFILES);

  /** Writers whose mean burst is under the threshold belong on the SSD. */
  public Classifier(long thresholdBytes) {
    this.thresholdBytes = thresholdBytes;
  }

  /** False for a writer of whom nothing is known. */
  public boolean isScattered(Writer writer) {
    @Nullable Profile own = clients.get(writer.clientKey);
    Profile profile = own == null ? kinds.get(writer.kindKey) : own;
    return profile != null && profile.bytes < thresholdBytes * profile.bursts;
  }

  /** Remembers a block that has been closed. */
  public void learn(Writer writer, Packing block) {
    if (block.bytes() == 0) {
      return;
    }
    if (!clients.containsKey(writer.clientKey)) {
      kinds.computeIfAbsent(writer.kindKey, key -> new Profile()).add(block);
    }
    clients.computeIfAbsent(writer.clientKey, key -> new Profile()).add(block);
  }

  /** Sums and not votes, so that the short last block of a long file changes little. */
  private static final class Profile {
    double bytes;
    double bursts;

    void add(Packing block) {
      bytes = bytes * DECAY + block.bytes();
      bursts = bursts * DECAY + block.bursts();
    }
  }
}
