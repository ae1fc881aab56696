package dev.headway.bench.hibench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headway.bench.Installation;
import dev.headway.bench.Teardown;
import dev.headway.bench.Wait;
import dev.headway.bench.batch.JobSite;
import dev.headway.bench.cluster.HadoopHome;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** One call of a HiBench script, with its settings, Hadoop home and reports in a scratch folder. */
record Invocation(Checkout checkout, JobSite site, Path scratch) {
  private static final Duration LIMIT = Duration.ofHours(24);

  /**
   * Runs the script to its end, and returns the lines of hibench.report, if it wrote one. Throws if
   * it fails or this thread is interrupted.
   */
  @SuppressWarnings("try") // The teardown is only held.
  List<String> run(Path script, Path log) throws IOException {
    HadoopHome home = new HadoopHome(scratch.resolve("hadoop"));
    Path conf = scratch.resolve("conf");
    Path report = scratch.resolve("report/hibench.report");
    writeFiles(home, conf, report);
    // In a process group of its own, since the monitor outlives the script.
    ProcessBuilder command = new ProcessBuilder("setsid", "bash", script.toString());
    command.directory(scratch.toFile()).redirectInput(new File("/dev/null"));
    command.redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
    Map<String, String> environment = command.environment();
    environment.keySet().removeIf(key -> key.matches("(HEADWAY|HADOOP)_.*|.*JAVA.*_OPTIONS"));
    environment.put("HIBENCH_CONF_FOLDER", conf.toString());
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("PYTHONDONTWRITEBYTECODE", "1");
    environment.merge("PATH", home.bin().toString(), (usual, ours) -> ours + ":" + usual);
    Process process = command.start();
    try (Teardown group = Teardown.of(() -> killGroup(process))) {
      Wait.until(
          "HiBench to end: see " + log,
          LIMIT,
          () -> {
            site.checkAlive();
            return !process.isAlive();
          });
    }
    if (process.exitValue() != 0) {
      throw new IOException(script + " ended with status " + process.exitValue() + ": see " + log);
    }
    return Files.exists(report) ? Files.readAllLines(report, ISO_8859_1) : List.of();
  }

  private void writeFiles(HadoopHome home, Path conf, Path report) throws IOException {
    String hdfs = site.hdfs().getUri().toString();
    List.of(scratch, site.clientFolder(), hdfs, site.folder()).forEach(Checkout::checkPlain);
    home.write(Installation.java());
    // The monitor would log in to each node, and serve its figures there on every address.
    Path ssh = Files.writeString(home.bin().resolve("ssh"), "#!/bin/sh\nexit 255\n");
    Files.setPosixFilePermissions(ssh, PosixFilePermissions.fromString("rwxr-xr-x"));
    // HiBench reads the files in the order of their names, and the workload's own last.
    Files.createDirectories(conf);
    Files.copy(checkout.general(), conf.resolve("1-hibench.conf"));
    String nodes = String.join(" ", Collections.nCopies(site.nodeCount(), "localhost"));
    Files.write(
        conf.resolve("2-headway.conf"),
        List.of(
            "hibench.hadoop.home " + home.path(),
            "hibench.hadoop.executable " + home.bin().resolve("hadoop"),
            "hibench.hadoop.configure.dir " + site.clientFolder(),
            "hibench.hadoop.release apache",
            "hibench.hdfs.master " + hdfs,
            "hibench.hdfs.data.dir " + hdfs + site.folder(),
            "hibench.scale.profile " + checkout.scale().label(),
            "hibench.default.map.parallelism " + site.tasks(),
            "hibench.default.shuffle.parallelism " + site.tasks(),
            "hibench.masters.hostnames localhost",
            "hibench.slaves.hostnames " + nodes,
            "hibench.report.dir " + report.getParent(),
            "hibench.report.name " + report.getFileName()));
  }

  private static void killGroup(Process leader) throws IOException {
    // It fails if none of the group is left.
    new ProcessBuilder("sh", "-c", "kill -s KILL -- -" + leader.pid()).start().onExit().join();
    leader.destroyForcibly().onExit().join();
  }
}
