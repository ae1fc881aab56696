package dev.headway.bench.jobs;

import dev.headway.bench.cluster.Example;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The six jobs of the BID paper. Those that share an input are adjacent. */
public enum Job {
  GREP,
  WORDCOUNT,
  WORDSTANDARDDEVIATION,
  RANDOMTEXTWRITER,
  SORT,
  TERASORT;

  /** The folder in HDFS that each job writes. */
  public static final String OUTPUT = "/output";

  private static final String TEXT_CLASS = "org.apache.hadoop.io.Text";

  /** The jobs with these names, each once, in the order of this type. */
  public static List<Job> named(List<String> names) {
    if (names.isEmpty()) {
      throw new IllegalArgumentException("--jobs needs at least one name, such as grep");
    }
    return names.stream().map(Job::named).distinct().sorted().toList();
  }

  private static Job named(String name) {
    for (Job job : values()) {
      if (job.label().equalsIgnoreCase(name.strip())) {
        return job;
      }
    }
    List<String> labels = Arrays.stream(values()).map(Job::label).toList();
    throw new IllegalArgumentException(
        "there is no job '" + name + "': use any of " + String.join(", ", labels));
  }

  /** Its name in Hadoop's examples jar. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** What must be in HDFS before it runs. */
  public Optional<Input> input() {
    return switch (this) {
      case GREP, WORDCOUNT, WORDSTANDARDDEVIATION -> Optional.of(Input.TEXT);
      case RANDOMTEXTWRITER -> Optional.empty();
      case SORT -> Optional.of(Input.SEQUENCES);
      case TERASORT -> Optional.of(Input.ROWS);
    };
  }

  /** The program and its arguments. */
  public Example example(Scale scale) {
    return example(scale.bytes(), scale.tasks(), input().map(Input::path).orElse(""), OUTPUT);
  }

  /** The same for any size and folders. */
  public Example example(long bytes, int tasks, String in, String out) {
    return switch (this) {
      case GREP -> Example.of(label(), in, out, "hyper[a-z]+");
      // This one reads its result from the first reducer's file alone.
      case WORDSTANDARDDEVIATION -> Example.of(label(), in, out);
      case RANDOMTEXTWRITER -> Input.randomText(bytes, tasks, out);
      case SORT ->
          Example.of(
              label(), "-r", "" + tasks, "-outKey", TEXT_CLASS, "-outValue", TEXT_CLASS, in, out);
      case WORDCOUNT, TERASORT -> Example.of(label(), in, out).with("mapreduce.job.reduces", tasks);
    };
  }
}
