package dev.headway.core.dispatch;

import dev.headway.core.share.TenantId;

/** A request or a stream. While it waits for the disk, it has one time at which it is due. */
public abstract class Waiter {
  final ServiceClass service;
  final TenantId tenant;
  long dueAtNanos;

  /** Its place among those that are due at once; 0 while it has no due time. */
  long serial;

  Waiter(ServiceClass service, TenantId tenant) {
    this.service = service;
    this.tenant = tenant;
  }

  public final TenantId tenant() {
    return tenant;
  }
}
