package dev.headway.bench.replay.trace;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;

/** What stands between the fields of a row. */
enum Separator {
  SEMICOLON(";"),
  BAR("|"),
  TAB("\t"),
  COMMA(","),
  SPACES(" \t");

  /** Time, place, size and operation. */
  private static final int LEAST_FIELDS = 4;

  private final String characters;

  Separator(String characters) {
    this.characters = characters;
  }

  /** The first that cuts the line into enough fields. Commas come late: they can be decimal. */
  static Separator of(String line) {
    for (Separator separator : values()) {
      boolean tabsAlign = separator == TAB && line.contains("\t\t");
      if (!tabsAlign && separator.split(line).size() >= LEAST_FIELDS) {
        return separator;
      }
    }
    return SPACES;
  }

  /** The fields, without quotes or padding, and without empty ones at the end. */
  List<String> split(String line) {
    StringTokenizer tokens =
        new StringTokenizer(line)
            .setDelimiterMatcher(StringMatcherFactory.INSTANCE.charSetMatcher(characters))
            .setQuoteChar('"')
            .setIgnoreEmptyTokens(this == SPACES);
    if (this != SPACES) {
      tokens.setTrimmerMatcher(StringMatcherFactory.INSTANCE.spaceMatcher());
    }
    List<String> fields = new ArrayList<>();
    tokens.forEachRemaining(field -> fields.add(field.strip()));
    while (!fields.isEmpty() && fields.get(fields.size() - 1).isEmpty()) {
      fields.remove(fields.size() - 1);
    }
    return fields;
  }
}
