package dev.headway.cli;

import dev.headway.conf.ConfFolder;
import dev.headway.doctor.Clues;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --conf}, for every command that reads Hadoop's settings. */
final class ConfOption {
  @Option(
      names = "--conf",
      paramLabel = "DIR",
      description =
          "The folder with core-site.xml and hdfs-site.xml. Without it: HADOOP_CONF_DIR, then"
              + " HADOOP_HOME/etc/hadoop, then /etc/hadoop/conf.")
  private @Nullable Path given;

  /** The folder, for a command that can do without one. */
  Optional<ConfFolder> find() {
    return Optional.ofNullable(given)
        .or(() -> ConfFolder.usualForHadoop(System.getenv()))
        .map(ConfFolder::ofHadoop);
  }

  /** Who has chosen that folder. */
  Clues.Origin origin() {
    if (given != null) {
      return Clues.Origin.OPTION;
    }
    return System.getenv().getOrDefault("HADOOP_CONF_DIR", "").isBlank()
        ? Clues.Origin.USUAL
        : Clues.Origin.VARIABLE;
  }

  /** The folder, or an {@link IllegalArgumentException} that says how to give one. */
  ConfFolder folder() {
    return find().orElseThrow(() -> new IllegalArgumentException(Clues.NO_SETTINGS));
  }
}
