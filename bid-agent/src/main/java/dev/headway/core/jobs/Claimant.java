package dev.headway.core.jobs;

import dev.headway.core.share.Share;

/** A job or another tenant, and what it has lately had of one disk. */
public final class Claimant {
  final String name;
  final boolean isJob;
  final Share share;
  final double use;

  /** {@code use} is the fraction of the disk's time. */
  public Claimant(String name, boolean isJob, Share share, double use) {
    this.name = name;
    this.isJob = isJob;
    this.share = share;
    this.use = use;
  }

  boolean isPooledWith(Claimant other) {
    return isJob && other.isJob && share.pool().equals(other.share.pool());
  }
}
