package dev.headway.conf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes Hadoop's XML files for tests. */
public final class SiteXml {
  private SiteXml() {}

  /** Each entry is {@code KEY=VALUE}, or XML to put in as it is. */
  public static Path write(Path file, String... entries) throws IOException {
    StringBuilder xml =
        new StringBuilder("<configuration xmlns:xi='http://www.w3.org/2001/XInclude'>\n");
    for (String entry : entries) {
      xml.append(
          entry.startsWith("<")
              ? entry
              : "<property><name>%s</name><value>%s</value></property>\n"
                  .formatted((Object[]) entry.split("=", 2)));
    }
    Files.createDirectories(file.getParent());
    return Files.writeString(file, xml + "</configuration>\n");
  }
}
