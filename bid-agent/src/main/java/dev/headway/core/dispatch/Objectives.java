package dev.headway.core.dispatch;

import dev.headway.core.device.Objective;
import dev.headway.core.share.TenantId;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The latency objectives that are in force, and whose they are. Immutable. */
public final class Objectives {
  public static final Objectives NONE =
      new Objectives(Collections.emptySet(), tenant -> Optional.empty());

  final Set<Objective> all;
  private final Function<TenantId, Optional<Objective>> ofTenant;

  /** {@code ofTenant} gives one of {@code all}, or none. */
  public Objectives(Collection<Objective> all, Function<TenantId, Optional<Objective>> ofTenant) {
    this.all = new HashSet<>(all);
    this.ofTenant = ofTenant;
  }

  /** It may take long for a new tenant, so the scheduler leaves it to whoever makes a request. */
  public Optional<Objective> of(TenantId tenant) {
    return all.isEmpty() ? Optional.empty() : ofTenant.apply(tenant);
  }
}
