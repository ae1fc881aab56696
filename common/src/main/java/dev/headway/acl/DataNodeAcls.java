package dev.headway.acl;

import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.settings.Settings;
import dev.headway.settings.UserList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A DataNode's ACLs, which can name users only where block tokens tell it who they are. */
public final class DataNodeAcls {
  public static final List<Setting<UserList>> ALL =
      Collections.unmodifiableList(
          Arrays.asList(Settings.ACL_HIGH, Settings.ACL_TENANT, Settings.ACL_SHORT_CIRCUIT));

  private static final String TOKENS = "dfs.block.access.token.enable";

  private DataNodeAcls() {}

  /** Whether a DataNode with these settings learns who its users are. */
  public static boolean hasTokens(Setting.Source settings) {
    return "true".equalsIgnoreCase(String.valueOf(settings.get(TOKENS)).trim());
  }

  /**
   * Reads one of the DataNode's ACLs.
   *
   * @throws IllegalArgumentException if it is wrong, or names users whom the DataNode cannot tell
   */
  public static UserList listIn(Setting.Source settings, Setting<UserList> acl) {
    UserList list = acl.in(settings);
    boolean namesAnyone = !list.users().isEmpty() || !list.groups().isEmpty();
    if (namesAnyone && !list.isEveryone() && !hasTokens(settings)) {
      throw new IllegalArgumentException(
          (acl.key() + ": cannot use " + Values.quote(acl.textIn(settings)))
              + ": a DataNode knows no user without block tokens: set "
              + (TOKENS + " to true on all nodes, or give *"));
    }
    return list;
  }
}
