package dev.headway.core;

import java.util.function.Function;

/** How a disk is divided among tenants. */
public final class Shares {
  /** The same disk time for everyone. */
  public static final Shares EQUAL = new Shares(tenant -> Share.DEFAULT, false);

  final Function<TenantId, Share> shareOf;
  final boolean chargesBytes;
  final Ranks ranks;

  /**
   * Describes a division.
   *
   * @param shareOf is asked once as a tenant appears, and must not block
   * @param chargesBytes whether weights divide bytes in place of disk time
   */
  public Shares(Function<TenantId, Share> shareOf, boolean chargesBytes) {
    this(shareOf, chargesBytes, Ranks.NONE);
  }

  private Shares(Function<TenantId, Share> shareOf, boolean chargesBytes, Ranks ranks) {
    this.shareOf = shareOf;
    this.chargesBytes = chargesBytes;
    this.ranks = ranks;
  }

  /** A tenant's share, before any ranking. */
  public Share of(TenantId tenant) {
    return shareOf.apply(tenant);
  }

  /** The same shares, each divided among its jobs by rank. */
  public Shares with(Ranks newRanks) {
    return new Shares(shareOf, chargesBytes, newRanks);
  }
}
