package dev.headway.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;

/** Makes class files as another release of Hadoop or HBase might have them. */
final class Releases {
  private Releases() {}

  /** The class file, with another name wherever it has this one. */
  static byte[] without(String resource, String member) throws IOException {
    try (InputStream in = ClassLoader.getSystemResourceAsStream(resource)) {
      String bytes = new String(in.readAllBytes(), ISO_8859_1);
      assertThat(bytes).contains(member);
      return bytes.replace(member, "x" + member.substring(1)).getBytes(ISO_8859_1);
    }
  }
}
