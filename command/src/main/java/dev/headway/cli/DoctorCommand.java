package dev.headway.cli;

import dev.headway.conf.ConfFolder;
import dev.headway.doctor.Clues;
import dev.headway.doctor.Diagnosis;
import dev.headway.doctor.Doctor;
import dev.headway.doctor.Finding.Severity;
import dev.headway.doctor.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code headway doctor}. */
@Command(
    name = "doctor",
    description = {
      "Check this node's settings, disks and DataNode, and give the fix for anything missing.",
      "It changes nothing. Run it as root, since other users see less."
    },
    exitCodeList = {
      "0:Nothing is wrong, though there may be notes.",
      "1:The check itself failed.",
      "2:The arguments are wrong, or Hadoop cannot read the settings.",
      "3:Java 17 is missing.",
      "4:There are warnings, but no errors.",
      "5:There are errors: Headway is off, for the node or a volume."
    },
    footer = {
      "%nExamples:",
      "  sudo headway doctor",
      "  sudo headway doctor --conf /opt/hadoop/etc/hadoop --json"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DoctorCommand implements Callable<Integer> {
  static final int WARNINGS = 4;
  static final int ERRORS = 5;

  @Spec private CommandSpec spec;

  @Mixin private DataNodeOptions datanode;

  @Option(
      names = "--hbase-conf",
      paramLabel = "DIR",
      description =
          "The folder with hbase-site.xml. Without it: HBASE_CONF_DIR, HBASE_HOME/conf or"
              + " /etc/hbase/conf, then Hadoop's folder.")
  private @Nullable Path hbaseConf;

  @Option(
      names = "--pid",
      paramLabel = "PID",
      description =
          "The DataNode's process, whose own settings are then read. Without it: the one that reads --conf, or the only one.")
  private @Nullable Long pid;

  @Mixin private JsonOption output;

  @Override
  public Integer call() throws IOException {
    Clues clues = datanode.clues();
    ConfFolder hbase = hbaseFolder(clues.folder()).map(ConfFolder::ofHbase).orElse(null);
    Diagnosis diagnosis = Doctor.examine(Host.local(), clues, hbase, pid);
    output.print(spec.commandLine().getOut(), diagnosis.json(), diagnosis.lines());
    if (diagnosis.count(Severity.ERROR) > 0) {
      return ERRORS;
    }
    return diagnosis.count(Severity.WARNING) > 0 ? WARNINGS : 0;
  }

  private Optional<Path> hbaseFolder(@Nullable ConfFolder hadoop) {
    return hbaseConf != null
        ? Optional.of(hbaseConf)
        : ConfFolder.usualForHbase(System.getenv())
            .or(() -> Optional.ofNullable(hadoop).map(ConfFolder::path))
            .filter(folder -> Files.exists(folder.resolve("hbase-site.xml")));
  }
}
