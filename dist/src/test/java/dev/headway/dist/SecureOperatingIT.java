package dev.headway.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.cli.Headway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The built command, on the operator's jars alone, against daemons with Kerberos, SPNEGO and TLS.
 * The first of its two NameNodes is away, and its trust store's password is in a credential store.
 */
class SecureOperatingIT {
  private static SecureCluster cluster;
  private static Path folder;

  @BeforeAll
  static void start(@TempDir(factory = OperatingIT.InBuildFolder.class) Path given)
      throws Exception {
    folder = given;
    cluster = new SecureCluster(folder);
    cluster.start(1);
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  @Test
  void anOrderArrivesAndTheStatusShowsIt() throws IOException {
    assertThat(cluster.headway("hdfs", "mode", "observe").out())
        .containsPattern(" observe +command");

    Launch status = cluster.headway("hdfs", "status", "-i", "100ms");
    assertThat(status.out()).as(status.err()).startsWith("DataNodes: 1 observe");
  }

  @Test
  void theAddressInTheStatusServesModeAndPrometheusAndARefusedScrapeRaisesAnAlert(
      @TempDir Path data) throws Exception {
    String web =
        cluster
            .headway("hdfs", "status", "-i", "100ms", "--json")
            .json()
            .at("/nodes/0/node")
            .asText();
    Launch mode = cluster.headway("hdfs", "mode", "--node", web);
    assertThat(mode.code()).as(mode.toString()).isZero();

    assumeFalse(Prometheus.FOLDER.isEmpty(), "PROMETHEUS_FOLDER is not set");
    KeyStore keys =
        KeyStore.getInstance(
            folder.resolve("keys.jks").toFile(), SecureCluster.PASSWORD.toCharArray());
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
    Launch mode = cluster.headway("no-ticket", "mode", "off");

    assertThat(mode.code()).isEqualTo(Headway.FAILED);
    assertThat(mode.err()).contains("cannot list the DataNodes").doesNotContain("\tat ");
  }

  @Test
  void doctorReadsTheDaemonsSettings() throws IOException {
    JsonNode report = Launch.of("doctor", "--conf", folder.resolve("conf"), "--json").json();

    assertThat(report.path("volumes").toString()).contains(folder.resolve("dn1").toString());
  }
}
