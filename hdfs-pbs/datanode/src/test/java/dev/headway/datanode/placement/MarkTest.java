package dev.headway.datanode.placement;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MarkTest {
  /** Git keeps no extended attributes, so each sample is a file that is named for its attribute. */
  private static final Path FORMAT_1 = Path.of("src/test/resources/marks/format-1");

  private static final String NAME = "headway.placement";

  /** In the build folder, since a tmpfs may have no extended attributes. */
  private final Path block;

  MarkTest() throws IOException {
    block = Files.createTempFile(Path.of("target"), "blk_", "");
  }

  @AfterEach
  void delete() throws IOException {
    Files.delete(block);
  }

  @ParameterizedTest
  @CsvSource({"placed, PLACED", "bulky, BULKY"})
  void format1IsReadAndWrittenAsReleased(String sample, Mark mark) throws IOException {
    byte[] released = Files.readAllBytes(FORMAT_1.resolve(sample).resolve("user." + NAME));
    Files.setAttribute(block, "user:" + NAME, ByteBuffer.wrap(released));
    assertThat(Mark.of(block)).isEqualTo(mark);

    Files.setAttribute(block, "user:" + NAME, ByteBuffer.allocate(1));
    mark.put(block);
    assertThat(Files.getAttribute(block, "user:" + NAME)).isEqualTo(released);
  }

  @Test
  void aBlockWithNoMarkOrALaterFormatsIsNotOurs() throws IOException {
    assertThat(Mark.of(block)).isEqualTo(Mark.NONE);
    Files.setAttribute(block, "user:" + NAME, US_ASCII.encode("2 placed"));
    assertThat(Mark.of(block)).isEqualTo(Mark.NONE);
  }
}
