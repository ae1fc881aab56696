package dev.headway.doctor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a JVM of Hadoop's or HBase's was started with.
 *
 * @param options the JVM's, from its variables, its command line and its argument files. Of two,
 *     the later one counts
 * @param program the main class's
 */
record JavaArguments(List<String> options, List<String> program) {
  private static final Pattern WORD = Pattern.compile("#.*|(?:\"[^\"]*+\"|'[^']*+'|[^\\s\"']++)++");
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

  /** {@code files} gives the text of an argument file, by its name. */
  static JavaArguments of(
      List<String> commandLine,
      Map<String, String> environment,
      Function<String, Optional<String>> files) {
    List<String> given = new ArrayList<>(words(environment.get("JDK_JAVA_OPTIONS")));
    given.addAll(commandLine);
    List<String> all = new ArrayList<>();
    for (String word : given) {
      boolean isFile = word.startsWith("@") && all.stream().noneMatch(JavaArguments::isMainClass);
      all.addAll(isFile ? words(files.apply(word.substring(1)).orElse("")) : List.of(word));
    }
    int mainClass = (int) all.stream().takeWhile(word -> !isMainClass(word)).count();
    List<String> options = new ArrayList<>(words(environment.get("JAVA_TOOL_OPTIONS")));
    options.addAll(all.subList(0, mainClass));
    options.addAll(words(environment.get("_JAVA_OPTIONS")));
    return new JavaArguments(options, all.stream().skip(mainClass + 1L).toList());
  }

  /** The system properties that the options set. */
  Map<String, String> properties() {
    return definitions(options);
  }

  /** The class path, if an option gives it. */
  Optional<String> classPath() {
    return valuesOf(options, "-cp", "-classpath", "--class-path").stream()
        .reduce((earlier, later) -> later)
        .or(() -> Optional.ofNullable(properties().get("java.class.path")));
  }

  /** The files of Hadoop's generic option {@code -conf}. */
  List<String> settingsFiles() {
    return valuesOf(program, "-conf", "--conf");
  }

  /** The settings of Hadoop's generic option {@code -D}. */
  Map<String, String> settings() {
    return definitions(program);
  }

  private static Map<String, String> definitions(List<String> words) {
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      boolean follows = i > 0 && words.get(i - 1).equals("-D");
      String[] pair =
          (word.startsWith("-D") ? word.substring(2) : follows ? word : "").split("=", 2);
      if (pair.length == 2) {
        values.put(pair[0], pair[1]);
      }
    }
    return values;
  }

  private static List<String> valuesOf(List<String> words, String... spellings) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      String[] pair = words.get(i).split("=", 2);
      if (List.of(spellings).contains(pair[0]) && (pair.length == 2 || i + 1 < words.size())) {
        values.add(pair.length == 2 ? pair[1] : words.get(i + 1));
      }
    }
    return values;
  }

  private static boolean isMainClass(String word) {
    return word.startsWith("org.apache.hadoop.");
  }

  /** Splits at spaces outside quotes, and drops comments. */
  private static List<String> words(@Nullable String text) {
    return WORD.matcher(text == null ? "" : text)
        .results()
        .map(MatchResult::group)
        .filter(word -> !word.startsWith("#"))
        .map(word -> QUOTED.matcher(word).replaceAll("$1$2"))
        .toList();
  }
}
