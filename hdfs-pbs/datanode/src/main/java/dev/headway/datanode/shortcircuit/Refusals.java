package dev.headway.datanode.shortcircuit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a stock client from being refused descriptors where that does more harm than good.
 *
 * <p>A refusal costs the client a round trip and an entry in its log, for every pread and every
 * seek. That is worth it only if a long read follows. What a read falls short by is a debt, longer
 * reads and time pay it off, and a client with too much of it is not refused.
 */
public final class Refusals {
  /** More than the sockets take in for a stream that is dropped at once. */
  static final long WORTHWHILE_BYTES = 8 << 20;

  static final long MOST_DEBT_BYTES = 16 * WORTHWHILE_BYTES;

  /** The time that pays for one refusal. */
  static final long FORGIVEN_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** Of clients in debt, and of refusals that no read has followed. Past it, all are forgotten. */
  private static final int MOST_ENTRIES = 10_000;

  /** What becomes of a request that the disk would like refused. */
  public enum Verdict {
    REFUSE,

    /** The client took the last refusal for an error, and another could fail its read. */
    ASKED_AGAIN,

    /** The client's reads are short. */
    IN_DEBT
  }

  private final LongSupplier clock;
  private final Map<Long, Refusal> unfollowed = new ConcurrentHashMap<>();

  /** When each client's debt will have been paid by time alone. */
  @GuardedBy("this")
  private final Map<String, Long> paidAtNanos = new HashMap<>();

  public Refusals(LongSupplier clock) {
    this.clock = clock;
  }

  /** Decides about a request that the disk would like refused, and notes a refusal. */
  public synchronized Verdict judge(String client, long blockId) {
    Refusal former = unfollowed.remove(blockId);
    if (former != null) {
      charge(former.client, WORTHWHILE_BYTES);
      return Verdict.ASKED_AGAIN;
    }
    if (debtNanos(client) > nanosOf(MOST_DEBT_BYTES)) {
      return Verdict.IN_DEBT;
    }
    if (unfollowed.size() >= MOST_ENTRIES) {
      unfollowed.clear();
    }
    unfollowed.put(blockId, new Refusal(client));
    return Verdict.REFUSE;
  }

  /** Notes a client's read through the DataNode. Null unless a refusal led to it. Takes no lock. */
  public @Nullable Refusal followedByRead(long blockId, long offset) {
    Refusal refusal = unfollowed.isEmpty() ? null : unfollowed.remove(blockId);
    if (refusal != null) {
      refusal.readStart = offset;
    }
    return refusal;
  }

  private synchronized void charge(String client, long bytes) {
    long debtNanos = debtNanos(client) + nanosOf(Math.max(bytes, -2 * MOST_DEBT_BYTES));
    if (debtNanos <= 0) {
      paidAtNanos.remove(client);
      return;
    }
    if (paidAtNanos.size() >= MOST_ENTRIES) {
      paidAtNanos.clear();
    }
    paidAtNanos.put(client, clock.getAsLong() + debtNanos);
  }

  private synchronized long debtNanos(String client) {
    Long paidAt = paidAtNanos.get(client);
    return paidAt == null ? 0 : Math.max(0, paidAt - clock.getAsLong());
  }

  private static long nanosOf(long bytes) {
    return bytes * (FORGIVEN_NANOS / WORTHWHILE_BYTES);
  }

  /** One refusal, until the read that it led to has ended. */
  public final class Refusal {
    private final String client;
    private long readStart;

    private Refusal(String client) {
      this.client = client;
    }

    public void readEnded(long sentEnd) {
      charge(client, WORTHWHILE_BYTES - Math.max(0, sentEnd - readStart));
    }
  }
}
