package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegionServerOptionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"17000 | [rs1:17000, rs2:17000]", "-1 | []"})
  void hbasesOwnListGivesTheHostsAndItsSettingsThePort(int port, String found, @TempDir Path folder)
      throws IOException {
    Files.writeString(folder.resolve("regionservers"), "# rack 1\r\nrs1\r\n\n rs2 # new\nrs1\n");
    Files.writeString(
        folder.resolve("hbase-site.xml"),
        "<configuration><property><name>hbase.regionserver.info.port</name><value>"
            + port
            + "</value></property></configuration>");

    assertThat(RegionServerOption.listedIn(folder)).hasToString(found);
  }
}
