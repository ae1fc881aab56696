package dev.headway.bench.cli;

import com.sun.jna.Library;
import com.sun.jna.Native;
import dev.headway.bench.Progress;
import dev.headway.cli.Headway;
import dev.headway.cluster.Commands;
import dev.headway.cluster.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headway cluster}. */
@Command(
    name = "cluster",
    description = "Run a small HDFS, YARN and HBase cluster on this machine, to try Headway on.",
    subcommands = {
      ClusterCommand.Up.class,
      ClusterCommand.Down.class,
      ClusterCommand.Status.class,
      ClusterCommand.Exec.class
    },
    footer = {
      "%nExamples:",
      "  sudo headway cluster up --docker",
      "  sudo headway cluster exec hdfs dfs -ls /",
      "  sudo headway cluster down"
    })
final class ClusterCommand {
  /** A subcommand, with the option that names its cluster. */
  @SuppressWarnings("NullAway.Init") // picocli sets the fields.
  abstract static class OnCluster implements Callable<Integer> {
    @Spec private CommandSpec spec;

    @Option(
        names = "--dir",
        paramLabel = "DIR",
        defaultValue = "${env:HEADWAY_CLUSTER_DIR:-${sys:user.home}/.local/state/headway/cluster}",
        description =
            "The cluster's folder: HEADWAY_CLUSTER_DIR, or else ~/.local/state/headway/cluster.")
    private Path folder;

    Commands commands() throws IOException {
      if (folder.toString().isEmpty()) {
        throw new IllegalArgumentException("--dir or HEADWAY_CLUSTER_DIR is empty: give a folder");
      }
      CommandLine command = spec.commandLine();
      return new Commands(folder, command.getOut(), new Progress(command.getErr()));
    }
  }

  /** {@code headway cluster up}. */
  @Command(
      name = "up",
      description = {
        "Start the cluster, and return when it serves.",
        "It keeps its data and all options from one start to the next, but for --stock and -D."
      },
      footer = {
        "%nExamples:",
        "  sudo headway cluster up --docker",
        "  headway cluster up --stock --hdd /data/1 --hdd /data/2 --hdd /data/3"
      })
  static final class Up extends OnCluster {
    @Option(names = "--docker", description = "A container for each node, not local processes.")
    private boolean docker;

    @Option(names = "--stock", description = "Leave Headway's agent out.")
    private boolean stock;

    @Option(
        names = "--workers",
        paramLabel = "N",
        description = "From 1 to 6 (3, or one for each --hdd).")
    private @Nullable Integer workers;

    @Option(
        names = "--hdd",
        paramLabel = "DIR",
        description =
            "A worker's hard disk, on which it makes a subfolder. Give one for each worker. Without"
                + " it, each gets a modelled drive, which needs root, FUSE and loop devices.")
    private List<Path> hdds = new ArrayList<>();

    @Option(
        names = "--ssd",
        paramLabel = "DIR",
        description = "Where SSD volumes go: once, or once for each worker (the cluster's folder).")
    private List<Path> ssds = new ArrayList<>();

    @Option(
        names = "--port",
        paramLabel = "PORT",
        description = "The first of the cluster's hundred ports on 127.0.0.1 (19800).")
    private @Nullable Integer port;

    @Option(
        names = "--base-image",
        paramLabel = "IMAGE",
        description = "For --docker: an image with Java 17 and bash (eclipse-temurin:17-jre).")
    private @Nullable String baseImage;

    @Option(
        names = "-D",
        paramLabel = "KEY=VALUE",
        description = "A Hadoop, HBase or Headway setting for all daemons and clients.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Override
    public Integer call() throws IOException {
      commands().up(new Request(docker, stock, workers, hdds, ssds, port, baseImage, settings));
      return 0;
    }
  }

  /** {@code headway cluster down}. */
  @Command(
      name = "down",
      description =
          "Stop the cluster, and remove its containers, image and mounts. Its data stays.",
      footer = {"%nExample:", "  sudo headway cluster down --wipe"})
  static final class Down extends OnCluster {
    @Option(names = "--wipe", description = "Delete its data and logs too.")
    private boolean wipe;

    @Override
    public Integer call() throws IOException {
      commands().down(wipe);
      return 0;
    }
  }

  /** {@code headway cluster status}. */
  @Command(
      name = "status",
      description = "Show whether each node is healthy, and whether HDFS, YARN and HBase serve.",
      exitCodeList = {"0:All is well.", "1:Something is down.", "2:The arguments are wrong."},
      footer = {"%nExample:", "  sudo headway cluster status"})
  static final class Status extends OnCluster {
    @Override
    public Integer call() throws IOException {
      return commands().status() ? 0 : Headway.FAILED;
    }
  }

  /** {@code headway cluster exec}. */
  @Command(
      name = "exec",
      description = {
        "Run a command in the cluster, and exit with its code.",
        "hdfs, yarn, mapred, hadoop, hbase and headway are on its path, set up for the cluster."
      },
      modelTransformer = Exec.OptionsEndAtTheCommand.class,
      footer = {
        "%nExamples:",
        "  sudo headway cluster exec yarn jar hadoop-mapreduce-examples.jar teragen 1000000 /rows",
        "  sudo headway cluster exec hbase shell",
        "  sudo headway cluster exec --node worker1 headway doctor"
      })
  static final class Exec extends OnCluster {
    @Option(
        names = "--node",
        paramLabel = "NODE",
        description = "Run it on this node (namenode). A worker has its DataNode's settings.")
    private String node = "namenode";

    @Parameters(paramLabel = "COMMAND", arity = "1..*", description = "And its arguments.")
    private List<String> words = new ArrayList<>();

    private interface Libc extends Library {
      int isatty(int descriptor);

      int execvp(String program, String[] arguments);
    }

    // The command replaces this JVM, so that the terminal, signals and exit code are all its own.
    @Override
    public Integer call() throws IOException {
      Libc libc = Native.load("c", Libc.class);
      boolean terminal = libc.isatty(0) == 1 && libc.isatty(1) == 1;
      List<String> command = commands().inside(node, words, terminal);
      libc.execvp(command.get(0), command.toArray(String[]::new));
      throw new IOException("cannot run " + command.get(0) + ": errno " + Native.getLastError());
    }

    /** Leaves the options after the command's name to the command. */
    static final class OptionsEndAtTheCommand implements IModelTransformer {
      @Override
      public CommandSpec transform(CommandSpec command) {
        command.parser().stopAtPositional(true);
        return command;
      }
    }
  }
}
