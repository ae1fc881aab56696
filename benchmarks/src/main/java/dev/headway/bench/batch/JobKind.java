package dev.headway.bench.batch;

import static org.apache.hadoop.thirdparty.com.google.common.base.Preconditions.checkArgument;

import dev.headway.bench.Names;
import dev.headway.bench.cluster.Example;
import dev.headway.bench.jobs.Input;
import dev.headway.bench.jobs.Scale;
import java.util.List;
import java.util.Optional;

/** The jobs that Headway can run by itself. Those that share an input are adjacent. */
public enum JobKind {
  DFSIO(4608),
  DFSIO_WRITE(3072),
  ROWCOUNTER(256),
  GREP(512),
  WORDCOUNT(128),
  WORDSTANDARDDEVIATION(32),
  RANDOMTEXTWRITER(1024),
  SORT(512),
  TERASORT(512);

  /** The six jobs of the BID paper, which are programs of Hadoop's examples jar. */
  public static final List<JobKind> EXAMPLES =
      List.of(GREP, WORDCOUNT, WORDSTANDARDDEVIATION, RANDOMTEXTWRITER, SORT, TERASORT);

  private static final int FULL_TIMES_QUICK = 3;
  private static final String TEXT_CLASS = "org.apache.hadoop.io.Text";

  private final int quickMib;

  JobKind(int quickMib) {
    this.quickMib = quickMib;
  }

  /** Throws IllegalArgumentException for an unknown name. */
  public static JobKind named(String name) {
    return Names.find("job", name, "use one of", List.of(values()), Names::of);
  }

  /** The examples with these names, each once, in the order of this type. */
  public static List<JobKind> examples(List<String> names) {
    checkArgument(!names.isEmpty(), "--jobs needs at least one name, such as grep");
    return names.stream()
        .map(name -> Names.find("job", name, "use any of", EXAMPLES, Names::of))
        .distinct()
        .sorted()
        .toList();
  }

  /** Its name on the command line, and in the examples jar. */
  public String label() {
    return Names.of(this);
  }

  /** A quick job takes about a minute on two cores and one disk. */
  public int usualMib(boolean quick) {
    return quick ? quickMib : FULL_TIMES_QUICK * quickMib;
  }

  /**
   * The PBS paper has four maps for each disk. DFSIO has as many readers as the scenario priority.
   */
  public int usualTasks() {
    return this == DFSIO || this == DFSIO_WRITE ? 6 : 4;
  }

  /** What must be in HDFS before one of the examples runs. */
  public Optional<Input> input() {
    return switch (this) {
      case GREP, WORDCOUNT, WORDSTANDARDDEVIATION -> Optional.of(Input.TEXT);
      case SORT -> Optional.of(Input.SEQUENCES);
      case TERASORT -> Optional.of(Input.ROWS);
      default -> Optional.empty();
    };
  }

  /** The program and arguments of one of the examples. */
  public Example example(long bytes, int tasks, String in, String out) {
    return switch (this) {
      case GREP -> Example.of(label(), in, out, "hyper[a-z]+");
      // This one reads its result from the first reducer's file alone.
      case WORDSTANDARDDEVIATION -> Example.of(label(), in, out);
      case RANDOMTEXTWRITER -> Input.SEQUENCES.generator(bytes, tasks, out);
      case SORT ->
          Example.of(
              label(), "-r", "" + tasks, "-outKey", TEXT_CLASS, "-outValue", TEXT_CLASS, in, out);
      case WORDCOUNT, TERASORT -> Example.of(label(), in, out).with("mapreduce.job.reduces", tasks);
      default -> throw new IllegalStateException(label() + " is not in the examples jar");
    };
  }

  /** The job at that size. */
  public BatchJob at(Scale scale) {
    return of(scale.bytes(), scale.tasks());
  }

  /** The job at HiBench's size. */
  public BatchJob at(HiBenchScale scale) {
    return of(scale.bytes(this), scale.dfsioFiles());
  }

  private BatchJob of(long bytes, int dfsioFiles) {
    return switch (this) {
      case DFSIO, DFSIO_WRITE -> new Dfsio(this == DFSIO_WRITE, dfsioFiles, bytes / dfsioFiles);
      case ROWCOUNTER -> RowCounter.of(bytes);
      default -> new ExampleJob(this, bytes, "/input", "/output");
    };
  }
}
