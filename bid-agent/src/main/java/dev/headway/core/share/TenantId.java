package dev.headway.core.share;

import org.jspecify.annotations.Nullable;

/** Who is charged for disk time. Two with one name are one tenant, whoever their users are. */
public final class TenantId {
  private final String name;
  private final String user;
  private final String job;

  /** Both are users' text. {@code user} is empty if unknown, and only serves to find a share. */
  public TenantId(String name, String user) {
    this(name, user, "");
  }

  /** The same, on behalf of a job. Like the user, the job does not tell two tenants apart. */
  public TenantId(String name, String user, String job) {
    this.name = name;
    this.user = user;
    this.job = job;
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

  /** Whether the job is the whole tenant. */
  public boolean isJob() {
    return name.equals(job);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TenantId && ((TenantId) other).name.equals(name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
