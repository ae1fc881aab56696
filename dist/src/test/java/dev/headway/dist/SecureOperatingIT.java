package dev.headway.dist;

import static dev.headway.dist.Kdc.REALM;
import static dev.headway.dist.Kdc.freePort;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.Installation;
import dev.headway.bench.cluster.Jvm;
import dev.headway.cli.Headway;
import dev.headway.conf.SiteXml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The built command, on the operator's jars alone, against daemons with Kerberos, SPNEGO and TLS.
 * The first of its two NameNodes is away, and its trust store's password is in a credential store.
 */
class SecureOperatingIT {
  private static final String HDFS = "hdfs/localhost@" + REALM;
  private static final String HTTP = "HTTP/localhost@" + REALM;
  private static final String PASSWORD = "for-the-test";
  private static final String SERVER = "org.apache.hadoop.hdfs.server.";
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final List<Jvm> DAEMONS = new ArrayList<>();
  private static SimpleKdcServer kdc;
  private static Path folder;

  @BeforeAll
  static void start(@TempDir(factory = OperatingIT.InBuildFolder.class) Path given)
      throws Exception {
    folder = given;
    startKdc();
    writeCertificate();
    writeSettings();
    String nameNode = SERVER + "namenode.NameNode";
    daemon("format", nameNode, "-format", "-nonInteractive").awaitSuccess(PATIENCE);
    daemon("namenode", nameNode);
    daemon("datanode", "-javaagent:" + Installation.agentJar(), SERVER + "datanode.DataNode");
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              for (Jvm daemon : DAEMONS.subList(1, DAEMONS.size())) {
                daemon.checkAlive();
              }
              Launch mode = headway("ticket", "mode");
              assertThat(mode.code()).as(mode.toString()).isZero();
            });
  }

  @AfterAll
  static void stop() throws Exception {
    for (Jvm daemon : DAEMONS) {
      daemon.close();
    }
    kdc.stop();
  }

  @Test
  void anOrderArrivesAndTheStatusShowsIt() throws IOException {
    assertThat(headway("ticket", "mode", "observe").out()).containsPattern(" observe +command");

    Launch status = headway("ticket", "status", "-i", "100ms");
    assertThat(status.out()).as(status.err()).startsWith("DataNodes: 1 observe");
  }

  @Test
  void theAddressInTheStatusServesModeAndPrometheusAndARefusedScrapeRaisesAnAlert(
      @TempDir Path data) throws Exception {
    String web =
        headway("ticket", "status", "-i", "100ms", "--json").json().at("/nodes/0/node").asText();
    Launch mode = headway("ticket", "mode", "--node", web);
    assertThat(mode.code()).as(mode.toString()).isZero();

    assumeFalse(Prometheus.FOLDER.isEmpty(), "PROMETHEUS_FOLDER is not set");
    KeyStore keys =
        KeyStore.getInstance(folder.resolve("keys.jks").toFile(), PASSWORD.toCharArray());
    String certificate =
        Base64.getMimeEncoder().encodeToString(keys.getCertificate("mykey").getEncoded());
    Path authority =
        Files.writeString(
            data.resolve("ca.pem"),
            "-----BEGIN CERTIFICATE-----\n" + certificate + "\n-----END CERTIFICATE-----\n");
    String job =
        "{job_name: %s, metrics_path: %s, scheme: https, tls_config: {ca_file: '%s'},"
            + " scrape_interval: 2s, static_configs: [{targets: ['%s']}]}";
    // Any other page is refused, as /prom is without the white list.
    try (Prometheus prometheus =
        new Prometheus(
            data,
            Path.of("src/main/share/monitoring/headway-alerts.yml"),
            job.formatted("datanode", "/prom", authority, web),
            job.formatted("datanode-refused", "/jmx", authority, web))) {
      await()
          .atMost(OperatedCluster.PATIENCE)
          .ignoreExceptionsInstanceOf(IOException.class)
          .untilAsserted(
              () -> {
                assertThat(prometheus.api("targets").findValuesAsText("lastError"))
                    .anyMatch(error -> error.contains("401"));
                assertThat(prometheus.query("headway_faults{job='datanode'}")).isNotEmpty();
                assertThat(
                        prometheus
                            .query("ALERTS{alertname='HeadwayScrapeFailing'}")
                            .findValuesAsText("job"))
                    .containsExactly("datanode-refused");
              });
    }
  }

  @Test
  void withoutATicketItSaysWhy() throws IOException {
    Launch mode = headway("no-ticket", "mode", "off");

    assertThat(mode.code()).isEqualTo(Headway.FAILED);
    assertThat(mode.err()).contains("cannot list the DataNodes").doesNotContain("\tat ");
  }

  @Test
  void doctorReadsTheDaemonsSettings() throws IOException {
    JsonNode report = Launch.of("doctor", "--conf", folder.resolve("conf"), "--json").json();

    assertThat(report.path("volumes").toString()).contains(folder.resolve("data").toString());
  }

  private static Launch headway(String ticket, String... arguments) throws IOException {
    List<Object> all = new ArrayList<>(List.of(arguments));
    all.addAll(List.of("--conf", folder.resolve("client"), "--timeout", "1m"));
    return Launch.with(
        Map.of("KRB5CCNAME", folder.resolve(ticket).toString(), "JAVA_TOOL_OPTIONS", kerberos()),
        all.toArray());
  }

  private static Jvm daemon(String name, String... arguments) throws IOException {
    List<String> all = new ArrayList<>(List.of(Jvm.LIGHT_COMPILER, kerberos()));
    all.addAll(List.of(arguments));
    String classPath = folder.resolve("conf") + ":" + Installation.clusterJars().resolve("*");
    Path log = Path.of("target", "secure-" + name + ".log");
    Files.deleteIfExists(log);
    Jvm daemon = Jvm.start(name, Installation.java(), classPath, all, log);
    DAEMONS.add(daemon);
    return daemon;
  }

  private static String kerberos() {
    return "-Djava.security.krb5.conf=" + folder.resolve("krb5.conf");
  }

  /** Leaves krb5.conf, the daemons' keytab, and the ticket cache that kinit would. */
  private static void startKdc() throws Exception {
    kdc = Kdc.start(folder, HDFS, HTTP);
    KrbClient client = kdc.getKrbClient();
    client.storeTicket(
        client.requestTgt(HDFS, folder.resolve("keytab").toFile()),
        folder.resolve("ticket").toFile());
  }

  /** One self-signed store, which is both the daemons' key and what clients trust. */
  private static void writeCertificate() throws Exception {
    String options =
        "-genkeypair -keyalg RSA -dname CN=localhost -ext SAN=dns:localhost -storetype jks";
    ProcessBuilder keytool =
        new ProcessBuilder(Installation.java().resolveSibling("keytool").toString());
    keytool.command().addAll(List.of(options.split(" ")));
    keytool.command().addAll(List.of("-storepass", PASSWORD, "-keypass", PASSWORD));
    keytool.command().addAll(List.of("-keystore", folder.resolve("keys.jks").toString()));
    assertThat(keytool.start().waitFor()).isZero();

    Configuration conf = new Configuration(false);
    conf.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, credentials());
    CredentialProvider passwords = CredentialProviderFactory.getProviders(conf).get(0);
    passwords.createCredentialEntry("ssl.client.truststore.password", PASSWORD.toCharArray());
    passwords.flush();
  }

  private static String credentials() {
    return "jceks://file" + folder.resolve("passwords.jceks");
  }

  private static void writeSettings() throws IOException {
    String nameNode = "localhost:" + freePort();
    Path conf = folder.resolve("conf");
    Path client = folder.resolve("client");
    for (Path each : List.of(conf, client)) {
      SiteXml.write(
          each.resolve("core-site.xml"),
          "hadoop.security.authentication=kerberos",
          "hadoop.rpc.protection=privacy");
    }
    SiteXml.write(
        conf.resolve("hdfs-site.xml"),
        "fs.defaultFS=hdfs://" + nameNode,
        "dfs.http.policy=HTTPS_ONLY",
        "dfs.namenode.kerberos.principal=" + HDFS,
        "dfs.datanode.kerberos.principal=" + HDFS,
        "dfs.namenode.keytab.file=" + folder.resolve("keytab"),
        "dfs.datanode.keytab.file=" + folder.resolve("keytab"),
        "dfs.web.authentication.kerberos.principal=" + HTTP,
        "hadoop.http.filter.initializers=org.apache.hadoop.security.AuthenticationFilterInitializer",
        "hadoop.http.authentication.type=kerberos",
        "hadoop.http.authentication.kerberos.principal=" + HTTP,
        "hadoop.http.authentication.kerberos.keytab=" + folder.resolve("keytab"),
        "hadoop.http.authentication.signature.secret.file="
            + Files.writeString(folder.resolve("secret"), PASSWORD),
        "hadoop.prometheus.endpoint.enabled=true",
        "hadoop.http.authentication.kerberos.endpoint.whitelist=/prom",
        "dfs.block.access.token.enable=true",
        "dfs.data.transfer.protection=privacy",
        "dfs.namenode.name.dir=" + folder.resolve("name"),
        "dfs.datanode.data.dir=" + Files.createDirectory(folder.resolve("data")),
        "dfs.datanode.hostname=localhost",
        "dfs.namenode.https-address=localhost:0",
        "dfs.datanode.address=localhost:0",
        "dfs.datanode.ipc.address=localhost:0",
        "dfs.datanode.https.address=localhost:0");
    SiteXml.write(
        conf.resolve("ssl-server.xml"),
        "ssl.server.keystore.location=" + folder.resolve("keys.jks"),
        "ssl.server.keystore.password=" + PASSWORD,
        "ssl.server.keystore.keypassword=" + PASSWORD);
    Files.writeString(
        conf.resolve("log4j.properties"),
        """
        log4j.rootLogger=INFO,out
        log4j.appender.out=org.apache.log4j.ConsoleAppender
        log4j.appender.out.layout=org.apache.log4j.SimpleLayout
        """);
    for (String app : List.of("hdfs", "datanode", "static")) {
      Files.createDirectories(conf.resolve("webapps").resolve(app));
    }
    SiteXml.write(
        client.resolve("hdfs-site.xml"),
        "fs.defaultFS=hdfs://both",
        "dfs.http.policy=HTTPS_ONLY",
        "dfs.namenode.kerberos.principal=" + HDFS,
        "dfs.datanode.kerberos.principal=" + HDFS,
        "dfs.nameservices=both",
        "dfs.ha.namenodes.both=away,active",
        "dfs.namenode.rpc-address.both.away=localhost:" + freePort(),
        "dfs.namenode.rpc-address.both.active=" + nameNode,
        "dfs.client.failover.proxy.provider.both="
            + SERVER
            + "namenode.ha.ConfiguredFailoverProxyProvider");
    SiteXml.write(
        client.resolve("ssl-client.xml"),
        "ssl.client.truststore.location=" + folder.resolve("keys.jks"),
        CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH + "=" + credentials());
  }
}
