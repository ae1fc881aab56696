package dev.headway.core;

/** What a tenant has had of a disk since it appeared, at any priority. */
public final class Usage {
  private final TenantId tenant;
  private final Share share;
  private final long bytes;
  private final long diskNanos;

  Usage(TenantId tenant, Share share, long bytes, long diskNanos) {
    this.tenant = tenant;
    this.share = share;
    this.bytes = bytes;
    this.diskNanos = diskNanos;
  }

  public TenantId tenant() {
    return tenant;
  }

  public Share share() {
    return share;
  }

  public long bytes() {
    return bytes;
  }

  public long diskNanos() {
    return diskNanos;
  }
}
