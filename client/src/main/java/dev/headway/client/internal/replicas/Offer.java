package dev.headway.client.internal.replicas;

import org.jspecify.annotations.Nullable;

/**
 * What a read asks of a DataNode beyond its bytes: the state of the disk, and perhaps to be sent
 * elsewhere. It is the last pair of the request's tag, as in {@code r=40} or {@code r=stay}.
 */
public final class Offer {
  /** The read is to be served whatever the disk is like. */
  public static final Offer STAY = new Offer(-1);

  static final long MOST_MILLIS = 999_999;

  private static final String KEY = ",r=";
  private static final String TAG_MARK = "#headway:";
  private static final int MOST_DIGITS = 6;

  /** A longer tag is malformed. */
  private static final int MOST_NAME_CHARS = 1000;

  private final long millis;

  private Offer(long millis) {
    this.millis = millis;
  }

  /** The read would rather go elsewhere than to a stalled disk, or a slow one that takes longer. */
  static Offer toLeaveAbove(long millis) {
    return new Offer(Math.min(millis, MOST_MILLIS));
  }

  /** Null if a client's name has none. A value that cannot be read is {@link #STAY}. */
  public static @Nullable Offer in(String clientName) {
    int comma = clientName.lastIndexOf(',');
    if (!clientName.startsWith(KEY, comma) || clientName.lastIndexOf(TAG_MARK, comma) < 0) {
      return null;
    }
    return new Offer(number(clientName.substring(comma + KEY.length())));
  }

  /** -1 unless the text is up to six digits. */
  static long number(String text) {
    long value = text.isEmpty() || text.length() > MOST_DIGITS ? -1 : 0;
    for (int i = 0; i < text.length() && value >= 0; i++) {
      int digit = text.charAt(i) - '0';
      value = digit >= 0 && digit <= 9 ? 10 * value + digit : -1;
    }
    return value;
  }

  /** Adds it to a name that ends in a tag, if there is room. */
  public String after(String taggedName) {
    return taggedName.length() > MOST_NAME_CHARS
        ? taggedName
        : taggedName + KEY + (mayLeave() ? Long.toString(millis) : "stay");
  }

  public boolean mayLeave() {
    return millis >= 0;
  }

  /** Whether another replica will clearly answer sooner than a disk in this state. */
  public boolean leaves(DiskState disk) {
    return mayLeave()
        && (disk.kind == DiskState.Kind.STALLED
            || (disk.kind == DiskState.Kind.SLOW && disk.readMillis > millis));
  }
}
