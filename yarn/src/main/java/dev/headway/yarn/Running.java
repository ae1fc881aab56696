package dev.headway.yarn;

import dev.headway.core.share.TenantId;
import java.util.Optional;
import java.util.function.Supplier;

/** A container that is running. */
final class Running {
  final String id;
  final TenantId tenant;

  /** Reads a file. YARN writes that a moment after it calls the container running. */
  final Supplier<Optional<String>> pid;

  Running(String id, String job, String user, Supplier<Optional<String>> pid) {
    this.id = id;
    this.tenant = new TenantId(job, user, job);
    this.pid = pid;
  }
}
