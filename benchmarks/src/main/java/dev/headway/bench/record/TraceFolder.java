package dev.headway.bench.record;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.Teardown;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.report.OutputFolder;
import dev.headway.bench.report.StagedFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The folder given with --out. Runs add to it, and never replace a trace. */
record TraceFolder(Path path) {
  /** Throws IllegalArgumentException if these jobs could not be recorded here. Changes nothing. */
  void check(List<JobKind> jobs) {
    OutputFolder.checkWritable(path);
    for (JobKind job : jobs) {
      for (Path file : List.of(trace(job), facts(job))) {
        if (Files.exists(file, NOFOLLOW_LINKS)) {
          throw new IllegalArgumentException(
              "%s exists: move it, leave %s out of --jobs, or give another --out"
                  .formatted(file, job.label()));
        }
      }
    }
  }

  Path trace(JobKind job) {
    return path.resolve(job.label() + ".blkparse.gz");
  }

  private Path facts(JobKind job) {
    return path.resolve(job.label() + ".json");
  }

  Path logs() {
    return path.resolve("logs");
  }

  /** A file for a trace that is being written. */
  Draft draft(JobKind job) throws IOException {
    String name = "." + job.label() + "-" + ProcessHandle.current().pid() + ".partial";
    Path file = Files.createFile(path.resolve(name));
    return new Draft(job, file, this, Teardown.of(() -> Files.deleteIfExists(file)));
  }

  /** A trace that is removed on closing, unless it has been kept. */
  record Draft(JobKind job, Path file, TraceFolder folder, Teardown removal) implements Closeable {
    /** Gives the trace its name, with these facts beside it. */
    void keep(Map<String, Object> facts) throws IOException {
      String json = new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(facts);
      try (StagedFile staged = new StagedFile(folder.facts(job), json + "\n")) {
        folder.check(List.of(job));
        Files.move(file, folder.trace(job));
        staged.publish();
      }
    }

    @Override
    public void close() throws IOException {
      removal.close();
    }
  }
}
