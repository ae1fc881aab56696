package dev.headway.core.share;

import org.jspecify.annotations.Nullable;

/**
 * Who is charged for disk time. Two with one name are one tenant, whoever their users are, unless
 * they act for different inner tenants or users of their own.
 */
public final class TenantId {
  private final String name;
  private final String user;
  private final String job;
  private final String queue;
  private final @Nullable TenantId inner;

  /** Both are users' text. {@code user} is empty if unknown, and only serves to find a share. */
  public TenantId(String name, String user) {
    this(name, user, "");
  }

  /** The same, on behalf of a job. Like the user, the job does not tell two tenants apart. */
  public TenantId(String name, String user, String job) {
    this(name, user, job, "", null);
  }

  private TenantId(String name, String user, String job, String queue, @Nullable TenantId inner) {
    this.inner = inner;
    this.name = name;
    this.user = user;
    this.job = job;
    this.queue = queue;
  }

  public String name() {
    return name;
  }

  public String user() {
    return user;
  }

  /** Empty if the work is no job's. */
  public String job() {
    return job;
  }

  /** This tenant, with its job in a queue of YARN's. That does not tell two apart either. */
  public TenantId inQueue(String path) {
    return new TenantId(name, user, job, path, inner);
  }

  /** Empty if it is not known, or if the work is no job's. */
  public String queue() {
    return queue;
  }

  /** This tenant, as a server that acts for one of its own, such as a table of HBase. */
  public TenantId actingFor(TenantId innerTenant) {
    return new TenantId(name, user, job, queue, innerTenant);
  }

  public @Nullable TenantId inner() {
    return inner;
  }

  /** This tenant as a whole, whoever it acts for. */
  public TenantId whole() {
    return inner == null ? this : new TenantId(name, user, job, queue, null);
  }

  /** Whether the job is the whole tenant. */
  public boolean isJob() {
    return name.equals(job);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof TenantId) || !((TenantId) other).name.equals(name)) {
      return false;
    }
    TenantId others = ((TenantId) other).inner;
    return inner == null || others == null
        ? inner == null && others == null
        : inner.name.equals(others.name) && inner.user.equals(others.user);
  }

  @Override
  public int hashCode() {
    return inner == null
        ? name.hashCode()
        : name.hashCode() + 31 * inner.name.hashCode() + inner.user.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
