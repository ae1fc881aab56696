package dev.headway.bench.batch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * The MapReduce work that runs beside YCSB. It is prepared once, and then run, checked and cleared
 * away for each arm. All that it keeps in HDFS lies under {@link JobSite#folder}.
 */
public interface BatchJob {
  /**
   * What a line of hibench.report says of one run.
   *
   * @param type as HiBench names it, such as HadoopWordcount
   */
  record Timing(String type, long inputBytes, double seconds) {}

  /** Its name in the report, such as wordcount. */
  String name();

  /** What the report records of it, such as its scale. Asked after {@link #prepare}. */
  Map<String, Object> facts();

  /** About the most that one replica of its input, spills and output takes at any time. */
  long diskBytes();

  /** How much of that differs from page to page, and so takes a modelled drive's memory. */
  default long distinctBytes() {
    return diskBytes();
  }

  /** Writes the input. Its programs' output is appended to the log. */
  void prepare(JobSite site, Path log) throws IOException;

  /**
   * Runs the job to its end, and throws if it failed. This is called on a thread of its own, which
   * is interrupted if the arm fails: the job's client must then end.
   */
  Timing run(JobSite site, Path log) throws IOException;

  /** What is wrong with the output of the run that has just ended, if anything. Not timed. */
  Optional<String> fault(JobSite site) throws IOException;

  /** Removes that output, and keeps the input. */
  void removeOutput(JobSite site) throws IOException;
}
