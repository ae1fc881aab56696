package dev.headway.yarn.local;

import dev.headway.client.ClientName;
import dev.headway.client.Tag;
import dev.headway.client.internal.YarnNames;
import dev.headway.client.internal.hooks.ClientHooks;
import dev.headway.local.Ask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whose work a file is, as this process tells the DataNode. */
final class Owner {
  private static final Pattern JOBS_FILE =
      Pattern.compile("/usercache/([^/]{1,128})/appcache/([^/]+)/");

  /** The files of one process are one writer's, and share its lead. */
  private static final String PROCESS = Long.toHexString(System.nanoTime());

  private final String client;
  private final String user;

  private Owner(Tag tag, String user) {
    this.client = ClientName.onTheWire(PROCESS, tag);
    this.user = user;
  }

  /** A container's files have the marks of its HDFS requests. */
  static Owner ofContainer() {
    String user = System.getenv("USER");
    return new Owner(ClientHooks.latestDefaults(), user == null ? "" : user);
  }

  /** The job in whose folder a file lies, or null. */
  static @Nullable Owner ofPath(String path) {
    Matcher folder = JOBS_FILE.matcher(path);
    return folder.find() && YarnNames.isApplication(folder.group(2))
        ? new Owner(Tag.NONE.withApplication(folder.group(2)), folder.group(1))
        : null;
  }

  Ask ask(Ask.Kind kind, long offset, long end, long cachedEnd) {
    return new Ask(kind, client, user, offset, end, cachedEnd);
  }
}
