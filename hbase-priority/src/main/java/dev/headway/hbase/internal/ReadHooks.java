package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.internal.Notices;
import dev.headway.client.internal.ReadSource;
import dev.headway.client.internal.ScopeStack;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.jspecify.annotations.Nullable;

/**
 * Gives Gets and Scans their priority. HBase serves both with a region scanner, so a scope is open
 * exactly while a thread is inside one. The {@code Object}s are state that the patches only carry.
 */
public final class ReadHooks {
  private static final ThreadLocal<@Nullable Visit> VISIT = new ThreadLocal<>();
  private static final String SNAPSHOTS = "org.apache.hadoop.hbase.master.snapshot.";

  private ReadHooks() {}

  /**
   * A region's table priority: the one it knows, unless its descriptor has been replaced.
   *
   * @param conf the region's settings, which the table's values override
   * @param serverConf the server's own, which no table's owner can touch
   */
  public static @Nullable Object tablePriority(
      @Nullable Object known, TableDescriptor table, Configuration conf, Configuration serverConf) {
    try {
      if (known instanceof TablePriority && ((TablePriority) known).isOf(table)) {
        return known;
      }
      return new TablePriority(
          table,
          conf::get,
          Server.of(serverConf),
          problem -> Notices.once(problem + ". The default is used instead."));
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
   * Starts a visit to a scanner that is about to be made.
   *
   * @throws DoNotRetryIOException if an attribute has a bad value
   */
  public static @Nullable Object enterNew(@Nullable Object tablePriority, Scan scan)
      throws DoNotRetryIOException {
    try {
      return tablePriority == null
          ? null
          : enter(((TablePriority) tablePriority).of(scan, RpcServer::getRequestUserName));
    } catch (RuntimeException fault) {
      Notices.suppressed(fault);
      return null;
    }
  }

  /** The priority that a scanner which is being made keeps for its later visits. */
  public static @Nullable Object scannerPriority() {
    Visit visit = VISIT.get();
    return visit == null ? null : visit.priority;
  }

  /** Starts a visit to a scanner. Returns what {@link #exit} needs. */
  public static @Nullable Object enter(@Nullable Object scannerPriority) {
    if (scannerPriority == null) {
      return null;
    }
    ScannerPriority priority = (ScannerPriority) scannerPriority;
    Visit visit = new Visit(priority, VISIT.get(), ScopeStack.push(priority.tag().toString()));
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

  /** Called before a block is read from HDFS. Returns what {@link #blockRead} needs. */
  public static @Nullable Object readingBlock() {
    Compaction.reconsider();
    Visit visit = VISIT.get();
    if (visit != null) {
      visit.source = visit.priority.tag().priority() == Priority.HIGH ? ReadSource.watch() : null;
      visit.readBeganNanos = System.nanoTime();
    }
    return visit;
  }

  /** Counts a block that came from HDFS. A filter can read any number of them in one visit. */
  public static void blockRead(
      @Nullable Object reading, @Nullable String file, long offset, int bytes) {
    Visit visit = (Visit) reading;
    if (visit == null) {
      return;
    }
    if (visit.source != null) {
      long nanos = System.nanoTime() - visit.readBeganNanos;
      visit.priority.table.highBlockRead(nanos, file, offset, bytes, visit.source);
    }
    if (visit.priority.spend(bytes)) {
      ScopeStack.replace(visit.depth, visit.priority.tag().toString());
    }
  }

  /**
   * Checks a table that is being created or altered. A snapshot is restored whatever it holds, as
   * its descriptor cannot be mended first.
   *
   * @throws DoNotRetryIOException if it has a bad value
   */
  public static void checkTable(TableDescriptor table) throws DoNotRetryIOException {
    StringBuilder problems = new StringBuilder();
    new TablePriority(
        table,
        table::getValue,
        new Server(key -> null),
        problem -> problems.append(problem).append(". "));
    if (problems.length() > 0
        && Arrays.stream(new Throwable().getStackTrace())
            .noneMatch(frame -> frame.getClassName().startsWith(SNAPSHOTS))) {
      throw new DoNotRetryIOException(problems.toString().trim());
    }
  }

  /** One thread's stay in a scanner. A coprocessor or filter can start another inside it. */
  private static final class Visit {
    final ScannerPriority priority;
    final @Nullable Visit outer;
    final int depth;
    long readBeganNanos;

    /** Null unless the block that is being read is high. */
    @Nullable ReadSource source;

    Visit(ScannerPriority priority, @Nullable Visit outer, int depth) {
      this.priority = priority;
      this.outer = outer;
      this.depth = depth;
    }
  }
}
