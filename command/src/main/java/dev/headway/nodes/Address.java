package dev.headway.nodes;

import dev.headway.client.internal.Values;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where one of a DataNode's or RegionServer's servers listens.
 *
 * @param live false if the NameNode takes the node for dead
 */
public record Address(String host, int port, boolean live) {
  private static final int MOST_PORT = 65_535;
  private static final Pattern FORM =
      Pattern.compile("([\\w.-]{1,253}|\\[[0-9a-fA-F:.]{2,45}\\])(?::(\\d{1,5}))?");

  /** Reads {@code HOST} or {@code HOST:PORT}, or throws IllegalArgumentException. */
  static Address parse(String text, int usualPort) {
    return parse("--node", text, usualPort);
  }

  /** The same, where {@code origin} is what the error blames. */
  public static Address parse(String origin, String text, int usualPort) {
    Matcher form = FORM.matcher(Values.strip(text));
    int port =
        !form.matches() ? 0 : form.group(2) == null ? usualPort : Integer.parseInt(form.group(2));
    if (port < 1 || port > MOST_PORT) {
      throw new IllegalArgumentException(
          origin + ": cannot use " + Values.quote(text) + ": give HOST or HOST:PORT");
    }
    return new Address(form.group(1), port, true);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
