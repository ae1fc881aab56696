package dev.headway.bench.batch;

import dev.headway.bench.cluster.Example;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** One of the six programs from Hadoop's examples jar that the papers ran. */
public class ExampleJob implements BatchJob {
  /** Matches about one of the generator's words in ten, so that there is something to check. */
  private static final Pattern GREP = Pattern.compile("un[a-z]+");

  private final JobKind job;
  private final long bytes;
  private final String input;
  private final String output;
  private OutputCheck check = (hdfs, folder) -> Optional.of("the job was not prepared");

  /** The input and the output are paths below the site's folder. */
  protected ExampleJob(JobKind job, long bytes, String input, String output) {
    this.job = job;
    this.bytes = bytes;
    this.input = input;
    this.output = output;
  }

  @Override
  public String name() {
    return job.label();
  }

  @Override
  public Map<String, Object> facts() {
    return Map.of("bytes", bytes);
  }

  /** A sort's data is there as input, as maps' spills, merged, fetched, and as output. */
  @Override
  public long diskBytes() {
    return job == JobKind.SORT || job == JobKind.TERASORT ? 5 * bytes : bytes * 5 / 4;
  }

  @Override
  public void prepare(JobSite site, Path log) throws IOException {
    String in = input(site);
    generate(site, log);
    check =
        switch (job) {
          case GREP -> OutputCheck.grep(site.hdfs(), in, GREP);
          case WORDCOUNT -> OutputCheck.wordcount(site.hdfs(), in);
          case WORDSTANDARDDEVIATION -> OutputCheck.wordStandardDeviation(site.hdfs(), in);
          case SORT -> OutputCheck.sort(site.hdfs(), in);
          case TERASORT -> OutputCheck.terasort(site.hdfs(), in);
          default -> OutputCheck.randomText(bytes / site.tasks() * site.tasks());
        };
  }

  /** Writes the input, if the job has any. */
  protected void generate(JobSite site, Path log) throws IOException {
    if (job.input().isPresent()) {
      site.run(job.input().get().generator(bytes, site.tasks(), input(site)), log);
    }
  }

  @Override
  public Timing run(JobSite site, Path log) throws IOException {
    Example example =
        job == JobKind.GREP
            ? Example.of(name(), input(site), output(site), GREP.pattern())
            : job.example(bytes, site.tasks(), input(site), output(site));
    double seconds = site.run(example, log);
    long size = site.bytesIn(job.input().isPresent() ? input(site) : output(site));
    return new Timing("Hadoop" + StringUtils.capitalize(name()), size, seconds);
  }

  @Override
  public Optional<String> fault(JobSite site) throws IOException {
    return check.fault(site.hdfs(), output(site));
  }

  @Override
  public void removeOutput(JobSite site) throws IOException {
    site.delete(output(site));
  }

  protected String input(JobSite site) {
    return site.folder() + input;
  }

  protected String output(JobSite site) {
    return site.folder() + output;
  }
}
