package dev.headway.dist;

import static dev.headway.dist.Kdc.REALM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.Installation;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.Yarn;
import dev.headway.bench.shortest.ExampleJob;
import dev.headway.local.SocketName;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** HDFS and YARN with Kerberos, where Alice runs a job and Eve tries to be charged to it. */
@EnabledIfSystemProperty(
    named = "slow.identity",
    matches = "true",
    disabledReason = "make test-identity runs it")
class SecureJobsIT {
  private static final String HDFS = "hdfs/localhost@" + REALM;
  private static final String YARN = "yarn/localhost@" + REALM;
  private static final String HTTP = "HTTP/localhost@" + REALM;
  private static final String JOBS = "/headway/jobs";
  private static final String INVENTED = "application_1_0001";

  private static Path folder;
  private static SimpleKdcServer kdc;
  private static LocalCluster cluster;

  @BeforeAll
  static void start(@TempDir(factory = OperatingIT.InBuildFolder.class) Path given)
      throws Exception {
    assumeTrue(System.getProperty("user.name").equals("root"), "a second Unix user needs root");
    folder = given.toAbsolutePath();
    kdc = Kdc.start(folder, HDFS, YARN, HTTP, "alice", "eve");
    System.setProperty("java.security.krb5.conf", folder.resolve("krb5.conf").toString());
    System.setProperty("java.library.path", System.getProperty("libhadoop.folder"));
    Configuration conf = new Configuration();
    settings().forEach(conf::set);
    UserGroupInformation.setConfiguration(conf);
    UserGroupInformation.loginUserFromKeytab(HDFS, keytab());
    ClusterOptions options =
        ClusterOptions.on(List.of(Files.createDirectory(folder.resolve("volume"))))
            .hdfsOnly()
            .withYarn(2)
            .withAgentOn(Daemon.DATANODE, Daemon.NODEMANAGER)
            .withJava(javaInTheRealm())
            .withSettings(settings());
    cluster = LocalCluster.start(options, Files.createTempDirectory(Path.of("target"), "jobs-"));
  }

  @AfterAll
  static void stop() throws Exception {
    try {
      if (cluster != null) {
        cluster.close();
      }
    } finally {
      if (kdc != null) {
        kdc.stop();
      }
    }
  }

  @Test
  void aJobIsChargedAsYarnKnowsItAndNobodyElseGetsItsShare() throws Exception {
    try (FileSystem hdfs = cluster.newFileSystem();
        Yarn yarn = cluster.newYarn()) {
      patiently().until(() -> cluster.pluginMetrics().path("JobFolderFailuresTotal").asInt() > 1);
      hdfs.mkdirs(inHdfs(JOBS));
      hdfs.setOwner(inHdfs(JOBS), "yarn", null);
      hdfs.mkdirs(inHdfs("/tmp"));
      hdfs.setPermission(inHdfs("/tmp"), new FsPermission((short) 01777));
      patiently().until(() -> hdfs.exists(inHdfs(JOBS + "/v1/vouching")));
      assertThat(Files.readString(cluster.log(Daemon.NODEMANAGER)))
          .containsOnlyOnce("headway.jobs.folder");

      // One task after another, for longer than the test lasts.
      Map<String, String> settings =
          Map.of("mapreduce.job.maps", "500", "mapreduce.job.queuename", "etl");
      ExampleJob teragen =
          as(
              "alice",
              () -> ExampleJob.teragen(cluster, yarn, 2_000_000_000, "/tmp/rows", settings));
      String job = teragen.report().getApplicationId().toString();
      patiently().until(() -> tenant(job).path("written_bytes_total").asLong() >= 4_000_000);

      assertThat(tenant(job).path("weight").asInt()).isEqualTo(3);
      JsonNode shown = cluster.headwayStatus().at("/jobs/0");
      assertThat(shown.path("name").asText()).isEqualTo(job);
      assertThat(shown.path("title").asText()).isEqualTo("TeraGen");
      assertThat(shown.path("user").asText()).isEqualTo("alice");
      assertThat(shown.path("queue").asText()).isEqualTo("root.etl");
      assertThat(count("DeniedJobs") + count("UnknownJobs")).isZero();

      as("eve", () -> writeAsTaskOf(job));
      as("eve", () -> writeAsTaskOf(INVENTED));
      patiently().until(() -> tenant("user:eve").path("written_bytes_total").asLong() >= 2 << 20);
      assertThat(count("DeniedJobs")).isOne();
      assertThat(tenant(INVENTED).isMissingNode()).isTrue();
      assertThatExceptionOfType(AccessControlException.class)
          .isThrownBy(() -> as("eve", SecureJobsIT::vouchForOneself));

      spillAsContainerOf(job, "root");
      assertThat(count("LocalFiles")).isPositive();
      assertThat(count("DeniedJobs")).isOne();
      spillAsContainerOf(job, "nobody");
      patiently().until(() -> tenant("user:nobody").path("written_bytes_total").asLong() > 0);
      assertThat(count("DeniedJobs")).isEqualTo(2);

      as(
          "alice",
          () -> {
            try (Yarn own = cluster.newYarn()) {
              own.kill(teragen.report());
              return job;
            }
          });
      patiently().until(() -> hdfs.listStatus(inHdfs(JOBS + "/v1/jobs")).length == 0);
      assertThat(count("Faults") + count("JobFolderFailures") + count("DeniedTenants")).isZero();
      assertThat(cluster.pluginMetrics().path("JobReportFailuresTotal").asInt(-1)).isZero();
    }
  }

