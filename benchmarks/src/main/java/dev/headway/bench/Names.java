package dev.headway.bench;

import static org.apache.hadoop.thirdparty.com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The names by which a user picks scenarios, arms, jobs and the like. */
public final class Names {
  private Names() {}

  /** A constant as the command line and result.json spell it. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * The choice with this name, in any case. Throws IllegalArgumentException if there is none.
   *
   * @param advice what comes before the valid names in that error, such as "use one of"
   */
  public static <T> T find(
      String what, String name, String advice, List<T> choices, Function<T, String> nameOf) {
    List<String> names = choices.stream().map(nameOf).toList();
    int index = names.indexOf(name.strip().toLowerCase(Locale.ROOT));
    checkArgument(
        index >= 0, "there is no %s '%s': %s %s", what, name, advice, String.join(", ", names));
    return choices.get(index);
  }

  /** The choices with these names, in their own order, or all for no name. */
  public static <T> List<T> some(
      String what, List<String> names, List<T> choices, Function<T, String> nameOf) {
    List<T> wanted =
        names.stream().map(name -> find(what, name, "use any of", choices, nameOf)).toList();
    return choices.stream().filter(choice -> names.isEmpty() || wanted.contains(choice)).toList();
  }
}
