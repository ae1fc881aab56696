package dev.headway.settings;

import dev.headway.client.internal.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text of a Hadoop ACL: {@code alice,bob ops,admins} is two users and two groups, {@code *} is
 * everyone, and a single space is nobody.
 *
 * <p>Unlike Hadoop, this forgives spaces beside a comma and a value on a line of its own, and
 * refuses a third list. Hadoop would silently take each of those for the names of groups.
 */
public final class UserList {
  private static final int MOST_CHARS = 65_536;
  private static final String EVERYONE = "*";
  private static final Pattern LINE_BREAK = Pattern.compile("\\v");

  private final Set<String> users;
  private final Set<String> groups;

  private UserList(Set<String> users, Set<String> groups) {
    this.users = users;
    this.groups = groups;
  }

  /** Throws IllegalArgumentException, naming the value and what is allowed. */
  public static UserList parse(String text) {
    if (text.length() > MOST_CHARS) {
      throw refusal(text, "at most " + MOST_CHARS + " characters, and name a group instead");
    }
    String value = LINE_BREAK.matcher(text).find() ? Values.strip(text) : text;
    String[] lists = value.replaceAll("[\\h\\v]+", " ").replaceAll(" ?, ?", ",").split(" ", -1);
    if (lists.length > 3 || (lists.length == 3 && !lists[2].isEmpty())) {
      throw refusal(text, "users, a space, then groups, as in \"alice,bob ops,admins\", or *");
    }
    return new UserList(names(text, lists[0]), names(text, lists.length > 1 ? lists[1] : ""));
  }

  public boolean isEveryone() {
    return users.contains(EVERYONE) || groups.contains(EVERYONE);
  }

  public Set<String> users() {
    return users;
  }

  public Set<String> groups() {
    return groups;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UserList
        && users.equals(((UserList) other).users)
        && groups.equals(((UserList) other).groups);
  }

  @Override
  public int hashCode() {
    return Objects.hash(users, groups);
  }

  private static Set<String> names(String text, String list) {
    if (list.contains(EVERYONE) && !list.equals(EVERYONE)) {
      throw refusal(text, "whole names, or * alone for everyone");
    }
    Set<String> names = new LinkedHashSet<>(Arrays.asList(list.split(",", -1)));
    names.remove("");
    return Collections.unmodifiableSet(names);
  }

  private static IllegalArgumentException refusal(String text, String allowed) {
    return new IllegalArgumentException("cannot use " + Values.quote(text) + ": give " + allowed);
  }
}
