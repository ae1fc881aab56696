package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import dev.headway.client.PriorityScope;
import java.io.File;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three DataNodes with Kerberos, block tokens and SASL, whose connections are encrypted. */
class SecureClusterIT {
  private static final int FILE_BYTES = 9 * MIB + 3;
  private static final String POLICY = "XOR-2-1-1024k";

  private static MiniKdc kdc;
  private static File keytab;
  private static ScheduledHdfs hdfs;

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder)
      throws Exception {
    kdc = new MiniKdc(MiniKdc.createConf(), folder.toFile());
    kdc.start();
    keytab = folder.resolve("keytab").toFile();
    kdc.createPrincipal(keytab, "hdfs/localhost", "HTTP/localhost", "guest");
    Map<String, String> settings = new HashMap<>();
    for (String daemon : new String[] {"namenode", "datanode"}) {
      settings.put("dfs." + daemon + ".kerberos.principal", "hdfs/localhost@" + kdc.getRealm());
      settings.put("dfs." + daemon + ".keytab.file", keytab.getPath());
    }
    settings.put("dfs.web.authentication.kerberos.principal", "HTTP/localhost@" + kdc.getRealm());
    settings.put("hadoop.security.authentication", "kerberos");
    settings.put("dfs.block.access.token.enable", "true");
    settings.put("dfs.data.transfer.protection", "privacy");
    settings.put("dfs.encrypt.data.transfer.cipher.suites", "AES/CTR/NoPadding");
    // Otherwise SASL needs HTTPS for the web pages, which no read or write touches.
    settings.put("ignore.secure.ports.for.testing", "true");
    settings.put("hadoop.security.key.provider.path", "jceks://file" + folder.resolve("keys.jks"));
    settings.put("headway.acl.high", "hdfs");
    Configuration kerberos = new Configuration();
    settings.forEach(kerberos::set);
    UserGroupInformation.setConfiguration(kerberos);
    hdfs = new ScheduledHdfs(folder.resolve("hdfs"), 3, settings);

    DFSTestUtil.createKey("key", hdfs.cluster, hdfs.fs.getConf());
    hdfs.fs.getClient().setKeyProvider(hdfs.cluster.getNamesystem().getProvider());
    hdfs.fs.mkdirs(new Path("/zone"));
    hdfs.fs.createEncryptionZone(new Path("/zone"), "key");
    hdfs.fs.enableErasureCodingPolicy(POLICY);
    hdfs.fs.mkdirs(new Path("/striped"));
    hdfs.fs.setErasureCodingPolicy(new Path("/striped"), POLICY);
  }

  @AfterAll
  static void stop() {
    hdfs.close();
    kdc.stop();
  }

  @AfterEach
  void nothingWentWrong() {
    assertThat(hdfs.count("Faults")).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/plain", "/zone/file", "/striped/file"})
  void theBytesAreRightAndThePriorityArrives(String name) throws IOException {
    Path file = new Path(name);
    byte[] bytes = ScheduledHdfs.random(FILE_BYTES);
    long lowWrites = hdfs.count("LowWrites");
    try (PriorityScope scope = PriorityScope.open(Priority.LOW);
        FSDataOutputStream out = hdfs.fs.create(file, (short) 3)) {
      out.write(bytes);
    }
    assertThat(hdfs.count("LowWrites") - lowWrites).isEqualTo(3);
    assertThat(hdfs.fs.getFileStatus(file).isEncrypted()).isEqualTo(name.contains("zone"));

    assertThat(countOfHighRead(hdfs.fs, file, bytes, "PlainReads")).isOne();

    long turns = hdfs.count("TurnReadBytes");
    try (PriorityScope scope = PriorityScope.open(Priority.LOW)) {
      assertThat(hdfs.read(file)).isEqualTo(bytes);
    }
    assertThat(hdfs.count("TurnReadBytes") - turns).isGreaterThan(8L * MIB);
  }

  @Test
  void aHedgedReadIsHighAtTheDisk() throws IOException {
    Path file = new Path("/hedged");
    byte[] bytes = hdfs.write(file, FILE_BYTES);
    Configuration conf = new Configuration(hdfs.fs.getConf());
    conf.setInt("dfs.client.hedged.read.threadpool.size", 2);
    try (FileSystem hedging = FileSystem.newInstance(hdfs.fs.getUri(), conf)) {
      assertThat(countOfHighRead(hedging, file, bytes, "PlainReads")).isOne();
    }
  }

  @Test
  void theAclGoesByTheKerberosPrincipal() throws Exception {
    Path file = new Path("/public");
    byte[] bytes = hdfs.write(file, FILE_BYTES);
    PrivilegedExceptionAction<Long> read =
        () -> {
          try (FileSystem fs = FileSystem.newInstance(hdfs.fs.getUri(), hdfs.fs.getConf())) {
            return countOfHighRead(fs, file, bytes, "DeniedHigh");
          }
        };
    assertThat(
            UserGroupInformation.loginUserFromKeytabAndReturnUGI("guest", keytab.getPath())
                .doAs(read))
        .isOne();
  }

  @Test
  void repairIsTheSystemsWork() throws Exception {
    Path file = new Path("/repaired");
    hdfs.write(file, MIB);
    hdfs.fs.setReplication(file, (short) 2);
    DFSTestUtil.waitReplication(hdfs.fs, file, (short) 2);
    assertThat(hdfs.count("DeniedTenants")).isZero();
  }

  private static long countOfHighRead(FileSystem fs, Path file, byte[] bytes, String counter)
      throws IOException {
    hdfs.evict();
    long before = hdfs.count(counter);
    int offset = 3 * MIB + 13;
    byte[] read = new byte[70_000];
    try (FSDataInputStream in = fs.open(file)) {
      PriorityReads.readFully(in, offset, read, 0, read.length, Priority.HIGH);
    }
    assertThat(read).isEqualTo(Arrays.copyOfRange(bytes, offset, offset + read.length));
    return hdfs.count(counter) - before;
  }
}
