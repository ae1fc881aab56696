package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import org.jspecify.annotations.Nullable;

/** What attributes, rules, the table and the ACLs come to for one operation. Immutable. */
final class Mark {
  final TablePriority table;

  /** The priority and deadline; null if nothing gives a priority. */
  final @Nullable Tag tag;

  /** Whether the caller asked for this priority. Otherwise a rule or the table gave it. */
  final boolean asked;

  /** Whether the ACL has refused it {@code high}. */
  final boolean deniedHigh;

  /** Whether it has named a tenant that it may not. */
  final boolean deniedTenant;

  final Account account;

  Mark(
      TablePriority table,
      @Nullable Tag tag,
      boolean asked,
      boolean deniedHigh,
      boolean deniedTenant,
      Account account) {
    this.table = table;
    this.tag = tag;
    this.asked = asked;
    this.deniedHigh = deniedHigh;
    this.deniedTenant = deniedTenant;
    this.account = account;
  }

  Priority priority() {
    return tag == null ? Priority.NORMAL : tag.priority();
  }

  /** The tenant inside HBase: the name that was given, or else {@code table:NAME}. */
  String tenant() {
    return account.name;
  }

  /** The caller; empty for the server's own reads. */
  String user() {
    return account.inner.user();
  }
}
