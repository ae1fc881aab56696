package dev.headway.bench.hibench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headway.bench.batch.HiBenchScale;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.jobs.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One workload of the user's HiBench checkout, which is only ever read.
 *
 * @param bytes the size of its input at the scale
 * @param input its path below HiBench's folder in HDFS, as is {@code output}
 */
record Checkout(
    Path root, JobKind job, HiBenchScale scale, long bytes, String input, String output) {
  private static final Set<JobKind> JOBS =
      Set.of(JobKind.SORT, JobKind.TERASORT, JobKind.WORDCOUNT);
  private static final String GENERAL = "conf/hibench.conf";
  private static final String PREPARE = "bin/workloads/micro/%s/prepare/prepare.sh";
  private static final String RUN = "bin/workloads/micro/%s/hadoop/run.sh";
  private static final String WORKLOAD = "conf/workloads/micro/%s.conf";
  private static final String DATA_FOLDER = "${hibench.hdfs.data.dir}";
  private static final long MOST_CONF_BYTES = 1 << 20;

  /** Throws IllegalArgumentException if the folder cannot run that job. */
  static Checkout read(Path folder, JobKind job, HiBenchScale scale) throws IOException {
    if (!JOBS.contains(job)) {
      throw new IllegalArgumentException(
          "--hibench runs --job sort, terasort or wordcount: leave it out for " + job.label());
    }
    Path conf = folder.resolve(WORKLOAD.formatted(job.label()));
    for (String name : List.of(GENERAL, WORKLOAD, PREPARE, RUN)) {
      Path needed = folder.resolve(name.formatted(job.label()));
      if (!Files.isRegularFile(needed)) {
        throw new IllegalArgumentException(
            "--hibench needs the top folder of a HiBench checkout, and there is no " + needed);
      }
    }
    Path root = folder.toRealPath();
    checkPlain(root);
    Map<String, String> values = values(conf);
    String key = "hibench." + job.label() + "." + scale.label() + ".datasize";
    String size = values.getOrDefault(key, "");
    if (!size.matches("[1-9]\\d{0,14}")) {
      throw new IllegalArgumentException(conf + " needs a whole number as " + key);
    }
    return new Checkout(
        root,
        job,
        scale,
        Long.parseLong(size) * (job == JobKind.TERASORT ? Input.ROW_BYTES : 1),
        belowDataFolder(conf, values, "hibench.workload.input"),
        belowDataFolder(conf, values, "hibench.workload.output"));
  }

  /** Refuses a path that would not stay one word in HiBench's scripts. */
  static void checkPlain(Object path) {
    if (!path.toString().matches("[\\w/.:@+-]+")) {
      throw new IllegalArgumentException(
          "HiBench's scripts misread " + path + ": use a path with only letters, digits and _.+-");
    }
  }

  // HiBench deletes both paths, so they must be the benchmark's own.
  private static String belowDataFolder(Path conf, Map<String, String> values, String key) {
    String value = values.getOrDefault(key, "");
    if (value.startsWith(DATA_FOLDER)) {
      String below = value.substring(DATA_FOLDER.length());
      if (below.matches("(/\\w[\\w.-]*){1,20}")) {
        return below;
      }
    }
    throw new IllegalArgumentException(
        "%s must have %s below %s, which the benchmark removes again"
            .formatted(conf, key, DATA_FOLDER));
  }

  private static Map<String, String> values(Path conf) throws IOException {
    if (Files.size(conf) > MOST_CONF_BYTES) {
      throw new IllegalArgumentException(conf + " is over 1 MiB: restore HiBench's own");
    }
    Map<String, String> values = new HashMap<>();
    for (String line : Files.readAllLines(conf, ISO_8859_1)) {
      String[] parts = line.strip().split("\\s+", 2);
      values.put(parts[0], parts.length == 2 ? parts[1] : "");
    }
    return values;
  }

  /** The settings that all workloads share. */
  Path general() {
    return root.resolve(GENERAL);
  }

  Path prepareScript() {
    return root.resolve(PREPARE.formatted(job.label()));
  }

  Path runScript() {
    return root.resolve(RUN.formatted(job.label()));
  }
}
