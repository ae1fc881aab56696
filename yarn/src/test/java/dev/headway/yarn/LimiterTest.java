package dev.headway.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.headway.status.StatusMXBean;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.ObjectName;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.http.HttpServer2;
import org.apache.hadoop.metrics2.util.MBeans;
import org.apache.hadoop.security.AuthenticationFilterInitializer;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's own web server asks for SPNEGO, and the plug-in has a keytab but no ticket cache. */
class LimiterTest {
  private static final String YARN = "yarn/localhost@HEADWAY.TEST";
  private static final String HTTP = "HTTP/localhost@HEADWAY.TEST";

  @TempDir private Path folder;
  private final Configuration conf = new Configuration(false);
  private final Tally tally = new Tally();
  private final AtomicInteger looks = new AtomicInteger();
  private SimpleKdcServer kdc;
  private HttpServer2 server;
  private ObjectName bean;
  private volatile String status = "";

  @AfterEach
  void stop() throws Exception {
    if (server != null) {
      server.stop();
      MBeans.unregister(bean);
      kdc.stop();
    }
    UserGroupInformation.reset();
  }

  @Test
  void containersFollowTheDataNodesModeWithFewLooks() throws Exception {
    conf.set(YarnConfiguration.NM_LOCAL_DIRS, folder.toString());
    conf.set("headway.disk.kind", "hdd");
    LocalDisks local = new LocalDisks(conf);
    assumeFalse(local.hardDisks().isEmpty(), "the temporary folder is on no block device");
    String disk = local.hardDisks().get(0).name;
    Files.createDirectory(folder.resolve("filecache"));
    startSecureServer();
    Supervisors supervisors = new Supervisors(() -> List.of(folder.toString()), tally);

    try (Limiter limiter = new Limiter(conf, "localhost", local, Optional.of(supervisors), tally)) {
      status = Rig.status(disk, "on", "headway.shares", "").toJson().toString();
      limiter.step(List.of(), false, Map.of());
      assertThat(looks).hasValue(0);
      limiter.step(List.of(), true, Map.of());
      assertThat(tally.get(Tally.Metric.GIVING_WAY)).isOne();

      status = Rig.status(disk, "off", "headway.shares", "").toJson().toString();
      int looksEach = looks.get();
      await()
          .atMost(ThrottlingTest.PATIENCE)
          .pollInSameThread()
          .until(
              () -> {
                limiter.step(List.of(), true, Map.of());
                return tally.get(Tally.Metric.GIVING_WAY) == 0;
              });
      assertThat(tally.get(Tally.Metric.DATANODE)).isOne();
      assertThat(looks).hasValue(2 * looksEach);
    }
  }

  private void startSecureServer() throws Exception {
    Path keytab = folder.resolve("keytab");
    kdc = new SimpleKdcServer();
    kdc.setWorkDir(folder.toFile());
    kdc.setKdcRealm("HEADWAY.TEST");
    kdc.setKdcHost("localhost");
    kdc.setAllowUdp(false);
    kdc.setKdcTcpPort(freePort());
    kdc.init();
    kdc.start();
    kdc.createAndExportPrincipals(keytab.toFile(), YARN, HTTP);

    conf.set("hadoop.security.authentication", "kerberos");
    conf.set("hadoop.security.auth_to_local", "RULE:[2:$1]");
    conf.set("hadoop.http.filter.initializers", AuthenticationFilterInitializer.class.getName());
    conf.set("hadoop.http.authentication.type", "kerberos");
    conf.set("hadoop.http.authentication.kerberos.principal", HTTP);
    conf.set("hadoop.http.authentication.kerberos.keytab", keytab.toString());
    conf.set("hadoop.http.authentication.signature.secret.file", keytab.toString());
    UserGroupInformation.setConfiguration(conf);
    UserGroupInformation.loginUserFromKeytab(YARN, keytab.toString());

    StatusMXBean page =
        () -> {
          looks.incrementAndGet();
          return status;
        };
    bean = MBeans.register("DataNode", StatusMXBean.NAME, page);
    server =
        new HttpServer2.Builder()
            .setName("test")
            .setConf(conf)
            .addEndpoint(URI.create("http://localhost:0"))
            .build();
    server.start();
    conf.set("dfs.datanode.http.address", "localhost:" + server.getConnectorAddress(0).getPort());
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
