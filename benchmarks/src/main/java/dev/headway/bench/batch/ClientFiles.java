package dev.headway.bench.batch;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** A copy of a folder of Hadoop's settings, in which some are changed. */
final class ClientFiles {
  private static final List<String> SITE_FILES =
      List.of(
          "core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml", "hbase-site.xml");

  private ClientFiles() {}

  /** Writes the site files anew, and links to all else, such as key stores' settings. */
  static void copy(Path from, Map<String, String> settings, Path to) throws IOException {
    // The order in which Hadoop reads these depends on which class loads first, so each gets all.
    for (String name : SITE_FILES) {
      Configuration site = new Configuration(false);
      if (Files.exists(from.resolve(name))) {
        site.addResource(from.resolve(name).toUri().toURL());
      }
      settings.forEach(site::set);
      try (OutputStream out = Files.newOutputStream(to.resolve(name))) {
        site.writeXml(out);
      }
    }
    try (Stream<Path> files = Files.list(from.toAbsolutePath())) {
      for (Path file : files.toList()) {
        if (!SITE_FILES.contains(file.getFileName().toString())) {
          Files.createSymbolicLink(to.resolve(file.getFileName()), file);
        }
      }
    }
  }
}
