package dev.headway.dist;

import static dev.headway.dist.Kdc.REALM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.bench.Installation;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.Port;
import dev.headway.conf.SiteXml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/**
 * An HA pair of NameNodes and some DataNodes, with Kerberos, SPNEGO and TLS, each in a JVM of its
 * own. The client's trust store has its password in a credential store.
 */
final class SecureCluster implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(3);
  static final String PASSWORD = "for-the-test";

  private static final String HDFS = "hdfs/localhost@" + REALM;
  private static final String HTTP = "HTTP/localhost@" + REALM;
  private static final String ALICE = "alice@" + REALM;
  private static final String SERVER = "org.apache.hadoop.hdfs.server.";

  final Path folder;
  private final SimpleKdcServer kdc;
  private final List<Integer> ports = new ArrayList<>();
  private final Map<String, Jvm> running = new LinkedHashMap<>();
  private final Map<String, List<String>> arguments = new LinkedHashMap<>();

  /**
   * Leaves the settings in {@code conf} and {@code client}, and the tickets {@code hdfs} and {@code
   * alice}.
   */
  SecureCluster(Path folder) throws Exception {
    this.folder = folder;
    kdc = Kdc.start(folder, HDFS, HTTP, ALICE);
    KrbClient client = kdc.getKrbClient();
    for (String principal : List.of(HDFS, ALICE)) {
      client.storeTicket(
          client.requestTgt(principal, folder.resolve("keytab").toFile()),
          folder.resolve(principal.split("[/@]")[0]).toFile());
    }
    writeCertificate();
    writeSettings();
  }

  /** Starts the NameNode {@code nn2} as the active one, and the DataNodes {@code dn1} and so on. */
  void start(int dataNodes) throws IOException {
    for (String name : List.of("nn1", "nn2")) {
      arguments.put(
          name,
          List.of(
              "-Down.id=" + name,
              "-Down.folder=" + folder.resolve(name),
              SERVER + "namenode.NameNode"));
    }
    List<String> format = new ArrayList<>(arguments.get("nn2"));
    format.addAll(List.of("-format", "-nonInteractive"));
    jvm("format", format).awaitSuccess(PATIENCE);
    FileUtils.copyDirectory(folder.resolve("nn2").toFile(), folder.resolve("nn1").toFile());
    start("nn2");
    for (int i = 1; i <= dataNodes; i++) {
      arguments.put(
          "dn" + i,
          List.of(
              "-Down.folder=" + Files.createDirectory(folder.resolve("dn" + i)),
              "-Down.port=" + freePort(),
              "-Down.ipc=" + freePort(),
              "-Down.web=" + freePort(),
              "-javaagent:" + Installation.agentJar(),
              SERVER + "datanode.DataNode"));
      start("dn" + i);
    }
    activate("nn2");
    await().atMost(PATIENCE).until(() -> answering() == dataNodes);
  }

  /** Starts a daemon that is not running. */
  void start(String name) throws IOException {
    running.put(name, jvm(name, arguments.get(name)));
  }

  void kill(String name) throws IOException {
    running.remove(name).close();
  }

  /** Has a NameNode take over, once it has started. The other must be away. */
  void activate(String nameNode) throws IOException {
    ProcessBuilder haAdmin =
        new ProcessBuilder(Installation.java().toString(), Jvm.LIGHT_COMPILER, kerberos())
            .redirectErrorStream(true)
            .redirectOutput(Path.of("target", "secure-haadmin.log").toFile());
    haAdmin
        .command()
        .addAll(List.of("-cp", classPath(), "org.apache.hadoop.hdfs.tools.DFSHAAdmin"));
    haAdmin.command().addAll(List.of("-transitionToActive", "--forceactive", nameNode));
    haAdmin.environment().put("KRB5CCNAME", folder.resolve("hdfs").toString());
    await().atMost(PATIENCE).until(() -> haAdmin.start().waitFor() == 0);
  }

  /** Runs the built command with a ticket, or with none if there is no such ticket. */
  Launch headway(String ticket, String... words) throws IOException {
    List<Object> all = new ArrayList<>(List.of(words));
    all.addAll(List.of("--conf", folder.resolve("client"), "--timeout", "1m"));
    return Launch.with(
        Map.of("KRB5CCNAME", folder.resolve(ticket).toString(), "JAVA_TOOL_OPTIONS", kerberos()),
        all.toArray());
  }

  /** How many DataNodes tell their mode. Throws if a daemon has ended by itself. */
  int answering() throws IOException {
    for (Jvm daemon : running.values()) {
      daemon.checkAlive();
    }
    Launch mode = headway("hdfs", "mode", "--json");
    return mode.out().isEmpty() ? 0 : mode.json().findValues("mode").size();
  }

  @Override
  public void close() throws IOException, KrbException {
    for (Jvm daemon : running.values()) {
      daemon.close();
    }
    kdc.stop();
  }

  private Jvm jvm(String name, List<String> words) throws IOException {
    List<String> all = new ArrayList<>(List.of(Jvm.LIGHT_COMPILER, kerberos()));
    all.addAll(words);
    Path log = Path.of("target", "secure-" + name + ".log");
    Files.deleteIfExists(log);
    return Jvm.start(name, Installation.java(), classPath(), all, log);
  }

  private String classPath() throws IOException {
    return folder.resolve("conf") + ":" + Installation.clusterJars().resolve("*");
  }

  /** One that no other socket is given while its daemon is down. */
  private int freePort() throws IOException {
    int port = Port.findFree(ports);
    ports.add(port);
    return port;
  }

  private String kerberos() {
    return "-Djava.security.krb5.conf=" + folder.resolve("krb5.conf");
  }

  /** One self-signed store, which is both the daemons' key and what clients trust. */
  private void writeCertificate() throws Exception {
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

  private String credentials() {
    return "jceks://file" + folder.resolve("passwords.jceks");
  }

  /** What differs between the daemons is in their system properties. */
  private void writeSettings() throws IOException {
    Path conf = folder.resolve("conf");
    Path client = folder.resolve("client");
    for (Path each : List.of(conf, client)) {
      SiteXml.write(
          each.resolve("core-site.xml"),
          "hadoop.security.authentication=kerberos",
          "hadoop.rpc.protection=privacy");
    }
    String[] shared = {
      "fs.defaultFS=hdfs://both",
      "dfs.http.policy=HTTPS_ONLY",
      "dfs.namenode.kerberos.principal=" + HDFS,
      "dfs.datanode.kerberos.principal=" + HDFS,
      "dfs.nameservices=both",
      "dfs.ha.namenodes.both=nn1,nn2",
      "dfs.namenode.rpc-address.both.nn1=localhost:" + freePort(),
      "dfs.namenode.rpc-address.both.nn2=localhost:" + freePort(),
      "dfs.client.failover.proxy.provider.both="
          + SERVER
          + "namenode.ha.ConfiguredFailoverProxyProvider"
    };
    Path included = SiteXml.write(client.resolve("hdfs-site.xml"), shared);
    SiteXml.write(
        conf.resolve("hdfs-site.xml"),
        "<xi:include href='" + included + "'/>",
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
        "own.folder=" + folder.resolve("dn1"),
        "own.port=0",
        "own.ipc=0",
        "own.web=0",
        "dfs.ha.namenode.id=${own.id}",
        "dfs.namenode.name.dir=${own.folder}",
        "dfs.namenode.shared.edits.dir=" + folder.resolve("edits").toUri(),
        "dfs.namenode.https-address.both.nn1=localhost:" + freePort(),
        "dfs.namenode.https-address.both.nn2=localhost:" + freePort(),
        "dfs.datanode.data.dir=${own.folder}",
        "dfs.datanode.hostname=localhost",
        "dfs.datanode.address=localhost:${own.port}",
        "dfs.datanode.ipc.address=localhost:${own.ipc}",
        "dfs.datanode.https.address=localhost:${own.web}",
        "dfs.heartbeat.interval=1",
        "headway.policy.poll=1s");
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
        client.resolve("ssl-client.xml"),
        "ssl.client.truststore.location=" + folder.resolve("keys.jks"),
        CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH + "=" + credentials());
  }
}
