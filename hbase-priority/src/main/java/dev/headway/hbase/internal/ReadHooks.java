package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.internal.Notices;
import dev.headway.client.internal.ReadSource;
import dev.headway.client.internal.ScopeStack;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.exceptions.FailedSanityCheckException;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.regionserver.Store;
import org.jspecify.annotations.Nullable;

/**
 * Gives Gets and Scans their priority. HBase serves both with a region scanner, so a scope is open
 * exactly while a thread is inside one. The {@code Object}s are state that the patches only carry.
 */
public final class ReadHooks {
  private static final ThreadLocal<@Nullable Visit> VISIT = new ThreadLocal<>();
  private static final ThreadLocal<@Nullable Map<String, byte[]>> MUTATION = new ThreadLocal<>();

  private ReadHooks() {}

  /**
   * A region's table priority: the one it knows, unless its descriptor has been replaced.
   *
   * @param conf the region's settings, which the table's values override
   * @param serverConf the server's own, which no table's owner can touch
   * @param inServer false where a job or a tool has opened the region itself
   */
  public static @Nullable Object tablePriority(
      @Nullable Object known,
      TableDescriptor table,
      Configuration conf,
      Configuration serverConf,
      boolean inServer) {
    try {
      if (known instanceof TablePriority && ((TablePriority) known).isOf(table)) {
        return known;
      }
      TablePriority made =
          new TablePriority(
              table, conf::get, Server.of(serverConf), inServer ? null : serverConf::get);
      made.values.badValues.forEach(bad -> Notices.once(bad + ". The default is used instead."));
      made.values.unknownKeys.forEach(made.server::warnOnce);
      return made;
    } catch (RuntimeException fault) {
      Notices.suppressed(fault);
      return null;
    }
  }

  /** Called for each region after {@code update_config} has read the files anew. */
  public static void reconfigured(Configuration serverConf) {
    Server.of(serverConf).follow(serverConf::get);
  }

  /**
   * Gives a mutation's attributes to the reads that HBase makes for it. Returns what {@link
   * #exitMutation} needs.
   */
  public static @Nullable Object enterMutation(Row action) {
    Map<String, byte[]> outer = MUTATION.get();
    if (action instanceof Mutation) {
      MUTATION.set(((Mutation) action).getAttributesMap());
    } else if (action instanceof RowMutations) {
      Map<String, byte[]> firstWins = new HashMap<>();
      for (Mutation each : ((RowMutations) action).getMutations()) {
        each.getAttributesMap().forEach(firstWins::putIfAbsent);
      }
      MUTATION.set(firstWins);
    }
    return outer;
  }

  @SuppressWarnings("unchecked")
  public static void exitMutation(@Nullable Object outer) {
    MUTATION.set((Map<String, byte[]>) outer);
  }

  /**
   * Checks a mutation before its batch has begun.
   *
   * @throws FailedSanityCheckException if an attribute is bad. HBase then fails this one alone
   */
  public static void checkMutation(Mutation mutation) throws FailedSanityCheckException {
    try {
      Asked.in(mutation.getAttributesMap());
    } catch (DoNotRetryIOException bad) {
      throw new FailedSanityCheckException(bad.getMessage());
    } catch (RuntimeException fault) {
      Notices.suppressed(fault);
    }
  }

  /**
   * Starts a visit to a scanner that is about to be made.
   *
   * @throws DoNotRetryIOException if an attribute is bad
   */
  public static @Nullable Object enterNew(@Nullable Object tablePriority, Scan scan)
      throws DoNotRetryIOException {
    if (tablePriority == null) {
      return null;
    }
    try {
      TablePriority table = (TablePriority) tablePriority;
      Map<String, byte[]> attributes = scan.getAttributesMap();
      Map<String, byte[]> ofMutation = Asked.isAnyIn(attributes) ? null : MUTATION.get();
      Mark mark =
          table.markOf(
              ofMutation == null ? attributes : ofMutation,
              () -> scan.getFamilyMap().keySet(),
              RpcServer.getCurrentCall().map(Caller::of).orElse(Caller.NOBODY));
      return enter(
          new Reader(mark, table.scannerFor(mark, scan), !mark.asked && !scan.isGetScan()));
    } catch (RuntimeException fault) {
      Notices.suppressed(fault);
      return null;
    }
  }

