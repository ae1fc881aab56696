package dev.headway.client;

import dev.headway.client.internal.Values;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;

/**
 * A tag as text: {@code key=value} pairs between commas, the version first. Unknown keys are
 * ignored, so the version changes only if a known key changes its meaning.
 */
final class TagFormat {
  private static final String VERSION = "v=1";
  private static final int MOST_CHARS = 1024;
  private static final char ESCAPE = '~';
  private static final int ESCAPE_DIGITS = 4;

  private TagFormat() {}

  static String write(Tag tag) {
    StringBuilder text = new StringBuilder(VERSION).append(",p=").append(tag.priority());
    if (tag.deadline().isPresent()) {
      text.append(",d=").append(tag.deadline().get().toNanos() / 1000);
    }
    if (tag.kind() != Tag.Kind.DATA) {
      text.append(",k=").append(tag.kind());
    }
    if (tag.application().isPresent()) {
      text.append(",a=").append(tag.application().get());
    }
    if (tag.tenant().isPresent()) {
      escape(tag.tenant().get(), text.append(",t="));
    }
    int withoutInner = text.length();
    tag.inner().ifPresent(inner -> write(inner, text));
    // Escapes can make long names too long, and the priority matters more.
    return text.length() > MOST_CHARS ? text.substring(0, withoutInner) : text.toString();
  }

  private static void write(InnerTenant inner, StringBuilder text) {
    escape(inner.table(), text.append(",b="));
    if (!inner.given().isEmpty()) {
      escape(inner.given(), text.append(",i="));
    }
    if (!inner.user().isEmpty()) {
      escape(inner.user(), text.append(",u="));
    }
  }

  static Tag read(String text) {
    if (text.length() > MOST_CHARS) {
      throw malformed(text, "it is longer than " + MOST_CHARS + " characters");
    }
    String[] pairs = text.split(",", -1);
    if (!pairs[0].equals(VERSION)) {
      throw malformed(text, "it does not start with " + VERSION);
    }
    Tag tag = Tag.NONE;
    Map<String, String> values = new HashMap<>();
    for (String pair : pairs) {
      int sign = pair.indexOf('=');
      String key = pair.substring(0, Math.max(0, sign));
      String value = pair.substring(sign + 1);
      if (key.isEmpty() || pair.indexOf('%') >= 0 || values.put(key, value) != null) {
        throw malformed(text, "it needs distinct key=value pairs, without a percent sign");
      }
      tag = with(tag, key, value);
    }
    String table = values.get("b");
    if (table == null) {
      return tag;
    }
    String given = unescape(values.getOrDefault("i", ""));
    String user = unescape(values.getOrDefault("u", ""));
    return tag.withInner(new InnerTenant(given, unescape(table), user));
  }

  private static Tag with(Tag tag, String key, String value) {
    switch (key) {
      case "p":
        return tag.withPriority(Priority.parse(value));
      case "d":
        return tag.withDeadline(Duration.of(Long.parseLong(value), ChronoUnit.MICROS));
      case "k":
        return tag.withKind(Values.choice(Tag.Kind.class, "kind", value));
      case "a":
        return tag.withApplication(value);
      case "t":
        return tag.withTenant(unescape(value));
      default:
        return tag;
    }
  }

  // Not percent-encoding: the DataNode uses the client name as part of a format string.
  private static void escape(String value, StringBuilder text) {
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (isPlain(c)) {
        text.append(c);
      } else {
        text.append(ESCAPE).append(Integer.toHexString(0x10000 | c), 1, 1 + ESCAPE_DIGITS);
      }
    }
  }

  private static String unescape(String value) {
    StringBuilder text = new StringBuilder();
    int at = 0;
    while (at < value.length()) {
      char c = value.charAt(at++);
      if (isPlain(c)) {
        text.append(c);
      } else if (c == ESCAPE && isHex(value, at)) {
        text.append((char) Integer.parseInt(value.substring(at, at + ESCAPE_DIGITS), 16));
        at += ESCAPE_DIGITS;
      } else {
        throw malformed(value, "a character of a name is not escaped as ~XXXX");
      }
    }
    return text.toString();
  }

  private static boolean isHex(String value, int start) {
    for (int i = start; i < start + ESCAPE_DIGITS; i++) {
      if (i >= value.length() || "0123456789abcdefABCDEF".indexOf(value.charAt(i)) < 0) {
        return false;
      }
    }
    return true;
  }

  private static boolean isPlain(char c) {
    return c < 128 && (Character.isLetterOrDigit(c) || "._-@/".indexOf(c) >= 0);
  }

  private static IllegalArgumentException malformed(String text, String why) {
    return new IllegalArgumentException("malformed tag " + Values.quote(text) + ": " + why);
  }
}
