package dev.headway.disk;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class PageSizeTest {
  @Test
  void itIsAskedForAndIsTheSystems() throws IOException {
    byte[] said = new ProcessBuilder("getconf", "PAGESIZE").start().getInputStream().readAllBytes();

    assertThat(PageSize.ofJvm()).hasValue(Integer.parseInt(new String(said, US_ASCII).strip()));
  }
}
