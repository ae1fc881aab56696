package dev.headway.doctor;

import static dev.headway.doctor.LaidOutNode.AGENT;
import static dev.headway.doctor.LaidOutNode.DATANODE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.conf.SiteXml;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypedSettingsTest {
  private LaidOutNode node;

  @BeforeEach
  void layOut(@TempDir Path folder) throws IOException {
    node = new LaidOutNode(folder);
    node.dataNode();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DIR/data/1",
        "DIR/data/1/",
        "file://DIR/data/1",
        "file:DIR/data/1",
        "[DISK]file://DIR/data/1",
        "[disk] DIR/data/1",
        "\n   [DISK]file://DIR/data/1/,\n  ",
        "DIR//data/./1",
        "${site.root}/data/1",
        "${env.NOT_SET:-DIR}/data/1",
        "${env.NOT_SET-DIR}/data/1"
      })
  void aFolderIsFoundHoweverItIsWritten(String typed) throws IOException {
    node.settings(
        "site.root=" + node.root,
        "dfs.datanode.data.dir=" + typed.replace("DIR", node.root.toString()),
        "headway.read.path." + node.volume + "=plain");
    assertThat(node.findings()).isEmpty();
    assertThat(node.examine(null).json().get("volumes")).hasSize(1);
    assertThat(node.firstVolume().get("folder").asText()).isEqualTo(node.volume.toString());
    assertThat(node.firstVolume().get("reason").asText()).isEqualTo("headway.read.path is plain");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[HDD]/data/1", "hdfs://namenode/data", "${nowhere}/1"})
  void aFolderThatHadoopCannotUseIsNamed(String typed) throws IOException {
    node.settings("dfs.datanode.data.dir=" + typed);
    assertThat(node.finding()).startsWith("error bad-folder: dfs.datanode.data.dir has " + typed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"${env.DISKS}", "${env.DISKS:-/no}", "${env.DISKS-/no}", "${disks}"})
  void variablesAreTheDataNodesNotOurs(String variable) throws IOException {
    Path process = node.process(100, "java", "-Ddisks=" + node.root, AGENT, DATANODE);
    LaidOutNode.write(process.resolve("environ"), "DISKS=" + node.root + "\0");
    node.settings("base=" + variable + "/data", "dfs.datanode.data.dir=${base}/1");
    assertThat(node.findings()).isEmpty();
    assertThat(node.firstVolume().get("folder").asText()).isEqualTo(node.volume.toString());
  }

  @Test
  void anEmptyVariableGivesWayToItsDefault() throws IOException {
    LaidOutNode.write(node.proc.resolve("100/environ"), "DISKS=\0");
    node.settings("dfs.datanode.data.dir=${env.DISKS:-" + node.root + "}/data/1");
    assertThat(node.firstVolume().get("folder").asText()).isEqualTo(node.volume.toString());
  }

  @Test
  void includedFilesAreChecked() throws IOException {
    SiteXml.write(node.conf.resolve("more/headway.xml"), "headway.turn.bytes=lots");
    node.settings("<xi:include href='more/headway.xml'/>");
    assertThat(node.finding()).startsWith("error bad-value: headway.turn.bytes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "headway.priority=HIGH",
        "headway.priority= high ",
        "headway.turn.bytes=16m",
        "headway.turn.bytes=16 MB",
        "headway.turn.bytes=\n  16MiB\n",
        "headway.turn.bytes=${dfs.blocksize}",
        "headway.turn.bytes= ",
        "headway.deadline=500ms"
      })
  void valuesAsPeopleTypeThemAreClean(String entry) throws IOException {
    node.settings(entry);
    assertThat(node.findings()).isEmpty();
  }

  @Test
  void anAclThatNamesUsersNeedsBlockTokens() throws IOException {
    node.settings("headway.acl.high=hbase");
    assertThat(node.finding()).startsWith("error bad-value: headway.acl.high").contains("tokens");
    node.settings("headway.acl.high=hbase", "dfs.block.access.token.enable=true");
    assertThat(node.findings()).isEmpty();
  }

  @Test
  void everyDefaultIsClean() throws IOException {
    node.settings(
        Settings.all().stream()
            .map(setting -> setting.key() + "=" + setting.defaultText())
            .toArray(String[]::new));
    assertThat(node.findings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "headway.priority   | urgent     | high, normal, low",
        "headway.turn.bytes | 16 MBs     | a size from 1MiB to 1GiB",
        "headway.turn.bytes | ${nowhere} | a size from 1MiB to 1GiB",
        "headway.deadline   | 500        | with a unit",
        "headway.read.path  | fast       | auto, kernel, sgio, plain"
      })
  void aBadValueIsNamedWithItsKeyAndWhatIsAllowed(String key, String value, String allowed)
      throws IOException {
    node.settings(key + "=" + value);
    assertThat(node.finding())
        .startsWith("error bad-value: " + key)
        .contains(value, allowed, "hdfs-site.xml");
  }

  @ParameterizedTest
  @CsvSource({
    "headway.mode=Observe, warning not-scheduling: headway.mode is Observe",
    "headway.turns=off,    warning not-scheduling: headway.turns is off",
    "headway.mode=maybe,   error bad-value: headway.mode"
  })
  void aNodeThatSchedulesNothingIsNotCalledWell(String entry, String finding) throws IOException {
    node.settings(entry);
    assertThat(node.finding()).startsWith(finding);
  }

  @Test
  void variablesInACircleAreNamed() throws IOException {
    node.settings("headway.floor=${a}%", "a=${b}", "b=${a}");
    assertThat(node.finding()).startsWith("error bad-value: headway.floor").contains("${a}");
  }

  @ParameterizedTest
  @CsvSource({
    "headway.turn.byte,          unknown-key,    headway.turn.bytes",
    "headway.readpath.VOLUME,    unknown-key,    headway.read.path.VOLUME",
    "HEADWAY.FLOOR,              unknown-key,    headway.floor",
    "headwy.floor,               unknown-key,    headway.floor",
    "dfs.datanode.headway.turns, unknown-key,    headway.turns",
    "headway.floor.VOLUME,       not-per-volume, headway.floor",
    "headway.read.path.VOLUME/,  no-such-volume, headway.read.path.VOLUME"
  })
  void anIgnoredKeyGetsTheNearestValidOne(String key, String id, String nearest)
      throws IOException {
    String volume = node.volume.toString();
    node.settings(key.replace("VOLUME", volume) + "=1");
    assertThat(node.finding())
        .startsWith("warning " + id)
        .endsWith("did you mean " + nearest.replace("VOLUME", volume) + "?");
  }

  @Test
  void hbasesKeysAreCheckedToo() throws IOException {
    SiteXml.write(node.conf.resolve("hbase-site.xml"), "headway.hbase.scan.high.byte=1m");
    assertThat(node.finding())
        .endsWith("In hbase-site.xml, did you mean headway.hbase.scan.high.bytes?");
  }
}
