package dev.headway.cli;

import dev.headway.client.internal.Values;
import dev.headway.policy.ClusterPolicy;
import dev.headway.policy.Throttle;
import dev.headway.rules.Change;
import dev.headway.rules.Edits;
import dev.headway.rules.PolicyText;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headway throttle}. */
@Command(
    name = "throttle",
    description = {
      "Slow a job on every disk now, for a time, or show the throttles.",
      "It needs the HDFS superuser. The job keeps its rule, and gets this cap as well."
    },
    exitCodeList = {
      "0:It is stored, and in force on every DataNode that has answered.",
      "1:The NameNode did not answer, or has refused.",
      "2:The arguments are wrong.",
      "3:Java 17 is missing.",
      "4:It is stored, but the nodes that are named cannot follow it."
    },
    footer = {
      "%nExamples:",
      "  sudo -u hdfs headway throttle application_1700_0042 --cap 10%% --for 1h",
      "  sudo -u hdfs headway throttle queue:root.adhoc --cap 20MB/s --for 30m",
      "  sudo -u hdfs headway throttle application_1700_0042 --lift"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ThrottleCommand implements Callable<Integer> {
  private static final Pattern LENGTH = Pattern.compile("(\\d{1,7}(?:\\.\\d{1,3})?)\\h*([smhd])");
  private static final Map<String, Integer> SECONDS =
      Map.of("s", 1, "m", 60, "h", 3600, "d", 86_400);
  private static final Duration LONGEST = Duration.ofDays(30);

  @Spec private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "JOB",
      description = "An application's or a job's id, or any pattern of a rule, such as user:alice.")
  private @Nullable String job;

  @Option(
      names = "--cap",
      paramLabel = "CAP",
      description = "The most that it gets of each disk, as in 10%% or 20MB/s.")
  private @Nullable String cap;

  @Option(
      names = "--for",
      paramLabel = "TIME",
      description = "How long that holds, from 1s to 30d (1h).")
  private @Nullable String length;

  @Option(names = "--lift", description = "End its throttle now.")
  private boolean lift;

  @Mixin private PolicyOptions policy;
  @Mixin private JsonOption output;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    if (job == null && cap == null && length == null && !lift) {
      ClusterPolicy present = policy.withStore((store, cluster) -> store.latest());
      Instant now = Instant.now();
      List<String> lines = present.throttlesAt(now).stream().map(Throttle::toString).toList();
      output.print(
          out,
          PolicyText.json(present, now),
          lines.isEmpty() ? List.of("Nothing is throttled.") : lines);
      return 0;
    }
    if (job == null || lift == (cap != null) || (lift && length != null)) {
      throw new IllegalArgumentException("give JOB --cap CAP [--for TIME], or JOB --lift");
    }
    Change change =
        policy.change(
            cap == null
                ? Edits.lift(job)
                : Edits.throttle(job, cap, lengthOf(length == null ? "1h" : length)));
    List<String> lines = new ArrayList<>(change.lines());
    if (cap != null && !policy.dryRun && !change.hasFitted(Edits.patternOf(job))) {
      lines.add(
          "No DataNode has seen work of "
              + Values.quote(job)
              + " yet: check the name in headway top.");
    }
    output.print(out, change.json(), lines);
    return change.hasProblems() ? NodeOptions.SOME_NODES : 0;
  }

  private static Duration lengthOf(String text) {
    Matcher form = LENGTH.matcher(Values.strip(text).toLowerCase(Locale.ROOT));
    long seconds =
        form.matches()
            ? (long) (Double.parseDouble(form.group(1)) * SECONDS.getOrDefault(form.group(2), 0))
            : 0;
    if (seconds < 1 || seconds > LONGEST.toSeconds()) {
      throw new IllegalArgumentException(
          "--for: cannot use "
              + Values.quote(text)
              + ": give from 1s to 30d, with a unit (s, m, h, d)");
    }
    return Duration.ofSeconds(seconds);
  }
}
