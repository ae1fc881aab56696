package dev.headway.client.internal.hooks;

import dev.headway.client.internal.ScopeStack;
import dev.headway.client.internal.Values;
import dev.headway.client.internal.settings.ClientSettings;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives a stream the marks in the options of {@code openFile()}. They win over the scopes in which
 * it was opened, and lose to any later one. Like {@link ClientHooks}, it links against no Hadoop
 * class.
 */
public final class OpenFileHooks {
  private static final ThreadLocal<@Nullable OpenFileHooks> OPENING = new ThreadLocal<>();

  private final String mark;
  private final @Nullable String openedIn = ScopeStack.all();

  private OpenFileHooks(String mark) {
    this.mark = mark;
  }

  /**
   * Called as a builder starts to open its file. Returns what {@link #built} needs.
   *
   * @throws IllegalArgumentException for a bad value or a misspelt key
   */
  public static @Nullable Object building(Iterable<Map.Entry<String, String>> options) {
    Map<String, String> ours = new HashMap<>();
    for (Map.Entry<String, String> option : options) {
      String key = option.getKey();
      if (ClientSettings.isOurs(key)) {
        if (!ClientSettings.isKey(key)) {
          throw new IllegalArgumentException(
              "the option " + Values.quote(key) + " is unknown: " + ClientSettings.ADVICE);
        }
        ours.put(key, option.getValue());
      }
    }
    OpenFileHooks outer = OPENING.get();
    String mark = new ClientDefaults(ours::get, variable -> null, OpenFileHooks::refuse).scope();
    if (mark != null) {
      OPENING.set(new OpenFileHooks(mark));
    }
    return outer;
  }

  public static void built(@Nullable Object outer) {
    OPENING.set((OpenFileHooks) outer);
  }

  /** What a stream that is being made keeps; null if it has no mark. */
  public static @Nullable Object opening() {
    return OPENING.get();
  }

  /** Starts a read of a marked stream. Returns the depth for {@link ScopeStack#popTo}. */
  public static int enter(Object kept) {
    OpenFileHooks stream = (OpenFileHooks) kept;
    String scopes = ScopeStack.all();
    int depth = ScopeStack.push(stream.mark);
    if (scopes != null && !scopes.equals(stream.openedIn)) {
      String outer = stream.openedIn + ";";
      ScopeStack.push(scopes.startsWith(outer) ? scopes.substring(outer.length()) : scopes);
    }
    return depth;
  }

  private static void refuse(IllegalArgumentException badValue) {
    throw badValue;
  }
}
