package dev.headway.client.internal.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientDefaultsTest {
  private final List<String> problems = new ArrayList<>();

  @Test
  void aJobGetsTheSoundMarksOfItsCommandsEnvironment() {
    Map<String, String> variables =
        Map.of("HEADWAY_PRIORITY", " low", "HEADWAY_DEADLINE", "soon", "HEADWAY_TENANT", "");
    assertThat(ClientDefaults.exportedIn(variables::get))
        .isEqualTo(Map.of("headway.priority", "low"));
  }

  @Test
  void nothingSetMeansNoTag() {
    assertThat(tag(Map.of(), Map.of())).isEqualTo(Tag.NONE);
  }

  @Test
  void eachSettingWinsOverItsVariableUnlessItIsBlank() {
    Tag tag =
        tag(
            Map.of("headway.priority", "normal", "headway.tenant", " "),
            Map.of("HEADWAY_PRIORITY", "low", "HEADWAY_TENANT", "etl", "HEADWAY_DEADLINE", "2ms"));

    assertThat(tag).hasToString("v=1,p=normal,d=2000,t=etl");
    assertThat(problems).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "container_1700_0042_01_000003, 'v=1,p=normal,a=application_1700_0042'",
    "container_e17_1700_10042_02_000001, 'v=1,p=normal,a=application_1700_10042'",
    "4f66ad9a0b2e, 'v=1,p=normal'"
  })
  void aYarnContainerNamesItsApplication(String container, String wire) {
    Tag tag = tag(Map.of(), Map.of("CONTAINER_ID", container));
    assertThat(tag).hasToString(wire).isEqualTo(Tag.parse(wire));
  }

  @Test
  void aBadValueIsNamedByItsSourceAndSpoilsNoOther() {
    Tag tag =
        tag(
            Map.of("headway.deadline", "50", "headway.tenant", "etl"),
            Map.of("HEADWAY_PRIORITY", "urgent"));

    assertThat(tag).isEqualTo(Tag.NONE.withTenant("etl"));
    assertThat(problems).hasSize(2);
    assertThat(problems.get(0)).startsWith("HEADWAY_PRIORITY: ").endsWith("high, normal, low");
    assertThat(problems.get(1)).startsWith("headway.deadline: ").contains("with a unit");
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.hadoop.hdfs.server.namenode.NameNode -format, true",
    "org.apache.hadoop.yarn.server.nodemanager.NodeManager, true",
    "org.apache.hadoop.hbase.regionserver.HRegionServer start, true",
    "org.apache.hadoop.fs.FsShell -cat org.apache.hadoop.hdfs.server.x, false",
    "org.apache.hadoop.mapred.YarnChild, false",
    "com.example.server.Main, false"
  })
  void serversAreToldFromOtherPrograms(String command, boolean server) {
    assertThat(Daemons.isServer(command)).isEqualTo(server);
  }

  private Tag tag(Map<String, String> settings, Map<String, String> environment) {
    return new ClientDefaults(settings::get, environment::get, e -> problems.add(e.getMessage()))
        .tag();
  }
}
