package dev.headway.client;

import dev.headway.client.internal.Values;
import dev.headway.client.internal.YarnNames;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a request tells the DataNode about itself. Immutable; start from {@link #NONE}. */
public final class Tag {
  /** What is being written. */
  public enum Kind {
    DATA,
    /** A write-ahead log. */
    WAL,
    /** A memstore flush. */
    FLUSH;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What a request without a tag means: normal data, with no deadline and no tenant. */
  public static final Tag NONE = new Tag(Priority.NORMAL, null, null, Kind.DATA, null, null);

  private static final Duration SHORTEST_DEADLINE = Duration.ofMillis(1);
  private static final Duration LONGEST_DEADLINE = Duration.ofSeconds(60);
  private static final int MOST_TENANT_CHARS = 128;

  private final Priority priority;
  private final @Nullable Duration deadline;
  private final @Nullable String tenant;
  private final Kind kind;
  private final @Nullable String application;
  private final @Nullable InnerTenant inner;
  // Made on first use. A race only makes it twice.
  private @Nullable String text;

  private Tag(
      Priority priority,
      @Nullable Duration deadline,
      @Nullable String tenant,
      Kind kind,
      @Nullable String application,
      @Nullable InnerTenant inner) {
    this.priority = Objects.requireNonNull(priority, "priority is null: use high, normal or low");
    this.deadline = deadline;
    this.tenant = tenant;
    this.application = application;
    this.inner = inner;
    this.kind = Objects.requireNonNull(kind, "kind is null");
  }

  /**
   * Reads what {@link #toString} wrote, in this release or another.
   *
   * @throws IllegalArgumentException if the text is malformed
   */
  public static Tag parse(String text) {
    return TagFormat.read(text);
  }

  public Priority priority() {
    return priority;
  }

  /** How long a high read may take at the drive. */
  public Optional<Duration> deadline() {
    return Optional.ofNullable(deadline);
  }

  /** The name that the client gave itself: any text, so quote it before it is logged. */
  public Optional<String> tenant() {
    return Optional.ofNullable(tenant);
  }

  public Kind kind() {
    return kind;
  }

  /** The YARN application in one of whose containers the client runs. */
  public Optional<String> application() {
    return Optional.ofNullable(application);
  }

  /**
   * This tag with a YARN application.
   *
   * @throws IllegalArgumentException unless it is an id such as {@code application_1700_0001}
   */
  public Tag withApplication(String id) {
    if (!YarnNames.isApplication(id)) {
      throw new IllegalArgumentException(
          "cannot use " + Values.quote(id) + ": give an id such as application_1700_0001");
    }
    return new Tag(priority, deadline, tenant, kind, id, inner);
  }

  /** For whom the client, which is itself a server, makes the request. */
  public Optional<InnerTenant> inner() {
    return Optional.ofNullable(inner);
  }

  /** This tag with another inner tenant, or with none. */
  public Tag withInner(@Nullable InnerTenant newInner) {
    return new Tag(priority, deadline, tenant, kind, application, newInner);
  }

  public Tag withPriority(Priority newPriority) {
    return new Tag(newPriority, deadline, tenant, kind, application, inner);
  }

  /**
   * This tag with a deadline, cut to whole microseconds.
   *
   * @throws IllegalArgumentException unless it is from 1 ms to 60 s
   */
  public Tag withDeadline(Duration newDeadline) {
    if (newDeadline.compareTo(SHORTEST_DEADLINE) < 0
        || newDeadline.compareTo(LONGEST_DEADLINE) > 0) {
      throw new IllegalArgumentException(
          "headway.deadline: cannot use " + newDeadline + ": give from 1ms to 60s");
    }
    return new Tag(
        priority,
        Duration.of(newDeadline.toNanos() / 1000, ChronoUnit.MICROS),
        tenant,
        kind,
        application,
        inner);
  }

  public Tag withoutDeadline() {
    return deadline == null ? this : new Tag(priority, null, tenant, kind, application, inner);
  }

  /**
   * This tag with a tenant.
   *
   * @throws IllegalArgumentException unless it has from 1 to 128 characters
   */
  public Tag withTenant(String newTenant) {
    if (newTenant.isEmpty() || newTenant.length() > MOST_TENANT_CHARS) {
      throw new IllegalArgumentException(
          "cannot use the tenant " + Values.quote(newTenant) + ": give from 1 to 128 characters");
    }
    return new Tag(priority, deadline, newTenant, kind, application, inner);
  }

  public Tag withoutTenant() {
    return tenant == null ? this : new Tag(priority, deadline, null, kind, application, inner);
  }

  public Tag withKind(Kind newKind) {
    return newKind == kind
        ? this
        : new Tag(priority, deadline, tenant, newKind, application, inner);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Tag)) {
      return false;
    }
    Tag that = (Tag) other;
    return priority == that.priority
        && kind == that.kind
        && Objects.equals(deadline, that.deadline)
        && Objects.equals(tenant, that.tenant)
        && Objects.equals(application, that.application)
        && Objects.equals(inner, that.inner);
  }

  @Override
  public int hashCode() {
    return Objects.hash(priority, deadline, tenant, kind, application, inner);
  }

  /** The pairs as they travel, such as {@code v=1,p=high,d=50000}. */
  @Override
  public String toString() {
    String made = text;
    if (made == null) {
      made = TagFormat.write(this);
      text = made;
    }
    return made;
  }
}