  private static boolean writeAsTaskOf(String job) throws IOException {
    Configuration conf = cluster.configuration();
    conf.set("mapreduce.task.attempt.id", job.replace("application", "attempt") + "_m_000000_0");
    try (FileSystem fs = FileSystem.newInstance(conf);
        FSDataOutputStream out = fs.create(inHdfs("/tmp/" + job))) {
      out.write(new byte[1 << 20]);
      out.hsync();
      return true;
    }
  }

  /** A process of that Unix user, with the variables of one of Alice's containers. */
  private static void spillAsContainerOf(String job, String account) throws Exception {
    Path own = Files.createDirectory(folder.resolve(account));
    Files.setPosixFilePermissions(own, PosixFilePermissions.fromString("rwxrwxrwx"));
    ProcessBuilder process =
        new ProcessBuilder(
            "setpriv",
            "--reuid=" + account,
            // The class path may be in root's home.
            "--inh-caps=+dac_read_search",
            "--ambient-caps=+dac_read_search",
            Installation.java().toString(),
            "-javaagent:" + Installation.agentJar(),
            Spill.class.getName());
    Map<String, String> variables = process.environment();
    variables.put("CLASSPATH", cluster.clientClassPath());
    variables.put("CONTAINER_ID", job.replace("application", "container") + "_01_000999");
    variables.put("USER", "alice");
    variables.put(
        "HEADWAY_LOCAL_SOCKET", SocketName.in(cluster.configuration()::get).orElseThrow());
    Path log = own.resolve("log");
    process.directory(own.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
    int code = process.start().waitFor();
    assertThat(code).as(Files.readString(log)).isZero();
  }

  private static boolean vouchForOneself() throws IOException {
    try (FileSystem fs = cluster.newFileSystem()) {
      return fs.mkdirs(inHdfs(JOBS + "/v1/jobs/" + INVENTED + "/u=eve"));
    }
  }

  private static JsonNode tenant(String name) throws IOException {
    JsonNode tenants = cluster.headwayStatus().at("/disks/0/tenants");
    for (JsonNode tenant : tenants) {
      if (tenant.path("name").asText().equals(name)) {
        return tenant;
      }
    }
    return tenants.path(-1);
  }

  private static long count(String counter) throws IOException {
    return cluster.headwayCounters().get(counter);
  }

  private static <T> T as(String user, PrivilegedExceptionAction<T> work) throws Exception {
    return UserGroupInformation.loginUserFromKeytabAndReturnUGI(user, keytab()).doAs(work);
  }

  private static Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>();
    settings.put("hadoop.security.authentication", "kerberos");
    for (String daemon : List.of("dfs.namenode", "dfs.datanode")) {
      settings.put(daemon + ".kerberos.principal", HDFS);
      settings.put(daemon + ".keytab.file", keytab());
    }
    for (String daemon : List.of("yarn.resourcemanager", "yarn.nodemanager")) {
      settings.put(daemon + ".principal", YARN);
      settings.put(daemon + ".keytab", keytab());
    }
    settings.put("dfs.web.authentication.kerberos.principal", HTTP);
    settings.put("dfs.block.access.token.enable", "true");
    settings.put("dfs.data.transfer.protection", "authentication");
    // Otherwise SASL needs HTTPS for the web pages, which SecureOperatingIT has.
    settings.put("ignore.secure.ports.for.testing", "true");
    // No ACL names the NodeManager's user.
    settings.put("yarn.acl.enable", "true");
    settings.put("yarn.admin.acl", "hdfs");
    settings.put("yarn.scheduler.capacity.root.acl_administer_queue", "hdfs");
    settings.put("yarn.scheduler.capacity.root.queues", "default,etl");
    settings.put("yarn.scheduler.capacity.root.default.capacity", "0");
    settings.put("yarn.scheduler.capacity.root.etl.capacity", "100");
    settings.put("dfs.datanode.synconclose", "true");
    settings.put("headway.disk.kind", "hdd");
    settings.put("headway.jobs.limits", "false");
    settings.put("headway.read.path", "plain");
    settings.put("headway.shares", "user:alice weight=3");
    return settings;
  }

  /** A Java home whose JVMs, the containers' too, know the test's KDC. */
  private static Path javaInTheRealm() throws IOException {
    Path java = Files.createDirectories(folder.resolve("jdk/bin")).resolve("java");
    Files.writeString(
        java,
        "#!/bin/sh\nexec '%s' '-Djava.security.krb5.conf=%s' \"$@\"\n"
            .formatted(Installation.java(), folder.resolve("krb5.conf")));
    return Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  private static String keytab() {
    return folder.resolve("keytab").toString();
  }

  private static ConditionFactory patiently() {
    return Awaitility.await().atMost(Duration.ofMinutes(3)).pollInterval(Duration.ofMillis(500));
  }

  private static org.apache.hadoop.fs.Path inHdfs(String path) {
    return new org.apache.hadoop.fs.Path(path);
  }

  /** Writes a file in its working folder, as a task does. */
  static final class Spill {
    private Spill() {}

    public static void main(String[] args) throws IOException {
      try (OutputStream out = new FileOutputStream("spill")) {
        for (int i = 0; i < 512; i++) {
          out.write(new byte[1 << 16]);
        }
      }
    }
  }
}
