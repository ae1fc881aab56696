package dev.headway.hbase.internal;

import dev.headway.client.InnerTenant;
import dev.headway.client.Scopes;
import dev.headway.client.Tag;

/** Who inside HBase is charged for disk time, with the texts that each read needs. Immutable. */
final class Account {
  static final String FLUSH = "flush";
  static final String COMPACTION = "compaction";

  final InnerTenant inner;
  final String name;

  /** The scope that says so, and leaves the priority as it is. */
  final String scope;

  /** {@code tenant} is empty for the table's own account. */
  Account(String tenant, String table, String user) {
    inner = new InnerTenant(tenant, table, user);
    name = inner.name();
    scope = Scopes.withoutPriority(Tag.NONE.withInner(inner));
  }

  /** Whether a name is one that no client may give, as it would pass for someone else's. */
  static boolean isReserved(String tenant) {
    return tenant.equals(FLUSH)
        || tenant.equals(COMPACTION)
        || tenant.startsWith("table:")
        || tenant.startsWith("user:");
  }
}
