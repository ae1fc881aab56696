package dev.headway.core;

import org.jspecify.annotations.Nullable;

/** Who is charged for disk time. Two with one name are one tenant, whoever their users are. */
public final class TenantId {
  /** The scanner, re-replication and the balancer. */
  public static final TenantId SYSTEM = new TenantId("system", "");

  private final String name;
  private final String user;

  /** Both are users' text. {@code user} is empty if unknown, and only serves to find a share. */
  public TenantId(String name, String user) {
    this.name = name;
    this.user = user;
  }

  public String name() {
    return name;
  }

  public String user() {
    return user;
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
