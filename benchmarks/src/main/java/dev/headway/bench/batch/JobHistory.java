package dev.headway.bench.batch;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser;

/** What the master of a MapReduce job that succeeded has recorded of it. */
public record JobHistory(List<Phase> phases, Counters counters) {
  /** Reads a .jhist file, and throws unless the job succeeded. */
  static JobHistory read(FileSystem hdfs, Path file) throws IOException {
    JobHistoryParser parser = new JobHistoryParser(hdfs, file);
    JobHistoryParser.JobInfo job = parser.parse();
    if (parser.getParseException() != null) {
      throw new IOException("cannot read " + file, parser.getParseException());
    }
    if (!"SUCCEEDED".equals(job.getJobStatus())) {
      throw new IOException(job.getJobId() + " ended as " + job.getJobStatus());
    }
    List<Phase> phases = new ArrayList<>();
    for (JobHistoryParser.TaskAttemptInfo task : job.getAllCompletedTaskAttempts().values()) {
      if (!"SUCCEEDED".equals(task.getTaskStatus())) {
        continue;
      }
      if (task.getTaskType() == TaskType.MAP) {
        phases.add(new Phase(Phase.Kind.MAP, task.getStartTime(), task.getFinishTime()));
      } else if (task.getTaskType() == TaskType.REDUCE) {
        // Sorting is the last merge of what was fetched.
        phases.add(new Phase(Phase.Kind.SHUFFLE, task.getStartTime(), task.getSortFinishTime()));
        phases.add(new Phase(Phase.Kind.REDUCE, task.getSortFinishTime(), task.getFinishTime()));
      }
    }
    return new JobHistory(phases, job.getTotalCounters());
  }
}
