package dev.headway.client;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * For whom a server such as HBase makes a request. Inner tenants divide the server's own share, and
 * so take nothing from anyone outside it. All three names are users' text. Immutable.
 */
public final class InnerTenant {
  private static final String TABLE_PREFIX = "table:";
  private static final int MOST_CHARS = 128;

  private final String given;
  private final String table;
  private final String user;

  /** Any of them may be empty, and each is cut to 128 characters. */
  public InnerTenant(String given, String table, String user) {
    this.given = cut(given);
    this.table = cut(table);
    this.user = cut(user);
  }

  /** The name that it was given, or else one made of its table's. */
  public String name() {
    return given.isEmpty() ? TABLE_PREFIX + table : given;
  }

  public String table() {
    return table;
  }

  /** The server's client; empty for the server's own work. */
  public String user() {
    return user;
  }

  String given() {
    return given;
  }

  private static String cut(String text) {
    return text.substring(0, Math.min(text.length(), MOST_CHARS));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof InnerTenant)) {
      return false;
    }
    InnerTenant that = (InnerTenant) other;
    return given.equals(that.given) && table.equals(that.table) && user.equals(that.user);
  }

  @Override
  public int hashCode() {
    return Objects.hash(given, table, user);
  }

  @Override
  public String toString() {
    return name() + " (" + table + ", " + user + ")";
  }
}
