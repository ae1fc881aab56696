package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import java.io.IOException;
import java.lang.reflect.Field;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.net.unix.DomainSocket;
import org.apache.hadoop.net.unix.TemporarySocketDirectory;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real descriptors over a domain socket. It needs libhadoop.so on LD_LIBRARY_PATH. */
class ShortCircuitIT {
  private static final Path FILE = new Path("/file");
  private static final int READ_BYTES = 70_000;

  private static TemporarySocketDirectory sockets;
  private static ScheduledHdfs hdfs;
  private static byte[] bytes;

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder)
      throws IOException {
    assumeTrue(DomainSocket.getLoadingFailureReason() == null, "there is no libhadoop");
    DomainSocket.disableBindPathValidation();
    sockets = new TemporarySocketDirectory();
    hdfs =
        new ScheduledHdfs(
            folder,
            1,
            Map.of(
                "dfs.client.read.shortcircuit", "true",
                "dfs.client.read.shortcircuit.buffer.size", "131072",
                "dfs.domain.socket.path", sockets.getDir() + "/_PORT",
                "dfs.block.access.token.enable", "true",
                "headway.acl.high", "hbase",
                "headway.acl.short.circuit", "impala"));
    bytes = hdfs.write(FILE, 12 * MIB + 5);
  }

  @AfterAll
  static void stop() throws IOException {
    if (hdfs != null) {
      hdfs.close();
      sockets.close();
    }
  }

  @BeforeEach
  void evict() throws IOException {
    hdfs.evict();
  }

  @AfterEach
  void nothingWentWrong() throws ReflectiveOperationException {
    setBlind(false);
    assertThat(hdfs.count("Faults")).isZero();
  }

  @Test
  void aHighReadGoesThroughTheDataNodeUntilItsDataIsCached() throws Exception {
    long before = hdfs.count("PlainReads");
    try (FileSystem fs = client("hbase")) {
      assertThat(shortCircuitBytesOfHighRead(fs)).isZero();
      assertThat(hdfs.count("PlainReads") - before).isOne();

      assertThat(shortCircuitBytesOfWholeFile(fs)).isZero();
      assertThat(shortCircuitBytesOfHighRead(fs)).isEqualTo(READ_BYTES);
      assertThat(shortCircuitBytesOfWholeFile(fs)).isEqualTo(bytes.length);

      hdfs.evict();
      assertThat(shortCircuitBytesOfHighRead(fs)).isZero();
      assertThat(hdfs.count("PlainReads") - before).isEqualTo(2);
    }
  }

  @Test
  void aClientThatPromisesNothingIsSentThroughTheDataNodeAndTakesTurns() throws Exception {
    setBlind(true);
    assertIsRefused("hbase");
  }

  @Test
  void soIsAUserWhoMayNotBeHigh() throws Exception {
    assertIsRefused("etl");
  }

  @Test
  void aListedUserReadsAsOnStock() throws Exception {
    long before = hdfs.count("NormalReads");
    try (FileSystem fs = client("impala")) {
      assertThat(shortCircuitBytesOfWholeFile(fs)).isEqualTo(bytes.length);
    }
    assertThat(hdfs.count("NormalReads")).isEqualTo(before);
  }

  private static void assertIsRefused(String user) throws Exception {
    long refused = hdfs.count("RefusedDescriptors");
    long turns = hdfs.count("TurnReadBytes");
    try (FileSystem fs = client(user)) {
      assertThat(shortCircuitBytesOfWholeFile(fs)).isZero();
      assertThat(shortCircuitBytesOfWholeFile(fs)).isZero();
    }
    assertThat(hdfs.count("RefusedDescriptors") - refused).isOne();
    assertThat(hdfs.count("TurnReadBytes") - turns).isGreaterThan(8L * MIB);
  }

  /** A blind client sends what a stock one sends. */
  private static void setBlind(boolean value) throws ReflectiveOperationException {
    Field blind =
        Class.forName("dev.headway.client.internal.ShortCircuitHooks").getDeclaredField("blind");
    blind.setAccessible(true);
    blind.set(null, value);
  }

  private static long shortCircuitBytesOfHighRead(FileSystem fs) throws IOException {
    int offset = 5 * MIB + 13;
    byte[] read = new byte[READ_BYTES];
    try (HdfsDataInputStream in = (HdfsDataInputStream) fs.open(FILE)) {
      PriorityReads.readFully(in, offset, read, 0, read.length, Priority.HIGH);
      assertThat(read).isEqualTo(Arrays.copyOfRange(bytes, offset, offset + read.length));
      return in.getReadStatistics().getTotalShortCircuitBytesRead();
    }
  }

  private static long shortCircuitBytesOfWholeFile(FileSystem fs) throws IOException {
    try (HdfsDataInputStream in = (HdfsDataInputStream) fs.open(FILE)) {
      assertThat(in.readAllBytes()).isEqualTo(bytes);
      return in.getReadStatistics().getTotalShortCircuitBytesRead();
    }
  }

  /** A client with its own descriptors and its own memory of refusals. */
  private static FileSystem client(String user) throws IOException, InterruptedException {
    Configuration conf = new Configuration(hdfs.fs.getConf());
    conf.set("dfs.client.context", UUID.randomUUID().toString());
    return UserGroupInformation.createRemoteUser(user)
        .doAs(
            (PrivilegedExceptionAction<FileSystem>)
                () -> FileSystem.newInstance(hdfs.fs.getUri(), conf));
  }
}
