package dev.headway.datanode.admin;

import dev.headway.policy.Pairs;
import dev.headway.settings.Mode;
import dev.headway.settings.Settings;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code headway mode} last ordered. Immutable. */
final class ModeOrder {
  private static final String RESET = "reset";
  private static final int FORMAT = 1;

  static final OrderFile<ModeOrder> FILE =
      new OrderFile<>("mode", FORMAT, ModeOrder::parse, ModeOrder::text);

  /**
   * Null for a reset, which is stored too, so that it outranks an order on a volume that is away.
   */
  final @Nullable Mode mode;

  /** The value of {@code headway.mode} that it overrides, which tells whether that has changed. */
  final Mode overrides;

  ModeOrder(@Nullable Mode mode, Mode overrides) {
    this.mode = mode;
    this.overrides = overrides;
  }

  private static ModeOrder parse(String text) {
    Map<String, String> keys = Pairs.read(text);
    String mode = keys.getOrDefault("mode", "");
    return new ModeOrder(
        mode.equals(RESET) ? null : Settings.MODE.parse("mode", mode),
        Settings.MODE.parse("overrides", keys.getOrDefault("overrides", "")));
  }

  private String text() {
    return "# The last order of `headway mode`. Change it with that command.\n"
        + ("format=" + FORMAT + "\n")
        + ("mode=" + (mode == null ? RESET : mode.toString()) + "\n")
        + ("overrides=" + overrides + "\n");
  }
}
