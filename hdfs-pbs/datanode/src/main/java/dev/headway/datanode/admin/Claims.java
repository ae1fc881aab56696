package dev.headway.datanode.admin;

import dev.headway.acl.Acl;
import dev.headway.acl.DataNodeAcls;
import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.client.internal.Setting;
import dev.headway.datanode.books.Requester;
import dev.headway.settings.RuledShares;
import dev.headway.settings.Settings;
import dev.headway.status.Counter;
import java.util.function.Consumer;

/** Who may mark a request high, name a tenant, or read round the scheduler. */
public final class Claims {

  private static final ClientName NAMELESS = ClientName.parse("nameless");

  private final Acl high;
  private final Acl tenant;
  private final Acl shortCircuit;

  /** Throws IllegalArgumentException if a setting is wrong. */
  Claims(Setting.Source settings) {
    high = Acl.of(DataNodeAcls.listIn(settings, Settings.ACL_HIGH));
    tenant = Acl.of(DataNodeAcls.listIn(settings, Settings.ACL_TENANT));
    shortCircuit = Acl.of(DataNodeAcls.listIn(settings, Settings.ACL_SHORT_CIRCUIT));
  }

  public boolean mayBeHigh(Requester requester) {
    return high.allows(requester.user());
  }

  public boolean mayGoRound(Requester requester) {
    return shortCircuit.allows(requester.user());
  }

  /**
   * The request without what its user may not claim. Call this only after Hadoop has checked the
   * block token, or anyone could have the groups of any name looked up.
   */
  public Requester check(Requester asking, Consumer<Counter> onDenied) {
    if (asking.isSystem() && !asking.user().isEmpty() && !asking.hasDataNodeToken()) {
      // To Hadoop an empty name means "from a DataNode", but the token says otherwise.
      onDenied.accept(Counter.DENIED_TENANTS);
      return asking.as(NAMELESS);
    }
    Tag tag = asking.tag();
    // A log's syncs are high and a flush is slowed last, whatever priority they give.
    boolean checksHigh =
        !high.allowsEveryone() && (tag.priority() == Priority.HIGH || tag.kind() != Tag.Kind.DATA);
    boolean deniesTenant = tag.tenant().isPresent() && !mayName(asking, tag.tenant().get());
    if (!checksHigh && !deniesTenant) {
      return asking;
    }
    Tag allowed = tag;
    if (checksHigh && !high.allows(asking.user())) {
      onDenied.accept(Counter.DENIED_HIGH);
      Priority priority = tag.priority() == Priority.HIGH ? Priority.NORMAL : tag.priority();
      allowed = allowed.withPriority(priority).withKind(Tag.Kind.DATA).withoutDeadline();
    }
    if (deniesTenant) {
      onDenied.accept(Counter.DENIED_TENANTS);
      allowed = allowed.withoutTenant();
    }
    return allowed == tag ? asking : asking.with(allowed);
  }

  /** To act for another user takes a place in the ACL, and not only the default of everyone. */
  private boolean mayName(Requester asking, String name) {
    if (asking.namesSystem()) {
      return false;
    }
    if (name.equals(RuledShares.RECOVERY)) {
      // Its floor is less than a flood of high reads could take.
      return mayBeHigh(asking);
    }
    if (!tenant.allowsEveryone()) {
      return tenant.allows(asking.user());
    }
    return !name.startsWith(RuledShares.USER_PREFIX)
        || asking.user().isEmpty()
        || name.equals(RuledShares.USER_PREFIX + asking.user());
  }
}
