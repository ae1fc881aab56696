package dev.headway.status;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.headway.client.Priority;
import dev.headway.settings.RuledShares;
import dev.headway.settings.Settings;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What has become of one rule of {@code headway.shares} on one DataNode. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public final class RuleStatus {
  /** As it was typed. */
  public String text = "";

  /** For how long this DataNode has had it. */
  public double ageSeconds;

  /** Whether it has applied to any request in that time, also to a cached read. */
  public boolean matched;

  /** If it has not, and cannot as things are: the reason and the fix, to follow "the rule X ". */
  public @Nullable String never;

  /** If it has not: an earlier rule that has won where both fitted. */
  public @Nullable String hiddenBy;

  /** Whether it names work of Headway's own naming, which may not come for weeks. */
  @JsonIgnore
  public boolean isForRareWork() {
    return RuledShares.isClusters(pattern()) || pattern().matches("flush|compaction");
  }

  public String pattern() {
    return text.split("[\\s\\p{Z}]", 2)[0];
  }

  /** Whether it should have matched by now, on a node that has served clients. */
  public boolean isOverdue(DataNodeStatus node) {
    Duration patience = Settings.SHARES_PATIENCE.in(node.settings::get);
    return !matched
        && !isForRareWork()
        && ageSeconds >= Figure.seconds(patience.toNanos())
        && Arrays.stream(Priority.values())
            .anyMatch(
                each -> node.count(Counter.reads(each)) + node.count(Counter.writes(each)) > 0);
  }
}
