package dev.headway.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cluster's policy, as one DataNode has it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public final class PolicyStatus {
  /** 0 if nobody has run {@code headway set} or {@code headway throttle}. */
  public long version;

  /** Who made that version, and when, as in {@code 2027-01-04T15:00:00Z}. */
  public String changedBy = "";

  public String changedAt = "";

  /** Why the store cannot be reached at present. The node runs on, with the policy that it has. */
  public @Nullable String away;

  /** What needs an administrator, as sentences with their fixes. */
  public List<String> problems = new ArrayList<>();

  /** Those in force. */
  public List<Throttle> throttles = new ArrayList<>();

  /** One order of {@code headway throttle}. */
  public static final class Throttle {
    /** As in {@code application_1700_0042 cap=10%}. */
    public String rule = "";

    public String until = "";
  }
}
