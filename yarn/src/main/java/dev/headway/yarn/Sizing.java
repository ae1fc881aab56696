package dev.headway.yarn;

import dev.headway.core.jobs.JobSize;
import dev.headway.settings.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Finds a job's size: its setting, or its master's variable, or else its input's length. */
final class Sizing {
  static final String VARIABLE = "HEADWAY_JOB_SIZE";
  static final String SETTINGS_FILE = "job.xml";
  static final String SPLITS_FILE = "jobSubmitDir/job.splitmetainfo";

  private interface Source {
    JobSize sizeOf(Submission submission) throws IOException;
  }

  private Sizing() {}

  /** A source that cannot be used is logged, counted and passed over. Nothing throws. */
  static JobSize of(String job, Submission submission, Tally tally) {
    for (Source source : new Source[] {Sizing::setting, Sizing::variable, Sizing::splits}) {
      try {
        JobSize size = source.sizeOf(submission);
        if (!size.equals(JobSize.UNKNOWN)) {
          tally.count(Tally.Metric.SIZED_JOBS);
          return size;
        }
      } catch (IOException | RuntimeException e) {
        tally.count(Tally.Metric.BAD_SIZES);
        Tally.LOG.warn("Headway ignores a size of {}: {}", job, Tally.firstLine(e));
      }
    }
    tally.count(Tally.Metric.UNSIZED_JOBS);
    return JobSize.UNKNOWN;
  }

  private static JobSize setting(Submission submission) throws IOException {
    Optional<byte[]> file = submission.file(SETTINGS_FILE);
    if (!file.isPresent()) {
      return JobSize.UNKNOWN;
    }
    // Restricted and raw, so that the file can pull in neither the daemon's files nor its
    // variables.
    Configuration settings = new Configuration(false);
    settings.addResource(new ByteArrayInputStream(file.get()), SETTINGS_FILE, true);
    return declared(Settings.JOB_SIZE.in(settings::getRaw));
  }

  private static JobSize variable(Submission submission) {
    return declared(Settings.JOB_SIZE.parse(VARIABLE, submission.variable(VARIABLE).orElse("")));
  }

  private static JobSize declared(Optional<Long> bytes) {
    return JobSize.of(JobSize.Source.DECLARED, bytes.orElse(0L));
  }

  private static JobSize splits(Submission submission) throws IOException {
    Optional<byte[]> file = submission.file(SPLITS_FILE);
    return JobSize.of(JobSize.Source.SPLITS, file.isPresent() ? Splits.bytesIn(file.get()) : 0);
  }
}
