package dev.headway.agent;

import static dev.headway.agent.ClientPatches.SCOPE;
import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.method;

import dev.headway.client.internal.ScopeStack;
import dev.headway.client.internal.hooks.ClientHooks;
import dev.headway.hbase.internal.BackgroundHooks;
import dev.headway.hbase.internal.MasterHooks;
import dev.headway.hbase.internal.ReadHooks;
import dev.headway.hbase.internal.Regions;
import dev.headway.hbase.internal.ServerStatus;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.hfile.HFileBlock;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;
import org.jspecify.annotations.Nullable;

/** Opens priority scopes in HBase's servers. {@link ClientPatches} takes them to the DataNode. */
final class HBasePatches {
  private static final String HBASE = "org.apache.hadoop.hbase.";
  private static final String REGION = HBASE + "regionserver.HRegion";
  private static final String SCANNER = HBASE + "regionserver.RegionScannerImpl";
  private static final String INNER_SCANNER = REGION + "$RegionScannerImpl";
  private static final String MASTER = HBASE + "master.HMaster";
  private static final String STORE = HBASE + "regionserver.HStore";
  private static final String PARALLEL_SEEK = HBASE + "regionserver.handler.ParallelSeekHandler";
  private static final String PRIORITY = Regions.FIELD;

  private HBasePatches() {}

  static Feature feature() {
    return withScanner(SCANNER).meantFor(loader -> !hasInnerScanner(loader));
  }

  /** Before HBase 2.5, the scanner is a class inside the region's. */
  static Feature withInnerScanner() {
    return withScanner(INNER_SCANNER).meantFor(HBasePatches::hasInnerScanner);
  }

  /** Whether a RegionServer should tell of a feature. */
  static boolean concerns(Feature feature) {
    return feature.name.equals(ClientPatches.NAME)
        || feature.patchedClasses().stream().anyMatch(name -> name.startsWith(HBASE));
  }

  private static boolean hasInnerScanner(ClassLoader loader) {
    return loader.getResource(INNER_SCANNER.replace('.', '/') + ".class") != null;
  }

  private static Feature withScanner(String scanner) {
    return new Feature("priority in HBase")
        .addField(REGION, PRIORITY)
        .patch(
            method(REGION, "getScanner").arguments(4).argument(0, HBASE + "client.Scan"),
            OpenScanner.class)
        .patch(method(REGION, "initialize").arguments(1), OpenRegion.class)
        .patch(method(REGION + "$MutationBatchOperation", "reckonDeltas"), Mutate.class)
        .patch(method(REGION, "prepareDeleteTimestamps"), Mutate.class)
        .patch(
            method(REGION, "checkAndMutate")
                .arguments(3)
                .argument(0, HBASE + "client.CheckAndMutate"),
            CheckThenMutate.class)
        .patch(
            method(REGION + "$BatchOperation", "checkAndPrepareMutation")
                .argument(0, HBASE + "client.Mutation"),
            CheckMutation.class)
        .patch(
            method(HBASE + "regionserver.HRegionServer", "handleReportForDutyResponse"),
            Started.class)
        .patch(method(MASTER, "createNamespace").arguments(3), CheckNamespace.class)
        .patch(method(MASTER, "modifyNamespace").arguments(3), CheckNamespace.class)
        .patch(method(REGION, "onConfigurationChange"), Reconfigure.class)
        .addField(scanner, PRIORITY)
        .patch(constructor(scanner), NewScanner.class)
        .patch(method(scanner, "nextRaw").arguments(2), UseScanner.class)
        .patch(method(scanner, "reseek"), UseScanner.class)
        .patch(method(scanner, "shipped"), UseScanner.class)
        .patch(method(HBASE + "io.hfile.HFileBlock$FSReaderImpl", "readBlockData"), BlockRead.class)
        .addField(PARALLEL_SEEK, SCOPE)
        .patch(constructor(PARALLEL_SEEK), ClientPatches.RememberScope.class)
        .patch(method(PARALLEL_SEEK, "process"), ClientPatches.ResumeScope.class)
        .patch(method(HBASE + "ipc.CallRunner", "run"), Call.class)
        .patch(method(HBASE + "util.TableDescriptorChecker", "sanityCheck"), CheckTable.class)
        .patch(method(REGION, "compact").arguments(4), Compaction.class)
        .patch(method(STORE, "flushCache"), Flush.class)
        .patch(
            method(HBASE + "io.hfile.PrefetchExecutor", "request")
                .argument(1, "java.lang.Runnable"),
            Prefetch.class)
        .patch(method(HBASE + "regionserver.wal.AbstractProtobufLogWriter", "init"), NewWal.class)
        .patch(
            method(HBASE + "io.asyncfs.FanOutOneBlockAsyncDFSOutputHelper", "connectToDataNodes")
                .argument(2, "java.lang.String"),
            AsyncWalHeader.class);
  }

