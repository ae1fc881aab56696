package dev.headway.datanode.placement;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Says that Headway put a block on the SSD, and so may take it away again. It is an extended
 * attribute of the block's file: it follows Hadoop's renames, ends with the file, and is not on a
 * copy that the Mover makes. Each value starts with the format's version.
 */
enum Mark {
  /** No mark, or one that this release cannot read: the block stays. */
  NONE(""),
  PLACED("1 placed"),
  /** It has turned out bulky, and is to leave. */
  BULKY("1 bulky");

  private static final String ATTRIBUTE = "user:headway.placement";

  private final String text;

  Mark(String text) {
    this.text = text;
  }

  static Mark of(Path blockFile) {
    try {
      String text = new String((byte[]) Files.getAttribute(blockFile, ATTRIBUTE), US_ASCII);
      return Arrays.stream(values()).filter(mark -> mark.text.equals(text)).findAny().orElse(NONE);
    } catch (IOException | IllegalArgumentException | UnsupportedOperationException unmarked) {
      return NONE;
    }
  }

  /** Does nothing to a file that Hadoop has renamed or deleted meanwhile. */
  void put(Path blockFile) throws IOException {
    try {
      Files.setAttribute(blockFile, ATTRIBUTE, ByteBuffer.wrap(text.getBytes(US_ASCII)));
    } catch (NoSuchFileException gone) {
      return;
    }
  }
}