  /** What a scanner which is being made keeps for its later visits. */
  public static @Nullable Object scannerPriority() {
    Visit visit = VISIT.get();
    return visit == null ? null : visit.reader;
  }

  /** Starts a visit to a scanner. Returns what {@link #exit} needs. */
  public static @Nullable Object enter(@Nullable Object scannerPriority) {
    if (scannerPriority == null) {
      return null;
    }
    Reader reader = (Reader) scannerPriority;
    Visit visit = new Visit(reader, VISIT.get(), ScopeStack.depth());
    if (reader.mark.table.isInServer()) {
      ScopeStack.push(reader.mark.account.scope);
    }
    if (reader.priority != null) {
      visit.priorityDepth = ScopeStack.push(reader.priority.tag().toString());
    }
    VISIT.set(visit);
    return visit;
  }

  /** Ends a visit, however it went. */
  public static void exit(@Nullable Object entered) {
    if (entered != null) {
      Visit visit = (Visit) entered;
      ScopeStack.popTo(visit.depth);
      VISIT.set(visit.outer);
    }
  }

  /** Charges what this thread now does to a table's flushes. Returns the depth of scopes before. */
  public static int chargeFlush(Store store) {
    return charge(Account.FLUSH, store);
  }

  /** The same for its compactions. */
  public static int chargeCompaction(Store store) {
    return charge(Account.COMPACTION, store);
  }

  private static int charge(String work, Store store) {
    return ScopeStack.push(new Account(work, store.getTableName().getNameAsString(), "").scope);
  }

  /** Called before a block is read from HDFS. Returns what {@link #blockRead} needs. */
  public static @Nullable Object readingBlock(@Nullable String file, long offset) {
    Compaction.reconsider();
    Visit visit = VISIT.get();
    ScannerPriority priority = visit == null ? null : visit.reader.priority;
    if (visit == null || priority == null) {
      return visit;
    }
    Mark mark = visit.reader.mark;
    if (visit.reader.mayBePage && file != null) {
      visit.spend(priority, mark.table.pages.before(visit.reader, mark.user(), file, offset));
    }
    visit.source = priority.tag().priority() == Priority.HIGH ? ReadSource.watch() : null;
    visit.readBeganNanos = System.nanoTime();
    return visit;
  }

  /** Counts a block that came from HDFS. A filter can read any number of them in one visit. */
  public static void blockRead(
      @Nullable Object reading, @Nullable String file, long offset, int bytes) {
    Visit visit = (Visit) reading;
    if (visit == null) {
      return;
    }
    visit.reader.count(bytes);
    if (visit.reader.priority == null) {
      return;
    }
    TablePriority table = visit.reader.mark.table;
    if (visit.source != null) {
      long nanos = System.nanoTime() - visit.readBeganNanos;
      table.highBlockRead(nanos, file, offset, bytes, visit.source);
    }
    if (visit.reader.mayBePage) {
      table.pages.read(visit.reader, bytes);
    }
    visit.spend(visit.reader.priority, bytes);
  }

  /** One thread's stay in a scanner. A coprocessor or filter can start another inside it. */
  private static final class Visit {
    final Reader reader;
    final @Nullable Visit outer;
    final int depth;
    int priorityDepth;
    long readBeganNanos;

    /** Null unless the block that is being read is high. */
    @Nullable ReadSource source;

    Visit(Reader reader, @Nullable Visit outer, int depth) {
      this.reader = reader;
      this.outer = outer;
      this.depth = depth;
    }

    void spend(ScannerPriority priority, long bytes) {
      if (bytes > 0 && priority.spend(bytes)) {
        ScopeStack.replace(priorityDepth, priority.tag().toString());
      }
    }
  }
}
