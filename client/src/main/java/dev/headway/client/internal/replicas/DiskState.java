package dev.headway.client.internal.replicas;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a DataNode says of a disk in answer to an {@link Offer}, as in {@code
 * headway:v=1,disk=slow,ms=130,declined=1}. It is the message of a successful reply, which stock
 * clients ignore. Unknown keys are ignored too.
 */
public final class DiskState {
  enum Kind {
    WELL,
    SLOW,
    STALLED
  }

  private static final String VERSION = "headway:v=1";
  private static final String DECLINED = "declined=1";

  public static final DiskState WELL = new DiskState(Kind.WELL, 0, false);
  public static final DiskState STALLED = new DiskState(Kind.STALLED, 0, false);

  final Kind kind;
  final long readMillis;
  private final boolean declined;
  private final String text;

  private DiskState(Kind kind, long readMillis, boolean declined) {
    this.kind = kind;
    this.readMillis = Math.max(0, Math.min(readMillis, Offer.MOST_MILLIS));
    this.declined = declined;
    this.text =
        VERSION
            + ",disk="
            + kind.name().toLowerCase(Locale.ROOT)
            + (kind == Kind.SLOW ? ",ms=" + this.readMillis : "")
            + (declined ? "," + DECLINED : "");
  }

  /** A slow disk, of which a small read takes this long. */
  public static DiskState slow(long readMillis) {
    return new DiskState(Kind.SLOW, readMillis, false);
  }

  /** Null for any other message, such as a stock DataNode's empty one. */
  public static @Nullable DiskState parse(String message) {
    if (message.equals(WELL.text)) {
      return WELL;
    }
    if (!message.startsWith(VERSION + ",")) {
      return null;
    }
    Kind kind = Kind.WELL;
    long millis = 0;
    boolean declined = false;
    for (String pair : message.split(",", -1)) {
      kind = pair.equals("disk=slow") ? Kind.SLOW : kind;
      kind = pair.equals("disk=stalled") ? Kind.STALLED : kind;
      millis = pair.startsWith("ms=") ? Offer.number(pair.substring("ms=".length())) : millis;
      declined |= pair.equals(DECLINED);
    }
    return new DiskState(kind, millis, declined);
  }

  /** The same in a reply that no data follows. */
  public DiskState declining() {
    return new DiskState(kind, readMillis, true);
  }

  public boolean isDeclined() {
    return declined;
  }

  public boolean isStalled() {
    return kind == Kind.STALLED;
  }

  @Override
  public String toString() {
    return text;
  }
}
