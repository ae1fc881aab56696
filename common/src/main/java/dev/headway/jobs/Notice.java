package dev.headway.jobs;

import dev.headway.client.internal.YarnNames;
import dev.headway.core.jobs.JobSize;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job's size, and what it has moved on all nodes. It is stored as the name of an empty file. */
public final class Notice {
  private static final Pattern NAME =
      Pattern.compile("([^,]{1,64}),(declared|splits|unknown),(\\d{1,18}),(\\d{1,18})");

  private final String job;
  private final JobSize size;
  private final long movedBytes;

  /** Throws IllegalArgumentException unless the job is an application's id. */
  public Notice(String job, JobSize size, long movedBytes) {
    if (!YarnNames.isApplication(job)) {
      throw new IllegalArgumentException("a job is named by its YARN application's id");
    }
    this.job = job;
    this.size = size;
    this.movedBytes = Math.max(0, Math.min(movedBytes, JobSize.MOST_BYTES));
  }

  /** Empty for a file that is none of ours. */
  static Optional<Notice> parse(String fileName) {
    Matcher name = NAME.matcher(fileName);
    if (!name.matches() || !YarnNames.isApplication(name.group(1))) {
      return Optional.empty();
    }
    JobSize.Source source = JobSize.Source.valueOf(name.group(2).toUpperCase(Locale.ROOT));
    JobSize size = JobSize.of(source, Long.parseLong(name.group(3)));
    return Optional.of(new Notice(name.group(1), size, Long.parseLong(name.group(4))));
  }

  public String job() {
    return job;
  }

  public JobSize size() {
    return size;
  }

  public long movedBytes() {
    return movedBytes;
  }

  String fileName() {
    String source = size.source().name().toLowerCase(Locale.ROOT);
    return job + "," + source + "," + size.bytes() + "," + movedBytes;
  }
}
