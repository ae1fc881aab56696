package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.Scopes;
import dev.headway.client.Tag;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.hooks.ClientHooks;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** Decides the priority and tenant of each read of one region of a table. */
final class TablePriority {
  final Server server;
  final TableValues values;
  final Pages pages = new Pages();
  private final TableDescriptor table;
  private final boolean isSystem;

  /** Null in a server. In a job that opens the region itself, what its settings ask for. */
  private final @Nullable Asked job;

  // Made here, with the table's deadline, so that a Get makes no tag and no text.
  private final Map<Priority, Tag> tags = new EnumMap<>(Priority.class);

  // Follows the server's policy. A race only picks the rules twice.
  private volatile Policy.ForTable policy;

  /**
   * Reads a table's values.
   *
   * @param settings the region's, which the table's values override
   * @param jobSettings null in a server; else those of the job that reads a snapshot's files itself
   */
  TablePriority(
      TableDescriptor table,
      Setting.Source settings,
      Server server,
      Setting.@Nullable Source jobSettings) {
    this.table = table;
    this.isSystem = table.getTableName().isSystemTable();
    this.server = server;
    this.policy = server.policy().forTable(table);
    this.values = new TableValues(table, settings);
    this.job = jobSettings == null ? null : Asked.inScope(ClientHooks.givenIn(jobSettings));
    for (Priority each : Priority.values()) {
      Tag tag = Tag.NONE.withPriority(each);
      tags.put(each, values.deadline.map(tag::withDeadline).orElse(tag));
    }
  }

  boolean isOf(TableDescriptor descriptor) {
    return table == descriptor;
  }

  /** Whether HBase reads for others here. A job that reads a snapshot is its own tenant. */
  boolean isInServer() {
    return job == null;
  }

  /**
   * The mark of one operation. This counts nothing, so a call may be looked at more than once.
   *
   * @param attributes the operation's own
   * @param families those that it names; asked only if any family is marked
   * @throws DoNotRetryIOException if an attribute is bad
   */
  Mark markOf(Map<String, byte[]> attributes, Supplier<Collection<byte[]>> families, Caller caller)
      throws DoNotRetryIOException {
    Asked asked = askedWith(attributes, caller);
    Policy.ForTable now = policy();
    Policy.ForUser user = now.forUser(caller.user);
    Account account = user.account;
    boolean deniedTenant = false;
    if (asked.tenant != null && !user.hasRuledTenant) {
      deniedTenant = !now.policy.mayName(caller.user, asked.tenant);
      account =
          deniedTenant ? account : new Account(asked.tenant, account.inner.table(), caller.user);
    }
    Priority own = asked.priority;
    Priority ruled = user.rule == null ? null : user.rule.priority().orElse(null);
    Priority chosen = own != null ? own : ruled != null ? ruled : inherited(families);
    if (chosen == null) {
      return new Mark(this, null, false, false, deniedTenant, account);
    }
    boolean granted = ruled == Priority.HIGH || table.isMetaTable();
    boolean denied = false;
    if (chosen == Priority.HIGH
        && !(granted && own == null)
        && !now.policy.mayUseHigh(caller.user)) {
      // The attribute counts for nothing, so it does not lift the limit on a scan either.
      own = null;
      if (!granted) {
        denied = true;
        chosen = ruled == null ? Priority.NORMAL : ruled;
      }
    }
    Duration deadline =
        asked.deadline != null || user.rule == null
            ? asked.deadline
            : user.rule.deadline().orElse(null);
    Tag tag = tags.getOrDefault(chosen, Tag.NONE);
    return new Mark(
        this,
        deadline == null ? tag : tag.withDeadline(deadline),
        own != null,
        denied,
        deniedTenant,
        account);
  }

  /** The priority of the scanner for a Scan, or a Get's; null if nothing gives one. */
  @Nullable ScannerPriority scannerFor(Mark mark, Scan scan) {
    if (mark.deniedHigh) {
      server.counts.deniedHigh.increment();
    }
    if (mark.deniedTenant) {
      server.counts.deniedTenants.increment();
    }
    if (mark.tag == null) {
      return null;
    }
    boolean drops =
        !mark.asked
            && mark.priority() == Priority.HIGH
            && !scan.isGetScan()
            && !table.isMetaTable();
    return new ScannerPriority(this, mark.tag, drops ? values.scanHighBytes : Long.MAX_VALUE);
  }

  /** Counts a high read of an HFile block, and logs it if it was slow. */
  void highBlockRead(long nanos, @Nullable String file, long offset, int bytes, Object source) {
    server.counts.highBlockReads.increment();
    if (nanos >= server.policy().slowNanos) {
      server.slowRead(
          () ->
              String.format(
                  Locale.ROOT,
                  "Slow high read: %.1f ms for table %s, %d bytes at %d of %s, from %s.",
                  nanos / 1e6,
                  table.getTableName(),
                  bytes,
                  offset,
                  file,
                  source));
    }
  }

  private Asked askedWith(Map<String, byte[]> attributes, Caller caller)
      throws DoNotRetryIOException {
    if (isSystem) {
      // A low job's look-up of a region fills a cache that the rest of its JVM waits for.
      return Asked.in(attributes);
    }
    return job == null
        ? caller.asksWith(attributes)
        : Asked.in(attributes).or(Asked.inScope(Scopes.present())).or(job);
  }

  private @Nullable Priority inherited(Supplier<Collection<byte[]>> families) {
    return values.marksFamilies() ? values.priorityOf(families.get()) : values.priority();
  }

  private Policy.ForTable policy() {
    Policy.ForTable known = policy;
    if (known.policy != server.policy()) {
      known = server.policy().forTable(table);
      policy = known;
    }
    return known;
  }
}
