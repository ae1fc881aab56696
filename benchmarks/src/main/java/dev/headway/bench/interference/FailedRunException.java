package dev.headway.bench.interference;

import dev.headway.bench.report.ArmResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A run whose figures would mean nothing: the job failed, its output is wrong, or YCSB had errors.
 */
final class FailedRunException extends IOException {
  private static final long serialVersionUID = 1;

  private final int errors;
  private final boolean jobAtFault;

  private FailedRunException(String message, int errors, boolean jobAtFault) {
    super(message);
    this.errors = errors;
    this.jobAtFault = jobAtFault;
  }

  static FailedRunException ofJob(String message) {
    return new FailedRunException(message, 1, true);
  }

  static FailedRunException ofYcsb(int errors, Path log) {
    return new FailedRunException(
        errors + " of YCSB's operations failed: see " + log, errors, false);
  }

  /** What stands for the arm in the report: no time, and no latency. */
  ArmResult result(Arm arm) {
    Map<String, Object> figures = new LinkedHashMap<>(Map.of("errors", errors));
    if (jobAtFault) {
      figures.put("job_valid", false);
    }
    return ArmResult.checked(
        arm.label(), arm.meaning(), figures, List.of(String.valueOf(getMessage())), List.of());
  }
}
