package dev.headway.agent;

import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.field;
import static dev.headway.agent.Member.method;

import dev.headway.datanode.books.Requester;
import dev.headway.datanode.hooks.CopyHooks;
import dev.headway.datanode.hooks.ErrandHooks;
import dev.headway.datanode.hooks.NodeHooks;
import dev.headway.datanode.hooks.StagingHooks;
import dev.headway.datanode.hooks.VolumeNodes;
import dev.headway.datanode.hooks.WalkHooks;
import java.io.File;
import java.net.URI;
import java.util.concurrent.atomic.AtomicLong;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.DU;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInfo;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/** Makes the DataNode's own work take turns, and charges it to whom it is for. */
final class BackgroundPatches {
  private static final String PACKAGE = "org.apache.hadoop.hdfs.server.datanode.";
  private static final String NODE = PACKAGE + "DataNode";
  private static final String XCEIVER = PACKAGE + "DataXceiver";
  private static final String IMPL = PACKAGE + "fsdataset.impl.";
  private static final String VOLUME = IMPL + "FsVolumeImpl";
  private static final String STATE = NodeHooks.STATE_FIELD;
  private static final Member VOLUMES_NODE =
      field(PACKAGE + "FileIoProvider", VolumeNodes.FIELD, NODE);

  private BackgroundPatches() {}

  static Feature usedSpace() {
    String du = "org.apache.hadoop.fs.DU";
    return new Feature("counting used space in turns")
        .needs(VOLUMES_NODE)
        .patch(method(PACKAGE + "FSCachingGetSpaceUsed$Builder", "build"), BuildDu.class)
        .addField(du, STATE)
        .patch(constructor(du).arguments(4), NewDu.class)
        .patch(method(du, "refresh"), RunDu.class);
  }

  static Feature scanner() {
    return new Feature("scanning folders in turns")
        .needs(VOLUMES_NODE)
        .patch(method(VOLUME, "compileReport").arguments(3), Scan.class)
        .patch(method(VOLUME, "compileReport").argument(1, "java.io.File"), ScanFolder.class);
  }

  static Feature checksums() {
    return new Feature("reading block checksums in turns")
        .patch(constructor(PACKAGE + "BlockChecksumHelper$BlockChecksumComputer"), Checksum.class);
  }

  static Feature pinning() {
    return new Feature("pinning blocks in turns")
        .patch(method(IMPL + "FsDatasetCache$CachingTask", "run"), Pin.class)
        .patch(method(IMPL + "FsDatasetImpl", "getBlockInputStream"), OpenBlock.class);
  }

  static Feature copies() {
    return new Feature("copying between volumes in turns")
        .needs(VOLUMES_NODE)
        .patch(method(VOLUME, "moveBlockToTmpLocation"), Move.class)
        .patch(method(PACKAGE + "LocalReplica", "copyBlockdata"), CopyBlock.class);
  }

  static Feature balancer() {
    return new Feature("the tenant balancer")
        .patch(method(XCEIVER, "copyBlock"), Balance.class)
        .patch(method(XCEIVER, "replaceBlock"), Balance.class);
  }

  static Feature recovery() {
    String transfer = NODE + "$DataTransfer";
    return new Feature("the writer's priority in a pipeline recovery")
        .patch(method(XCEIVER, "transferBlock"), Recover.class)
        .addField(transfer, STATE)
        .patch(constructor(transfer), NewTransfer.class)
        .patch(method(transfer, "run"), RunTransfer.class);
  }

  static final class BuildDu {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.FieldValue("volume") @Nullable FsVolumeSpi volume) {
      WalkHooks.measuring(volume);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit() {
      WalkHooks.measuring(null);
    }
  }

  static final class NewDu {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.FieldValue(value = STATE, readOnly = false) @Nullable Object volume) {
      volume = WalkHooks.measured();
    }
  }

  static final class RunDu {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
    static boolean enter(
        @Advice.This DU du,
        @Advice.FieldValue(STATE) @Nullable Object volume,
        @Advice.FieldValue("used") AtomicLong used) {
      return WalkHooks.measure(volume, du.getDirPath(), used);
    }
  }

  static final class Scan {
    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit() {
      WalkHooks.scanned();
    }
  }

  static final class ScanFolder {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This FsVolumeSpi volume, @Advice.Argument(1) File folder) {
      WalkHooks.scanning(volume, folder);
    }
  }

  static final class Checksum {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.Argument(0) DataNode datanode, @Advice.Argument(1) ExtendedBlock block) {
      StagingHooks.checksumming(datanode, block);
    }
  }

  static final class Pin {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter() {
      StagingHooks.pinning(true);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit() {
      StagingHooks.pinning(false);
    }
  }

  /** A task opens its block once the cache has room for it, and knows no DataNode itself. */
  static final class OpenBlock {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.FieldValue("datanode") DataNode datanode, @Advice.Argument(0) ExtendedBlock block) {
      StagingHooks.opening(datanode, block);
    }
  }

  static final class Move {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This FsVolumeSpi target, @Advice.Argument(1) ReplicaInfo replica) {
      CopyHooks.moving(target, replica);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit() {
      CopyHooks.moved();
    }
  }

  static final class CopyBlock {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
    static boolean enter(@Advice.This LocalReplica source, @Advice.Argument(0) URI destination) {
      return CopyHooks.copy(source, destination);
    }
  }

  static final class Balance {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter() {
      ErrandHooks.balancing();
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit() {
      ErrandHooks.done();
    }
  }

  static final class Recover {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.FieldValue("datanode") DataNode datanode,
        @Advice.FieldValue("remoteAddress") String address,
        @Advice.Argument(1) Token<?> token,
        @Advice.Argument(2) String clientName) {
      ErrandHooks.recovering(
          clientName, token.getIdentifier(), Requester.addressOf(address, datanode));
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit() {
      ErrandHooks.done();
    }
  }

  /** Hadoop has checked the token by now. A repair's transfer is made with no errand. */
  static final class NewTransfer {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.FieldValue(value = STATE, readOnly = false) @Nullable Object errand) {
      errand = ErrandHooks.current();
    }
  }

  static final class RunTransfer {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.FieldValue(STATE) @Nullable Object errand) {
      ErrandHooks.resume(errand);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit() {
      ErrandHooks.done();
    }
  }
}