  static final class OpenScanner {
    // Not suppressed: a bad attribute is the caller's error. The hooks keep their own faults.
    @Advice.OnMethodEnter
    static @Nullable Object enter(
        @Advice.Argument(0) Scan scan,
        @Advice.FieldValue("htableDescriptor") TableDescriptor table,
        @Advice.FieldValue("conf") Configuration conf,
        @Advice.FieldValue("baseConf") Configuration serverConf,
        @Advice.FieldValue("rsServices") @Nullable RegionServerServices server,
        @Advice.FieldValue(value = PRIORITY, readOnly = false) @Nullable Object known)
        throws IOException {
      Object current = ReadHooks.tablePriority(known, table, conf, serverConf, server != null);
      if (current != known) {
        known = current;
      }
      return ReadHooks.enterNew(current, scan);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object visit) {
      ReadHooks.exit(visit);
    }
  }

  /** So that a call can be ranked in the queue before anything has read the region. */
  static final class OpenRegion {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.FieldValue("htableDescriptor") TableDescriptor table,
        @Advice.FieldValue("conf") Configuration conf,
        @Advice.FieldValue("baseConf") Configuration serverConf,
        @Advice.FieldValue("rsServices") @Nullable RegionServerServices server,
        @Advice.FieldValue(value = PRIORITY, readOnly = false) @Nullable Object known) {
      known = ReadHooks.tablePriority(known, table, conf, serverConf, server != null);
    }
  }

  static final class Mutate {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static @Nullable Object enter(@Advice.Argument(0) Mutation mutation) {
      return ReadHooks.enterMutation(mutation);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object outer) {
      ReadHooks.exitMutation(outer);
    }
  }

  static final class CheckThenMutate {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static @Nullable Object enter(@Advice.Argument(0) CheckAndMutate operation) {
      return ReadHooks.enterMutation(operation.getAction());
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object outer) {
      ReadHooks.exitMutation(outer);
    }
  }

  static final class CheckMutation {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Mutation mutation) throws IOException {
      ReadHooks.checkMutation(mutation);
    }
  }

  static final class CheckNamespace {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) NamespaceDescriptor namespace) throws IOException {
      MasterHooks.checkNamespace(namespace);
    }
  }

  static final class Started {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This RegionServerServices server) {
      ServerStatus.started(server);
    }
  }

  static final class Reconfigure {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.FieldValue("baseConf") Configuration serverConf) {
      ReadHooks.reconfigured(serverConf);
    }
  }

  static final class NewScanner {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.FieldValue(value = PRIORITY, readOnly = false) @Nullable Object priority) {
      priority = ReadHooks.scannerPriority();
    }
  }

  static final class UseScanner {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static @Nullable Object enter(@Advice.FieldValue(PRIORITY) @Nullable Object priority) {
      return ReadHooks.enter(priority);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object visit) {
      ReadHooks.exit(visit);
    }
  }

  static final class BlockRead {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static @Nullable Object enter(
        @Advice.FieldValue("pathName") @Nullable String file, @Advice.Argument(0) long offset) {
      return ReadHooks.readingBlock(file, offset);
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object visit,
        @Advice.FieldValue("pathName") @Nullable String file,
        @Advice.Argument(0) long offset,
        @Advice.Return HFileBlock block) {
      ReadHooks.blockRead(visit, file, offset, block.getOnDiskSizeWithHeader());
    }
  }

  /** Ends a scope that a coprocessor left open: HBase skips its post hook after an exception. */
  static final class Call {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static int enter() {
      return ScopeStack.depth();
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter int depth) {
      ScopeStack.popTo(depth);
    }
  }

  static final class CheckTable {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) Configuration conf, @Advice.Argument(1) TableDescriptor table)
        throws IOException {
      MasterHooks.checkTable(conf, table);
    }
  }

  static final class Compaction {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static int enter(
        @Advice.Argument(1) HStore store,
        @Advice.FieldValue("rsServices") @Nullable RegionServerServices server) {
      int depth = ReadHooks.chargeCompaction(store);
      BackgroundHooks.enterCompaction(store, server);
      return depth;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter int depth) {
      BackgroundHooks.exitCompaction(depth);
    }
  }

  static final class Flush {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static int enter(@Advice.This HStore store) {
      int depth = ReadHooks.chargeFlush(store);
      BackgroundHooks.enterFlush();
      return depth;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter int depth) {
      ScopeStack.popTo(depth);
    }
  }

  static final class Prefetch {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(value = 1, readOnly = false) Runnable prefetch) {
      prefetch = BackgroundHooks.lowPrefetch(prefetch);
    }
  }

  static final class NewWal {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static int enter() {
      return BackgroundHooks.enterWalCreation();
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter int depth) {
      ScopeStack.popTo(depth);
    }
  }

  /** The asyncfs provider builds its own request, without Hadoop's Sender. */
  static final class AsyncWalHeader {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(value = 2, readOnly = false) String name) {
      name = ClientHooks.nameForWrite(name);
    }
  }
}
