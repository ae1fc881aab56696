package dev.headway.policy;

import dev.headway.settings.ShareRule;
import java.time.Instant;

/** A cap that ends by itself. */
public final class Throttle {
  public final ShareRule rule;
  public final Instant until;

  public Throttle(ShareRule rule, Instant until) {
    this.rule = rule;
    this.until = until;
  }

  @Override
  public String toString() {
    return rule + " until " + until;
  }
}
