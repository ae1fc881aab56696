package dev.headway.datanode.books;

import dev.headway.client.Priority;
import dev.headway.core.share.TenantId;
import dev.headway.status.Figure;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Who has used one disk, by priority and by tenant. It outlives the disk's schedulers. Only work
 * that reaches the disk is booked, so a cached read never comes to this lock.
 */
public final class Ledger {
  /** The account of the tenants that found no room. A tenant of this name is in it too. */
  public static final TenantId OTHER = new TenantId("other", "");

  /** A tenant that has been idle this long gives its place to a new one. */
  static final long YIELD_NANOS = TimeUnit.MINUTES.toNanos(1);

  static final long FORGET_NANOS = TimeUnit.MINUTES.toNanos(10);

  /** At full speed, about a second and a half of chunks. */
  static final int REMEMBERED = 1024;

  private final int mostTenants;
  private final LongSupplier clock;
  private final Consumer<Work> onWork;
  private final Map<Priority, Account> priorities = new EnumMap<>(Priority.class);

  /** The longest idle first. */
  private final Map<TenantId, Account> tenants = new LinkedHashMap<>(16, 0.75f, true);

  private final Account other;
  private final Work[] lately = new Work[REMEMBERED];
  private final long[] latelyNanos = new long[REMEMBERED];
  private long booked;
  private boolean anyOther;

  /** {@code onWork} hears of all that is booked, and must not block. */
  public Ledger(int mostTenants, LongSupplier clock, Consumer<Work> onWork) {
    this.onWork = onWork;
    this.mostTenants = mostTenants;
    this.clock = clock;
    this.other = new Account(clock.getAsLong());
    for (Priority priority : Priority.values()) {
      priorities.put(priority, new Account(clock.getAsLong()));
    }
  }

  public synchronized void book(Work work) {
    long nowNanos = clock.getAsLong();
    priorityOf(work.requester).add(work, nowNanos);
    tenantOf(work.requester, nowNanos).add(work, nowNanos);
    int slot = (int) (booked++ % REMEMBERED);
    lately[slot] = work;
    latelyNanos[slot] = nowNanos;
    onWork.accept(work);
  }

  public synchronized void waited(Requester requester, long nanos) {
    long nowNanos = clock.getAsLong();
    priorityOf(requester).waited(nanos, nowNanos);
    tenantOf(requester, nowNanos).waited(nanos, nowNanos);
  }

  /** The work that has ended since then, as far as it is remembered. */
  public synchronized List<Work> since(long timeNanos) {
    List<Work> ended = new ArrayList<>();
    for (long i = booked - 1; i >= Math.max(0, booked - REMEMBERED); i--) {
      int slot = (int) (i % REMEMBERED);
      if (latelyNanos[slot] - timeNanos < 0) {
        break;
      }
      ended.add(lately[slot]);
    }
    return ended;
  }

  public synchronized Map<Priority, Map<Figure, Number>> priorities() {
    long nowNanos = clock.getAsLong();
    Map<Priority, Map<Figure, Number>> figures = new EnumMap<>(Priority.class);
    priorities.forEach((priority, account) -> figures.put(priority, account.figures(nowNanos)));
    return figures;
  }

  public synchronized Map<TenantId, Map<Figure, Number>> tenants() {
    long nowNanos = clock.getAsLong();
    tenants.values().removeIf(account -> account.idleNanos(nowNanos) >= FORGET_NANOS);
    Map<TenantId, Map<Figure, Number>> figures = new LinkedHashMap<>();
    tenants.forEach((tenant, account) -> figures.put(tenant, account.figures(nowNanos)));
    if (anyOther) {
      figures.put(OTHER, other.figures(nowNanos));
    }
    return figures;
  }

  private Account priorityOf(Requester requester) {
    return priorities.getOrDefault(requester.tag().priority(), other);
  }

  private Account tenantOf(Requester requester, long nowNanos) {
    TenantId tenant = requester.tenant();
    Account account = tenants.get(tenant);
    if (account != null) {
      return account;
    }
    if (tenant.equals(OTHER) || !makeRoom(nowNanos)) {
      anyOther = true;
      return other;
    }
    account = new Account(nowNanos);
    tenants.put(tenant, account);
    return account;
  }

  private boolean makeRoom(long nowNanos) {
    Iterator<Account> longestIdle = tenants.values().iterator();
    if (tenants.size() >= mostTenants
        && longestIdle.hasNext()
        && longestIdle.next().idleNanos(nowNanos) >= YIELD_NANOS) {
      longestIdle.remove();
    }
    return tenants.size() < mostTenants;
  }
}
