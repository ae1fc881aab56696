package dev.headway.nodes;

import dev.headway.client.internal.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where one of a DataNode's or RegionServer's servers listens.
 *
 * @param live false if the NameNode takes the node for dead
 */
public record Address(String host, int port, boolean live) {
  private static final int MOST_PORT = 65_535;
  private static final int MOST_NAMED = 3;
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

  /** The lines of a file such as {@code workers}, without comments. */
  public static List<String> hostsIn(Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .map(line -> line.replaceFirst("#.*", "").strip())
        .filter(host -> !host.isEmpty())
        .toList();
  }

  /** The first few, for a sentence. */
  static String some(List<Address> all) {
    int more = all.size() - MOST_NAMED;
    return all.stream().limit(MOST_NAMED).map(Address::toString).collect(Collectors.joining(", "))
        + (more > 0 ? " and " + more + " more" : "");
  }

  Address at(int otherPort) {
    return new Address(host, otherPort, live);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
