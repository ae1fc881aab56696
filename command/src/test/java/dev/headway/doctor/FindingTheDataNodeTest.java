package dev.headway.doctor;

import static dev.headway.doctor.LaidOutNode.AGENT;
import static dev.headway.doctor.LaidOutNode.DATANODE;
import static dev.headway.doctor.LaidOutNode.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.conf.SiteXml;
import dev.headway.datanode.volumes.VolumeFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Doctor and drain take the folders of the DataNode that runs or ran, and never their own. */
class FindingTheDataNodeTest {
  private static final String DIRS = "dfs.datanode.data.dir=";
  private static final String ME = System.getProperty("user.name");

  private LaidOutNode node;
  private Path other;

  @BeforeEach
  void layOut(@TempDir Path folder) throws IOException {
    node = new LaidOutNode(folder);
    other = Files.createDirectories(node.root.resolve("other/1"));
    write(
        node.proc.resolve("self/mountinfo"),
        "1 0 8:1 / " + node.root + " rw - ext4 /dev/sda1 rw\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-cp ROOT/none:ROOT/own:ROOT/conf MAIN",
        "-cp own MAIN",
        "-Djava.class.path=ROOT/own MAIN",
        "-Dproc_datanode @arguments",
        "MAIN -conf own/hdfs-site.xml",
        "MAIN -D dfs.datanode.data.dir=ROOT/other/1",
        "MAIN -Ddfs.datanode.data.dir=[DISK]other/1",
        "MAIN -D dfs.datanode.data.dir=${user.dir}/other/1",
        "-Dbase=/no -Dbase=${user.dir}/other MAIN -Ddfs.datanode.data.dir=${base}/1"
      })
  void aRunningOnesSettingsComeFromItsProcess(String words) throws IOException {
    SiteXml.write(node.root.resolve("own/hdfs-site.xml"), DIRS + other);
    write(node.root.resolve("arguments"), "# -cp /no\n-cp \"own\"\n" + DATANODE + "\n");
    List<String> command = new ArrayList<>(List.of("java", AGENT));
    command.addAll(
        List.of(words.replace("ROOT", node.root.toString()).replace("MAIN", DATANODE).split(" ")));
    Path process = node.process(100, command.toArray(String[]::new));
    Files.createSymbolicLink(process.resolve("cwd"), node.root);
    assertThat(folders(100L)).containsExactly(other.toString());
  }

  @Test
  void theOnlyDataNodeIsMeantWhereTheUsualFolderIsTheClients() throws IOException {
    SiteXml.write(node.conf.resolve("hdfs-site.xml"), DIRS + node.root.resolve("none"));
    SiteXml.write(node.root.resolve("own/hdfs-site.xml"), DIRS + other);
    write(node.dataNode().resolve("environ"), "CLASSPATH=" + node.root.resolve("own") + "\0");
    node.origin = Clues.Origin.USUAL;
    assertThat(node.findings()).isEmpty();
    assertThat(node.examine(null).json().get("conf").asText()).isEqualTo(node.root + "/own");
    assertThat(folders(null)).containsExactly(other.toString());
  }

  @Test
  void whatItHoldsCountsWhenItsFilesHaveChanged() throws IOException {
    hold(node.dataNode(), other);
    assertThat(folders(null)).containsExactly(other.toString());
    assertThat(node.finding()).startsWith("warning other-settings").contains(other.toString());
  }

  @Test
  void aContainersPathsAreFollowedThroughItsLinksAndMounts() throws IOException {
    Path image = node.root.resolve("image");
    SiteXml.write(
        image.resolve("settings/hdfs-site.xml"),
        DIRS + "${user.home}/1",
        "headway.read.path./disks/1=plain");
    write(image.resolve("etc/passwd"), "hadoop:x:990:990::/disks:/bin/sh\n");
    Files.createSymbolicLink(image.resolve("etc/hadoop"), Path.of("/settings"));
    write(image.resolve("disks/1/headway-journal.properties"), "");
    Path process = node.dataNode();
    write(process.resolve("environ"), "CLASSPATH=/etc/hadoop\0");
    write(process.resolve("mountinfo"), "9 0 8:1 /image / rw - ext4 /dev/sda1 rw\n");
    Files.createSymbolicLink(process.resolve("root"), image);

    JsonNode report = node.examine(100L).json();
    assertThat(report.at("/volumes/0/folder").asText()).isEqualTo("/disks/1");
    assertThat(report.at("/volumes/0/reason").asText()).isEqualTo("headway.read.path is plain");
    assertThat(report.findValuesAsText("message"))
        .containsExactly("The sync journal is in use for [" + image + "/disks/1].");
  }

  @ParameterizedTest
  @ValueSource(strings = {"user.name", "user.home", "user.dir", "java.io.tmpdir", "env.PATH"})
  void ourOwnValuesAreNeverFilledIn(String variable) throws IOException {
    node.settings(DIRS + node.root + "/${" + variable + "}");
    String fix = "-D " + variable + "=VALUE";
    assertThat(folders(null)).isEmpty();
    assertThat(node.findings()).anyMatch(finding -> finding.contains(fix));
    assertThatThrownBy(this::drained).hasMessageContaining(fix);

    format(other, "a");
    node.definitions.put(variable, "other/1");
    assertThat(drained()).containsExactly(other);
  }

