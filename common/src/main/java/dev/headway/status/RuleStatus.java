package dev.headway.status;

import com.fasterxml.jackson.annotation.JsonInclude;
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
}
