package dev.headway.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** What a JVM's {@code user.name} and {@code user.home} are when it runs as some user. */
final class Account {
  static final String NAME = "user.name";
  static final String HOME = "user.home";

  private static final int UID_FIELD = 2;
  private static final int HOME_FIELD = 5;

  private Account() {}

  /** For a user of this machine. The home is left out if the user is unknown. */
  static Map<String, String> named(String user) {
    try {
      Process lookup = new ProcessBuilder("getent", "passwd", "--", user).start();
      String entry = new String(lookup.getInputStream().readAllBytes(), UTF_8);
      return find(entry, 0, user).orElse(Map.of(NAME, user));
    } catch (IOException withoutGetent) {
      return Map.of(NAME, user);
    }
  }

  /** For a user of a container, from the text of its {@code /etc/passwd}. */
  static Optional<Map<String, String>> numbered(int uid, String passwd) {
    return find(passwd, UID_FIELD, Integer.toUnsignedString(uid));
  }

  /** The name of a file's owner. */
  static Optional<String> owning(Path file) {
    try {
      return Optional.of(Files.getOwner(file).getName());
    } catch (IOException hiddenOrGone) {
      return Optional.empty();
    }
  }

  private static Optional<Map<String, String>> find(String passwd, int field, String wanted) {
    return passwd
        .lines()
        .map(line -> line.split(":", -1))
        .filter(fields -> fields.length > HOME_FIELD && fields[field].equals(wanted))
        .findFirst()
        .map(fields -> Map.of(NAME, fields[0], HOME, fields[HOME_FIELD]));
  }
}
