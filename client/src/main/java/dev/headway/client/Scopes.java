package dev.headway.client;

import dev.headway.client.internal.ScopeStack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * What nested scopes come to. A scope is the text of a tag, which may leave the priority out. The
 * innermost scope that has a priority gives it, with the deadline and the kind. The innermost that
 * has a tenant gives that, and likewise an inner tenant.
 *
 * <p>This is for the agent. Applications use {@link PriorityScope}.
 */
public final class Scopes {
  /** The field in which a patched class keeps the scope that it was made in. */
  public static final String FIELD = "headway$scope";

  private static final String PRIORITY = ",p=";

  // A RegionServer asks for each read, nearly always in the scopes of the one before.
  private static volatile Scopes latest = new Scopes(Tag.NONE.toString());

  private final String text;
  private final Tag tag;
  private final boolean hasPriority;

  private Scopes(String text) {
    this.text = text;
    this.hasPriority = text.contains(PRIORITY);
    Tag sum = Tag.NONE;
    for (String scope : text.split(";", -1)) {
      Tag next = Tag.parse(scope);
      Tag ranked = scope.contains(PRIORITY) ? next : sum;
      sum = named(named(next.deadline().map(ranked::withDeadline).orElse(ranked), sum), next);
    }
    this.tag = sum;
  }

  /**
   * Reads what {@link ScopeStack#all} gives.
   *
   * @throws IllegalArgumentException if a tag is malformed
   */
  public static Scopes of(String text) {
    Scopes scopes = latest;
    if (!scopes.text.equals(text)) {
      scopes = new Scopes(text);
      latest = scopes;
    }
    return scopes;
  }

  /** A scope that says what the tag does, but leaves the priority to those around it. */
  public static String withoutPriority(Tag tag) {
    return tag.toString().replace(PRIORITY + tag.priority(), "");
  }

  /** This thread's scopes as one, or null. */
  public static @Nullable String present() {
    String all = ScopeStack.all();
    if (all == null || all.indexOf(';') < 0) {
      return all;
    }
    Scopes scopes = of(all);
    return scopes.hasPriority ? scopes.tag.toString() : withoutPriority(scopes.tag);
  }

  /** Puts this thread into what {@link #present} gave, and no other scope. Returns the depth. */
  public static int resume(@Nullable String scope) {
    int depth = ScopeStack.push(null);
    if (scope != null) {
      ScopeStack.push(scope);
    }
    return depth;
  }

  /** A task that runs in this thread's present scopes, whichever thread runs it. */
  public static <T> Callable<T> carry(Callable<T> task) {
    String scope = present();
    return () -> {
      int depth = resume(scope);
      try {
        return task.call();
      } finally {
        ScopeStack.popTo(depth);
      }
    };
  }

  /** The same for a task without a result. */
  public static Runnable carry(Runnable task) {
    String scope = present();
    return () -> {
      int depth = resume(scope);
      try {
        task.run();
      } finally {
        ScopeStack.popTo(depth);
      }
    };
  }

  public boolean hasPriority() {
    return hasPriority;
  }

  /** The tag of a request in these scopes, from a client with these defaults. */
  public Tag over(Tag defaults) {
    if (defaults == Tag.NONE) {
      return tag;
    }
    Tag ranked =
        hasPriority ? defaults.withPriority(tag.priority()).withKind(tag.kind()) : defaults;
    return named(tag.deadline().map(ranked::withDeadline).orElse(ranked), tag);
  }

  private static Tag named(Tag tag, Tag names) {
    Tag owned = names.tenant().map(tag::withTenant).orElse(tag);
    return names.inner().map(owned::withInner).orElse(owned);
  }
}
