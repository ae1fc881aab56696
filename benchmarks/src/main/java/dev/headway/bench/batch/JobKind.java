package dev.headway.bench.batch;

import dev.headway.bench.jobs.Job;
import dev.headway.bench.jobs.Scale;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The jobs that Headway can run beside YCSB by itself. */
public enum JobKind {
  DFSIO(4608),
  DFSIO_WRITE(3072),
  ROWCOUNTER(256),
  WORDCOUNT(128),
  SORT(512),
  TERASORT(512),
  GREP(512),
  RANDOMTEXTWRITER(1024),
  WORDSTANDARDDEVIATION(32);

  private static final int FULL_TIMES_QUICK = 3;

  private final int quickMib;

  JobKind(int quickMib) {
    this.quickMib = quickMib;
  }

  /** Throws IllegalArgumentException for an unknown name. */
  public static JobKind named(String name) {
    for (JobKind kind : values()) {
      if (kind.label().equalsIgnoreCase(name.strip())) {
        return kind;
      }
    }
    List<String> labels = Arrays.stream(values()).map(JobKind::label).toList();
    throw new IllegalArgumentException(
        "there is no job '" + name + "': use one of " + String.join(", ", labels));
  }

  /** Its name on the command line. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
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
      default -> new ExampleJob(Job.valueOf(name()), bytes);
    };
  }
}
