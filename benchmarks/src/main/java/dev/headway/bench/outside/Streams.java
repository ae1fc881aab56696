package dev.headway.bench.outside;

import dev.headway.bench.Teardown;
import dev.headway.bench.Wait;
import dev.headway.bench.load.PatternFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.Records;

/** A shell script in which two {@code dd} read a plain file each from the disk, again and again. */
final class Streams {
  private static final int FILE_MIB = 512;
  private static final int CONTAINER_MIB = 512;
  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final String SCRIPT =
      """
      cd "$(dirname "$0")" || exit
      stream() {
        while [ -e running ]; do
          dd if="$1" iflag=nocache count=0 status=none
          dd if="$1" of=/dev/null bs=1M status=none || rm -f running
        done
      }
      : >running
      stream 0 &
      stream 1 &
      wait
      """;

  private final Path script;
  private final Path running;

  /** Writes the files and the script into a new folder. */
  Streams(Path folder) throws IOException {
    script = Files.writeString(Files.createDirectory(folder).resolve("streams.sh"), SCRIPT);
    running = folder.resolve("running");
    byte[] buffer = new byte[1 << 20];
    for (String name : List.of("0", "1")) {
      try (OutputStream out = Files.newOutputStream(folder.resolve(name))) {
        for (long mib = 0; mib < FILE_MIB; mib++) {
          PatternFile.fill(mib << 20, buffer, buffer.length);
          out.write(buffer);
        }
      }
    }
  }

  /** Runs it until the trial ends, as the only container of an application, with no JVM. */
  void startInContainer(Trial trial) throws IOException {
    Worker.confine(trial);
    trial.keep(() -> Files.deleteIfExists(running));
    YarnClient yarn = trial.keep(YarnClient.createYarnClient());
    yarn.init(trial.cluster.configuration());
    yarn.start();
    try {
      ApplicationSubmissionContext job = yarn.createApplication().getApplicationSubmissionContext();
      ContainerLaunchContext container = Records.newRecord(ContainerLaunchContext.class);
      container.setCommands(List.of("sh " + script + " 2><LOG_DIR>/stderr"));
      job.setApplicationName("dd");
      job.setAMContainerSpec(container);
      job.setResource(Resource.newInstance(CONTAINER_MIB, 1));
      job.setMaxAppAttempts(1);
      yarn.submitApplication(job);
      trial.keep(
          () -> {
            try {
              yarn.killApplication(job.getApplicationId());
            } catch (YarnException e) {
              throw new IOException("cannot end the container: " + e.getMessage(), e);
            }
          });
    } catch (YarnException e) {
      throw new IOException("YARN refused the container: " + e.getMessage(), e);
    }
    Wait.until("the container to start", LIMIT, () -> Files.exists(running));
  }

  /** Runs it until the trial ends, after these words, which may be none. */
  void start(Trial trial, List<String> prefix) throws IOException {
    List<String> command = new ArrayList<>(prefix);
    command.addAll(List.of("sh", script.toString()));
    Path log = trial.log("dd");
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("HADOOP_CONF_DIR", trial.cluster.clientFolder().toString());
    Process process = builder.redirectOutput(log.toFile()).start();
    trial.keep(Teardown.of(ending(process)));
    Wait.until("dd to start: see " + log, LIMIT, () -> Files.exists(running) || !process.isAlive());
    if (!Files.exists(running)) {
      throw new IOException("dd did not start: see " + log);
    }
  }

  private Closeable ending(Process process) {
    return () -> {
      Files.deleteIfExists(running);
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
      Wait.until("dd to end", LIMIT, () -> !process.isAlive());
    };
  }

  /** Throws if a stream has failed. */
  void checkRunning() throws IOException {
    if (!Files.exists(running)) {
      throw new IOException("dd could not read its file");
    }
  }

  /** Measures the streams' speed, where nothing else reads the disk but the Gets. */
  void measure(Trial trial) throws IOException {
    trial.watchForLength(this::checkRunning);
    trial.found.put("program_mb_s", trial.measurement().readMegabytesPerSecond());
  }
}