  @Test
  void aRelativeFolderNeedsTheWorkingFolder() throws IOException {
    format(other, "a");
    node.settings(DIRS + "[SSD] other/1");
    assertThatThrownBy(this::drained).hasMessageContaining("-D user.dir=VALUE");
    node.definitions.put("user.dir", node.root.toString());
    assertThat(drained()).containsExactly(other);
  }

  @Test
  void aStoppedOnesUserIsTheOneWhoOwnsItsVolumes() throws IOException {
    Path volume = volumeOf("daemon");
    assertThat(node.findings())
        .anyMatch(one -> one.contains("undrained-journal") && one.contains(volume.toString()));
    assertThat(drained()).containsExactly(volume);
  }

  @Test
  void drainDoesNotChooseBetweenUsers() throws IOException {
    Path volume = volumeOf("daemon");
    volumeOf(ME);
    assertThatThrownBy(this::drained)
        .hasMessageContainingAll("${user.name}", "-D user.name=daemon", "-D user.name=" + ME);
    node.definitions.put("user.name", "daemon");
    assertThat(drained()).containsExactly(volume);
  }

  @Test
  void drainDoesNotTrustWhatAnyUserCouldHaveMade() throws IOException {
    volumeOf("daemon");
    Files.setPosixFilePermissions(
        node.root.resolve("users"), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThatThrownBy(this::drained).hasMessageContaining("-D user.name=daemon");
  }

  @Test
  void norAPersonsAccount() throws IOException {
    volumeOf("nobody");
    assertThatThrownBy(this::drained).hasMessageContaining("-D user.name=nobody");
  }

  @Test
  void aKilledOnesVolumesAreFoundWithoutItsSettings() throws IOException {
    Path idle = format(node.root.resolve("disk 2/current/dn"), "a");
    write(format(other, "a").resolve("headway-journal.properties"), "");
    format(node.root.resolve("drained"), "b");
    Path running = format(node.root.resolve("running"), "c");
    write(running.resolve("headway-journal.properties"), "");
    hold(node.process(101, "java", "-cp", "/none", DATANODE), running);
    node.settings(DIRS + node.root.resolve("none"));

    String fix = "sudo -u %s headway drain -D %s'%s,%s'".formatted(ME, DIRS, idle, other);
    assertThat(node.findings())
        .filteredOn(finding -> finding.startsWith("warning undrained-journal"))
        .singleElement()
        .asString()
        .endsWith(fix);
    assertThatThrownBy(this::drained).hasMessageContaining("pid 101").hasMessageEndingWith(fix);
    node.definitions.put("dfs.datanode.data.dir", idle + "," + other);
    assertThat(drained()).containsExactly(idle, other);
  }

  @Test
  void theUsualSettingsDoNotHideAnotherJournal() throws IOException {
    write(format(node.volume, "a").resolve("headway-journal.properties"), "");
    write(format(other, "b").resolve("headway-journal.properties"), "");
    assertThat(DrainTarget.find(node.host(), node.clues()).undrainedElsewhere()).isEmpty();
    node.origin = Clues.Origin.USUAL;
    assertThat(DrainTarget.find(node.host(), node.clues()).undrainedElsewhere())
        .singleElement()
        .asString()
        .endsWith(DIRS + other);
  }

  @Test
  void onlyADataNodesLockOnAScheduledDiskMakesItShared() throws IOException {
    node.dataNode();
    node.process(101, "java", "-cp", "/none", DATANODE);
    node.process(102, "java", "org.example.Database");
    Files.createSymbolicLink(
        node.root.resolve("sys/dev/block/8:17"), node.root.resolve("sys/block/sda"));
    String lock = "1: POSIX  ADVISORY  WRITE %s 08:%s:77 0 EOF\n";
    String harmless = lock.formatted(100, 11) + lock.formatted(102, 11) + lock.formatted(101, 21);
    write(node.proc.resolve("locks"), harmless);
    assertThat(node.findings()).isEmpty();
    write(node.proc.resolve("locks"), harmless + lock.formatted(101, 11));
    assertThat(node.finding()).startsWith("warning shared-disk").contains("pid 101", "sda");
  }

  private List<String> folders(Long pid) throws IOException {
    return node.examine(pid).json().get("volumes").findValuesAsText("folder");
  }

  private List<Path> drained() throws IOException {
    return VolumeFolders.volumesIn(DrainTarget.find(node.host(), node.clues()).settings());
  }

  private Path volumeOf(String user) throws IOException {
    assumeTrue(ME.equals("root"), "only root can give a folder to another user");
    node.settings(DIRS + "file://" + node.root + "/users/${user.name}/data");
    Path volume = format(node.root.resolve("users/" + user + "/data"), user);
    write(volume.resolve("headway-journal.properties"), "");
    for (Path folder : List.of(volume.getParent(), volume, volume.resolve("current"))) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(user));
    }
    return volume;
  }

  private static Path format(Path volume, String dataNode) throws IOException {
    write(volume.resolve("current/VERSION"), "storageType=DATA_NODE\ndatanodeUuid=" + dataNode);
    return volume;
  }

  private static void hold(Path process, Path volume) throws IOException {
    Path descriptors = Files.createDirectories(process.resolve("fd"));
    Files.createSymbolicLink(descriptors.resolve("7"), volume.resolve("in_use.lock"));
  }
}
