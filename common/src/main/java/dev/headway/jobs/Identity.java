package dev.headway.jobs;

import dev.headway.client.internal.YarnNames;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What YARN says of a job. The user, queue and name are any text, so quote them before they are
 * logged.
 *
 * <p>It is stored as a folder's name, such as {@code u=alice,q=root.etl,n=Sort}. The values are
 * URL-encoded, and a reader ignores keys that it does not know.
 */
public final class Identity {
  /** HDFS's default limit on one part of a path. */
  static final int MOST_ENTRY_CHARS = 255;

  private static final String USER = "u=";
  private static final String CHARSET = "UTF-8";

  private final String job;
  private final String user;
  private final String queue;
  private final String name;

  /**
   * A job whose queue and name are not known yet.
   *
   * @throws IllegalArgumentException unless it is an application's id, with a user that can be
   *     stored
   */
  public Identity(String job, String user) {
    this(job, user, "", "");
  }

  private Identity(String job, String user, String queue, String name) {
    if (!YarnNames.isApplication(job)) {
      throw new IllegalArgumentException("a job is named by its YARN application's id");
    }
    if (user.isEmpty() || (USER + encoded(user)).length() > MOST_ENTRY_CHARS) {
      throw new IllegalArgumentException("the user of " + job + " has no name, or too long a one");
    }
    this.job = job;
    this.user = user;
    this.queue = queue;
    this.name = name;
  }

  /** The same job, with what the ResourceManager reports. */
  public Identity reported(String newQueue, String newName) {
    return new Identity(job, user, newQueue, newName);
  }

  /** Empty for an entry that is none of ours. */
  static Optional<Identity> parse(String job, String entry) {
    Map<String, String> values = new HashMap<>();
    try {
      for (String pair : entry.split(",", -1)) {
        String[] parts = pair.split("=", 2);
        values.put(parts[0], parts.length < 2 ? "" : URLDecoder.decode(parts[1], CHARSET));
      }
      return Optional.of(
          new Identity(
              job,
              values.getOrDefault("u", ""),
              values.getOrDefault("q", ""),
              values.getOrDefault("n", "")));
    } catch (IllegalArgumentException | UnsupportedEncodingException damaged) {
      return Optional.empty();
    }
  }

  /** The application's id. */
  public String job() {
    return job;
  }

  public String user() {
    return user;
  }

  /** Empty if it is not known. */
  public String queue() {
    return queue;
  }

  /** Empty if it is not known. */
  public String name() {
    return name;
  }

  /**
   * The stored form. A name that does not fit is cut. A queue that does not is left out, as a part
   * of it could be another queue's name.
   */
  String entry() {
    StringBuilder entry = new StringBuilder(USER).append(encoded(user));
    appendIfFits(entry, ",q=" + encoded(queue));
    boolean fits = appendIfFits(entry, ",n=");
    for (int at = 0; fits && at < name.length(); at = name.offsetByCodePoints(at, 1)) {
      fits = appendIfFits(entry, encoded(name.substring(at, name.offsetByCodePoints(at, 1))));
    }
    return entry.toString();
  }

  private static boolean appendIfFits(StringBuilder entry, String more) {
    boolean fits = entry.length() + more.length() <= MOST_ENTRY_CHARS;
    if (fits) {
      entry.append(more);
    }
    return fits;
  }

  private static String encoded(String text) {
    try {
      return URLEncoder.encode(text, CHARSET);
    } catch (UnsupportedEncodingException e) {
      throw new IllegalStateException("every JVM has UTF-8", e);
    }
  }
}
