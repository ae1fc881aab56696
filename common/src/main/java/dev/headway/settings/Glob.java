package dev.headway.settings;

/** Patterns in rules: {@code *} is any text, and {@code ?} is one character. */
final class Glob {
  private Glob() {}

  /** Whether the pattern fits all of the name. */
  static boolean matches(String pattern, String name) {
    // Not a regular expression, on which a client's name could take exponential time.
    int inPattern = 0;
    int inName = 0;
    int star = -1;
    int starEnd = 0;
    while (inName < name.length()) {
      boolean more = inPattern < pattern.length();
      if (more && pattern.charAt(inPattern) == '*') {
        star = inPattern++;
        starEnd = inName;
      } else if (more
          && (pattern.charAt(inPattern) == '?'
              || pattern.charAt(inPattern) == name.charAt(inName))) {
        inPattern++;
        inName++;
      } else if (star >= 0) {
        inPattern = star + 1;
        inName = ++starEnd;
      } else {
        return false;
      }
    }
    return pattern.substring(inPattern).chars().allMatch(c -> c == '*');
  }
}
