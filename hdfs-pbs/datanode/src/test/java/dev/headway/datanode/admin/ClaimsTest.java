package dev.headway.datanode.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Requesters;
import dev.headway.status.Counter;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;

class ClaimsTest {
  private static final Tag HIGH = Tag.NONE.withPriority(Priority.HIGH);
  private static final Tag ALL = HIGH.withDeadline(Duration.ofMillis(50)).withTenant("vip");

  private final Counters counters = new Counters();
  private final Claims claims =
      new Claims(
          Map.of(
                  "dfs.block.access.token.enable", " TRUE ",
                  "headway.acl.high", "hbase",
                  "headway.acl.tenant", "etl")
              ::get);

  @Test
  void eachAclTakesAwayOnlyItsOwnClaim() {
    assertThat(served("hbase", ALL).tag()).isEqualTo(ALL.withoutTenant());
    assertThat(served("hbase", ALL).tenant().name()).isEqualTo("user:hbase");
    assertThat(served("etl", ALL).tag()).isEqualTo(Tag.NONE.withTenant("vip"));
    assertThat(counters.get(Counter.DENIED_TENANTS)).isEqualTo(2);
    assertThat(counters.get(Counter.DENIED_HIGH)).isOne();
  }

  @Test
  void passingForRecoveryIsAClaimToHigh() {
    Tag recovery = Tag.NONE.withTenant("hbase-recovery");
    assertThat(served("hbase", recovery).tenant().name()).isEqualTo("hbase-recovery");
    assertThat(served("etl", recovery).tenant().name()).isEqualTo("user:etl");
  }

  @Test
  void passingForALogOrAFlushIsAClaimToHigh() {
    Tag low = Tag.NONE.withPriority(Priority.LOW);
    assertThat(served("etl", Tag.NONE.withKind(Tag.Kind.WAL)).tag()).isEqualTo(Tag.NONE);
    assertThat(served("etl", low.withKind(Tag.Kind.FLUSH)).tag()).isEqualTo(low);
    assertThat(served("etl", low).tag()).isEqualTo(low);
    assertThat(counters.get(Counter.DENIED_HIGH)).isEqualTo(2);
  }

  @Test
  void anAclThatCouldNeverMatchIsRefusedButNobodyNeedsNoTokens() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Claims(Map.of("headway.acl.high", "hbase")::get))
        .withMessageContainingAll("headway.acl.high", "\"hbase\"", "dfs.block.access.token.enable");

    Claims nobody = new Claims(Map.of("headway.acl.high", " ")::get);
    assertThat(nobody.check(Requesters.of("hbase", HIGH), counters::count).tag())
        .isEqualTo(Tag.NONE);
  }

  @Test
  void onlyAUserWhomTheAclListsMayPassForAnother() {
    Claims open = new Claims(key -> null);
    Tag asBob = Tag.NONE.withTenant("user:bob");
    assertThat(open.check(Requesters.of("eve", asBob), counters::count).tenant().name())
        .isEqualTo("user:eve");
    assertThat(open.check(Requesters.of("bob", asBob), counters::count).tag()).isEqualTo(asBob);
    assertThat(served("etl", asBob).tenant().name()).isEqualTo("user:bob");
    assertThat(counters.get(Counter.DENIED_TENANTS)).isOne();
  }

  @Test
  void aRequestWithNoNameIsTheSystemsOnlyWithADataNodesToken() throws IOException {
    String own = UserGroupInformation.getLoginUser().getShortUserName();
    assertThat(nameless(own)).isEqualTo("system");
    assertThat(nameless("")).as("without tokens, or the balancer's").isEqualTo("system");
    assertThat(nameless("eve")).isEqualTo("user:eve");
    assertThat(counters.get(Counter.DENIED_TENANTS)).isOne();
  }

  private String nameless(String user) {
    Requester asking = Requesters.of(user, Tag.NONE).as(ClientName.parse(""));
    return claims.check(asking, counters::count).tenant().name();
  }

  private Requester served(String user, Tag tag) {
    return claims.check(Requesters.of(user, tag), counters::count);
  }
}
