package dev.headway.datanode.books;

import dev.headway.client.InnerTenant;
import dev.headway.client.Priority;
import dev.headway.core.share.TenantId;
import dev.headway.status.Figure;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Who has used one disk, by priority and by tenant, since the mode last changed. It outlives the
 * disk's schedulers. Only work that reaches the disk is booked, so a cached read never comes to
 * this lock.
 */
public final class Ledger {
  /** The account of the tenants that found no room. A tenant of this name is in it too. */
  public static final TenantId OTHER = new TenantId("other", "");

  /** A tenant that has been idle this long gives its place to a new one. */
  static final long YIELD_NANOS = TimeUnit.MINUTES.toNanos(1);

  static final long FORGET_NANOS = TimeUnit.MINUTES.toNanos(10);

  /** At full speed, about a second and a half of chunks. */
  static final int REMEMBERED = 1024;

  private final LongSupplier clock;
  private final Consumer<Work> onWork;
  private final Map<Priority, Account> priorities = new EnumMap<>(Priority.class);

  private final int mostTenants;
  private Accounts<TenantId> tenants;
  private Accounts<InnerWork> inner;
  private volatile SmallReads smallReads;

  /** When the accounts were last emptied, if ever. */
  private OptionalLong restartedNanos = OptionalLong.empty();

  private final Work[] lately = new Work[REMEMBERED];
  private final long[] latelyNanos = new long[REMEMBERED];
  private long booked;

  /** {@code onWork} hears of all that is booked, and must not block. */
  public Ledger(int mostTenants, LongSupplier clock, Consumer<Work> onWork) {
    this.onWork = onWork;
    this.clock = clock;
    this.mostTenants = mostTenants;
    openAccounts();
  }

  /** Empties the accounts for a new mode. What has begun before is then left out of them. */
  public synchronized void restart() {
    restartedNanos = OptionalLong.of(clock.getAsLong());
    openAccounts();
  }

  private void openAccounts() {
    tenants = new Accounts<>(mostTenants, OTHER, clock.getAsLong());
    inner = new Accounts<>(mostTenants, InnerWork.OTHER, clock.getAsLong());
    smallReads = new SmallReads(clock, this::since);
    for (Priority priority : Priority.values()) {
      priorities.put(priority, new Account(clock.getAsLong()));
    }
  }

  public synchronized void book(Work work) {
    long nowNanos = clock.getAsLong();
    if (isOfThisMode(nowNanos - Math.max(0, work.serviceNanos))) {
      inAccountsOf(work.requester, nowNanos, account -> account.add(work, nowNanos));
    }
    int slot = (int) (booked++ % REMEMBERED);
    lately[slot] = work;
    latelyNanos[slot] = nowNanos;
    onWork.accept(work);
  }

  public synchronized void waited(Requester requester, long nanos) {
    long nowNanos = clock.getAsLong();
    if (isOfThisMode(nowNanos - nanos)) {
      inAccountsOf(requester, nowNanos, account -> account.waited(nanos, nowNanos));
    }
  }

  /** It is fed only in the mode {@code observe}. */
  public SmallReads smallReads() {
    return smallReads;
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
    return tenants.figures(clock.getAsLong());
  }

  /** The work inside tenants, which their own figures include. */
  public synchronized Map<InnerWork, Map<Figure, Number>> inner() {
    return inner.figures(clock.getAsLong());
  }

  public synchronized Map<Priority, Histograms> priorityHistograms() {
    Map<Priority, Histograms> histograms = new EnumMap<>(Priority.class);
    priorities.forEach((priority, account) -> histograms.put(priority, account.histograms()));
    return histograms;
  }

  public synchronized Map<TenantId, Histograms> tenantHistograms() {
    return tenants.read(clock.getAsLong(), Account::histograms);
  }

  private boolean isOfThisMode(long beganNanos) {
    return !restartedNanos.isPresent() || beganNanos - restartedNanos.getAsLong() >= 0;
  }

  private void inAccountsOf(Requester requester, long nowNanos, Consumer<Account> entry) {
    TenantId tenant = requester.tenant();
    entry.accept(Objects.requireNonNull(priorities.get(requester.tag().priority())));
    entry.accept(tenants.of(tenant.whole(), nowNanos));
    TenantId actsFor = tenant.inner();
    if (actsFor != null) {
      String table = requester.tag().inner().map(InnerTenant::table).orElse("");
      entry.accept(inner.of(new InnerWork(tenant, actsFor, table), nowNanos));
    }
  }
}
