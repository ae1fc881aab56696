package dev.headway.agent;

import static dev.headway.agent.ReadCounts.prioritiesOf;
import static dev.headway.client.Priority.HIGH;
import static dev.headway.client.Priority.LOW;
import static dev.headway.client.Priority.NORMAL;
import static dev.headway.hbase.Priorities.mark;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.client.PriorityScope;
import java.io.File;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * HBase and HDFS with Kerberos: marks and tenants go by the principals. {@code make
 * test-hbase-secure}.
 */
@EnabledIfSystemProperty(named = "slow.kerberos", matches = "true")
@SuppressWarnings("try")
class SecureHBaseIT {
  private static MiniKdc kdc;
  private static File keytab;
  private static ScheduledHdfs hdfs;
  private static Table orders;

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) Path folder) throws Exception {
    kdc = new MiniKdc(MiniKdc.createConf(), folder.toFile());
    kdc.start();
    keytab = folder.resolve("keytab").toFile();
    kdc.createPrincipal(keytab, "hbase/localhost", "HTTP/localhost", "web", "etl");
    // The daemons of one JVM have one login.
    String daemons = "hbase/localhost@" + kdc.getRealm();
    Map<String, String> settings = new HashMap<>();
    for (String daemon :
        List.of("dfs.namenode", "dfs.datanode", "hbase.master", "hbase.regionserver")) {
      settings.put(daemon + ".kerberos.principal", daemons);
      settings.put(daemon + ".keytab.file", keytab.getPath());
    }
    settings.put("dfs.web.authentication.kerberos.principal", "HTTP/localhost@" + kdc.getRealm());
    settings.put("hadoop.security.authentication", "kerberos");
    settings.put("hbase.security.authentication", "kerberos");
    settings.put("dfs.block.access.token.enable", "true");
    settings.put("dfs.data.transfer.protection", "authentication");
    settings.put("ignore.secure.ports.for.testing", "true");
    settings.put("headway.acl.high", "hbase");
    settings.put("headway.acl.tenant", " ");
    settings.put("headway.shares", "user:hbase weight=10, user:web weight=3, reports cap=50%");
    settings.put("headway.hbase.acl.high", "web");
    settings.put("headway.hbase.rules", "user=etl tenant=reports");
    Configuration conf = new Configuration(false);
    settings.forEach(conf::set);
    UserGroupInformation.setConfiguration(conf);
    hdfs = new ScheduledHdfs(folder.resolve("hdfs"), 1, settings);
    HBaseTables.hbase = new MiniHBase(hdfs.cluster, folder.toFile(), conf);
    HBaseTables.admin = HBaseTables.hbase.connection().getAdmin();
    orders = HBaseTables.load(mark(HBaseTables.describe("orders"), HIGH), family -> family);
  }

  @AfterAll
  static void stop() throws Exception {
    HBaseTables.hbase.close();
    hdfs.close();
    kdc.stop();
  }

  @Test
  void marksArriveAndEachUserIsBookedInsideHBasesShare() throws Exception {
    try (Connection web = connectAs("web");
        Connection etl = connectAs("etl")) {
      Table asWeb = web.getTable(orders.getName());
      Table asEtl = etl.getTable(orders.getName());
      asWeb.get(HBaseTables.get(0));
      asEtl.get(HBaseTables.get(0));

      hdfs.evict();
      assertThat(prioritiesOf(() -> asWeb.get(HBaseTables.get(900)))).containsExactly(HIGH);
      assertThat(prioritiesOf(() -> asEtl.get(HBaseTables.get(900)))).containsExactly(NORMAL);
      hdfs.evict();
      try (PriorityScope scope = PriorityScope.open(LOW)) {
        assertThat(prioritiesOf(() -> HBaseTables.count(asEtl, new Scan()))).containsExactly(LOW);
      }
    }

    List<String> booked = new ArrayList<>();
    for (JsonNode inner : ScheduledHdfs.status().at("/disks/0/inner_tenants")) {
      if (inner.path("read_bytes_total").asLong() > 0) {
        List<String> keys = List.of("tenant", "name", "table", "user", "weight", "cap_ratio");
        booked.add(String.join(" ", keys.stream().map(key -> inner.path(key).asText()).toList()));
      }
    }
    assertThat(booked)
        .contains(
            "user:hbase table:orders orders web 3.0 1.0", "user:hbase reports orders etl 1.0 0.5");
    assertThat(List.of("DeniedHigh", "DeniedTenants", "MalformedTags", "Faults"))
        .allMatch(counter -> hdfs.count(counter) == 0);
  }

  private static Connection connectAs(String user) throws Exception {
    PrivilegedExceptionAction<Connection> connect =
        () -> ConnectionFactory.createConnection(HBaseTables.hbase.connection().getConfiguration());
    return UserGroupInformation.loginUserFromKeytabAndReturnUGI(user, keytab.getPath())
        .doAs(connect);
  }
}
