package dev.headway.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.cli.Headway;
import dev.headway.conf.SiteXml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built command's output and exit codes, with no DataNode running. */
class DoctorIT {
  @TempDir Path conf;

  @Test
  void warningsAndErrorsHaveExitCodesOfTheirOwn() throws IOException {
    Launch warned = doctor("headway.floor=10%", "--json");
    assertThat(warned.code()).as("warnings").isEqualTo(4);
    assertThat(warned.json().get("findings").findValuesAsText("id"))
        .containsExactly("no-datanode", "nothing-scheduled");
    assertThat(warned.err()).doesNotContain("WARN", "INFO");

    Launch failed = doctor("headway.floor=all", "--json");
    assertThat(failed.code()).as("errors").isEqualTo(5);
    assertThat(failed.json().at("/findings/0/id").asText()).isEqualTo("bad-value");
  }

  @Test
  void aFileThatHadoopCannotReadIsNamed() throws IOException {
    Launch run = doctor("<property><name>a</property>", "--json");
    assertThat(run.code()).isEqualTo(Headway.USAGE);
    assertThat(run.out()).isEmpty();
    assertThat(run.err())
        .contains("cannot read " + conf + "/hdfs-site.xml")
        .doesNotContain("\tat ");
  }

  @Test
  void aKeyCannotSteerTheTerminal() throws IOException {
    Launch run = doctor("headway.a&#10;b&#x9b;31m&#x202e;=1", "--hbase-conf=" + conf);
    assertThat(run.out()).contains("headway.a\\u000ab\\u009b31m\\u202e is no setting");
  }

  private Launch doctor(String entry, String option) throws IOException {
    SiteXml.write(conf.resolve("hbase-site.xml"));
    Path volume = Files.createDirectories(conf.resolve("volume"));
    SiteXml.write(
        conf.resolve("hdfs-site.xml"), "dfs.datanode.data.dir=[RAM_DISK]" + volume, entry);
    return Launch.of("doctor", "--conf", conf, option);
  }
}
