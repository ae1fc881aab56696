package dev.headway.cli;

import dev.headway.datanode.journal.store.Drain;
import dev.headway.datanode.journal.store.Report;
import dev.headway.datanode.volumes.VolumeFolders;
import dev.headway.doctor.DrainTarget;
import dev.headway.settings.JournalSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code headway drain}. */
@Command(
    name = "drain",
    description = {
      "Write what a crash has left in the sync journal into the block files, so that stock Hadoop"
          + " can take over.",
      "Stop the DataNode first. Run it as root or as the DataNode's user. It is safe to repeat."
    },
    exitCodeList = {
      "0:The journal is drained, or there was none.",
      "1:It is not: a log is damaged or missing, a volume is missing, or a DataNode is running.",
      "2:The arguments are wrong, or the settings name no volume.",
      "3:Java 17 is missing."
    },
    footer = {
      "%nExamples:",
      "  sudo headway drain",
      "  sudo headway drain --conf /opt/hadoop/etc/hadoop --accept-loss",
      "  sudo headway drain --restore blk_1073741825"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DrainCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Mixin private DataNodeOptions datanode;

  @Option(
      names = "--accept-loss",
      description =
          "If a log is lost, set aside the replicas that may lack synced bytes, and drain the rest."
              + " A DataNode with the agent does so by itself.")
  private boolean acceptLoss;

  @Mixin private SetAsideOptions setAside;

  @Override
  public Integer call() throws IOException {
    DrainTarget target = datanode.stopped();
    Configuration hdfs = target.settings();
    List<Path> volumes = VolumeFolders.volumesIn(hdfs);
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    volumes.stream()
        .filter(volume -> !isVolume(volume))
        .forEach(volume -> out.println("Note: found no volume in " + volume + "."));
    if (setAside.areGiven()) {
      setAside.carryOut(volumes, acceptLoss, out);
      return 0;
    }
    Report report = Drain.run(volumes, JournalSettings.FOLDER.in(hdfs::get), acceptLoss);
    report.notes().forEach(note -> out.println("Note: " + note + "."));
    report
        .problems()
        .forEach(one -> err.println("headway: " + (acceptLoss ? "gave up: " : "") + one));
    if (!report.isEmpty()) {
      out.println(report.summary());
    }
    SetAsideOptions.list(volumes, out);
    report.kept().forEach(log -> err.println("headway: " + log));
    boolean drainedHere = report.isDrained() && volumes.stream().noneMatch(Drain::isNeededBy);
    List<String> elsewhere = target.undrainedElsewhere();
    elsewhere.forEach(other -> err.println("headway: " + Terminal.oneLine(other)));
    boolean done = drainedHere && report.kept().isEmpty() && elsewhere.isEmpty();
    if (done) {
      out.println("The journal is drained.");
    } else if (drainedHere) {
      out.println("The journal is drained for the volumes that are here.");
    } else {
      err.println(
          "The journal is not drained. Mend that and run this again"
              + (acceptLoss ? "." : ", or add --accept-loss to set the replicas in doubt aside."));
    }
    out.flush();
    err.flush();
    return done ? 0 : Headway.FAILED;
  }

  private static boolean isVolume(Path folder) {
    return Files.isReadable(folder.resolve("current/VERSION"));
  }
}
