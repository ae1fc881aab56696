package dev.headway.bench.replay.trace;

import org.jspecify.annotations.Nullable;

/** The units of a table's columns. Each is null while nobody has named it. */
public record Units(@Nullable Unit time, @Nullable Unit offset, @Nullable Unit size) {
  /** None is named. */
  public static final Units UNNAMED = new Units(null, null, null);

  /** Those that the user's options name. */
  public static Units named(@Nullable String time, @Nullable String offset, @Nullable String size) {
    return new Units(
        Unit.named("--time-unit", time, Unit.TIMES),
        Unit.named("--offset-unit", offset, Unit.AMOUNTS),
        Unit.named("--size-unit", size, Unit.AMOUNTS));
  }

  /** These, and the others' where these are not named. */
  Units or(Units others) {
    return new Units(
        time == null ? others.time : time,
        offset == null ? others.offset : offset,
        size == null ? others.size : size);
  }
}
