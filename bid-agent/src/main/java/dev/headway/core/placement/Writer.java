package dev.headway.core.placement;

import dev.headway.core.share.TenantId;

/**
 * Who writes a block. It keeps hashes and not the names, whose length the client chooses. Two
 * writers whose hashes collide share a profile, which costs speed at worst.
 */
public final class Writer {
  private static final long FNV_BASIS = 0xcbf29ce484222325L;
  private static final long FNV_PRIME = 0x100000001b3L;

  final long kindKey;
  final long clientKey;

  /** {@code kind} tells a tenant's sorts of work apart, such as flushes from compactions. */
  public Writer(TenantId tenant, String kind, String clientName) {
    kindKey = hash(hash(hash(FNV_BASIS, tenant.name()), tenant.user()), kind);
    clientKey = hash(kindKey, clientName);
  }

  private static long hash(long before, String text) {
    long hash = before;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * FNV_PRIME;
    }
    return (hash ^ ~text.length()) * FNV_PRIME;
  }
}
