package dev.headway.datanode.books;

import dev.headway.core.share.TenantId;
import org.jspecify.annotations.Nullable;

/** What a tenant does in one table for one inner tenant and user, which is booked apart. */
public final class InnerWork {
  /** All that found no room. */
  public static final InnerWork OTHER = new InnerWork(Ledger.OTHER, Ledger.OTHER, "");

  /** It acts for {@link #inner}. */
  public final TenantId tenant;

  public final TenantId inner;
  public final String table;

  InnerWork(TenantId tenant, TenantId inner, String table) {
    this.tenant = tenant;
    this.inner = inner;
    this.table = table;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof InnerWork
        && ((InnerWork) other).tenant.equals(tenant)
        && ((InnerWork) other).table.equals(table);
  }

  @Override
  public int hashCode() {
    return 31 * tenant.hashCode() + table.hashCode();
  }
}
