package dev.headway.client.internal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Each thread's open scopes, as the text of their tags.
 *
 * <p>The agent defines this one class in the bootstrap loader, so it may use only the JDK and may
 * have no nested class. A copy in a child-first loader, or a relocated one, shares that one's
 * state.
 */
public final class ScopeStack {
  /** Public so that the copies can find it. */
  public static final ThreadLocal<List<@Nullable String>> STACKS = sharedOrNew();

  private ScopeStack() {}

  /** Opens a scope, where null stands for none. Returns the depth for {@link #popTo}. */
  public static int push(@Nullable String tag) {
    List<@Nullable String> stack = STACKS.get();
    if (stack == null) {
      stack = new ArrayList<>();
      STACKS.set(stack);
    }
    stack.add(tag);
    return stack.size() - 1;
  }

  /** Closes scopes until at most {@code depth} are open. */
  public static void popTo(int depth) {
    List<@Nullable String> stack = STACKS.get();
    while (stack != null && stack.size() > depth) {
      stack.remove(stack.size() - 1);
    }
  }

  /** Changes the tag of the scope for which {@link #push} returned this depth, if it is open. */
  public static void replace(int depth, String tag) {
    List<@Nullable String> stack = STACKS.get();
    if (stack != null && depth < stack.size()) {
      stack.set(depth, tag);
    }
  }

  /** How many scopes are open. */
  public static int depth() {
    List<@Nullable String> stack = STACKS.get();
    return stack == null ? 0 : stack.size();
  }

  /** The innermost scope's tag, or null. */
  public static @Nullable String current() {
    List<@Nullable String> stack = STACKS.get();
    return stack == null || stack.isEmpty() ? null : stack.get(stack.size() - 1);
  }

  /**
   * The tags of the scopes that are in force, the outermost first and with semicolons between them;
   * null if there are none. A scope of none hides those around it. The result can itself be pushed.
   */
  public static @Nullable String all() {
    List<@Nullable String> stack = STACKS.get();
    String tags = null;
    for (int i = 0; stack != null && i < stack.size(); i++) {
      String tag = stack.get(i);
      tags = tags == null || tag == null ? tag : tags + ';' + tag;
    }
    return tags;
  }

  /** Whether the agent's copy of this class sees the scopes that this copy opens. */
  public static boolean isShared() {
    return agentsStacks() != null;
  }

  private static ThreadLocal<List<@Nullable String>> sharedOrNew() {
    ThreadLocal<List<@Nullable String>> shared =
        ScopeStack.class.getClassLoader() == null ? null : agentsStacks();
    return shared == null ? new ThreadLocal<>() : shared;
  }

  @SuppressWarnings("unchecked")
  private static @Nullable ThreadLocal<List<@Nullable String>> agentsStacks() {
    // Not written as a class's name, which a build that relocates this library would rewrite.
    String name = String.join(".", "dev", "headway", "client", "internal", "ScopeStack");
    try {
      Class<?> shared = Class.forName(name, true, null);
      return (ThreadLocal<List<@Nullable String>>) shared.getField("STACKS").get(null);
    } catch (ReflectiveOperationException | SecurityException noAgent) {
      return null;
    }
  }
}
