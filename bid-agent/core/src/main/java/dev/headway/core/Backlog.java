package dev.headway.core;

import org.jspecify.annotations.Nullable;

/** Keeps the books of deferred passes: whose they are, which wait and which are at the disk. */
final class Backlog<C extends Chunk> {
  private final Tenants<C> tenants;
  private final Passes passes = new Passes();
  private int backloggedTenants;

  Backlog(Tenants<C> tenants) {
    this.tenants = tenants;
  }

  boolean anyTenant() {
    return backloggedTenants > 0;
  }

  int atDisk() {
    return passes.countAtDisk();
  }

  /** A pass that has waited since the given time, or null. */
  @Nullable Pass waitingSince(long timeNanos) {
    return passes.anyWaitingSince(timeNanos) ? passes.firstWaiting() : null;
  }

  void add(Pass pass, Tenant<C> tenant, long nowNanos) {
    pass.deferred = true;
    passes.add(pass);
    tenant.deferred.add(pass);
    if (pass.run != null) {
      pass.run.waiting.addLast(pass);
    }
    if (!tenant.backlogged) {
      tenant.backlogged = true;
      tenant.passesAheadNanos = 0;
      backloggedTenants++;
      tenants.hold(tenant.id, nowNanos);
    }
  }

  void grant(Pass pass, Tenant<C> tenant, long nowNanos) {
    dequeue(pass, tenant);
    countAtDisk(pass, tenant, 1);
    passes.grant(pass, nowNanos);
  }

  /** Takes back a pass that was granted, or withdraws one that waits. */
  void remove(Pass pass, Tenant<C> tenant) {
    passes.remove(pass);
    if (pass.isGranted()) {
      countAtDisk(pass, tenant, -1);
    } else {
      dequeue(pass, tenant);
    }
  }

  /** Lets a tenant's small reads go on credit again, if none of them waits. */
  void letUp(Tenant<C> tenant, long nowNanos) {
    if (tenant.deferred.isEmpty()) {
      tenant.backlogged = false;
      backloggedTenants--;
      tenants.release(tenant, nowNanos);
    }
  }

  private void dequeue(Pass pass, Tenant<C> tenant) {
    tenant.deferred.remove(pass);
    if (pass.run != null) {
      pass.run.waiting.remove(pass);
    }
  }

  private void countAtDisk(Pass pass, Tenant<C> tenant, int change) {
    tenant.deferredAtDisk += change;
    if (pass.run != null) {
      pass.run.deferredAtDisk += change;
    }
  }
}
