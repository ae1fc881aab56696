package dev.headway.datanode.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headway.client.ClientName;
import dev.headway.core.share.Share;
import dev.headway.core.share.TenantId;
import dev.headway.datanode.books.Requester;
import dev.headway.settings.RuledShares;
import dev.headway.settings.ShareRule;
import java.util.EnumSet;
import org.apache.hadoop.hdfs.security.token.block.BlockTokenIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TenantsTest {
  private static final String PLAIN = "DFSClient_NONMAPREDUCE_-12_1";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "DFSClient_attempt_1700_0042_m_000003_0_-55_1#headway:v=1,t=etl | etl",
        "DFSClient_attempt_1700_0042_m_000003_0_-55_1 | application_1700_0042",
        PLAIN + "#headway:v=1,a=application_1700_0007 | application_1700_0007",
        "DFSClient_attempt_20260101120000_0002_m_0#headway:v=1,a=application_1_7 | application_1_7",
        PLAIN + "#headway:v=1,a=system | user:alice",
        PLAIN + "#headway:v=1,t=system | user:alice",
        PLAIN + "#headway:v=1,t=balancer | user:alice",
        PLAIN + "#headway:v=1,t=outside | user:alice",
        PLAIN + " | user:alice",
        "'' | system"
      })
  void theTenantIsTheGivenNameOrTheApplicationOrTheUser(String client, String tenant) {
    assertThat(tenant(client, token(false)).name()).isEqualTo(tenant);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theUserComesFromEitherFormOfToken(boolean protobuf) {
    assertThat(tenant(PLAIN + "#headway:v=1,t=etl", token(protobuf)).user()).isEqualTo("alice");
  }

  @Test
  void withoutAReadableTokenOnlyTheConnectionIsKnown() {
    assertThat(tenant(PLAIN, new byte[0]).name()).isEqualTo("host:192.0.2.1");
    assertThat(tenant(PLAIN, new byte[] {-1, 2, 3}).name()).isEqualTo("host:192.0.2.1");
  }

  @Test
  void localWorkIsChargedLikeItsJobsHdfsWorkAndNeverToTheSystem() {
    String client = PLAIN + "#headway:v=1,a=application_1_7";
    Requester spill = Requester.local(ClientName.parse(client), "alice");
    assertThat(spill.tenant()).usingRecursiveComparison().isEqualTo(tenant(client, token(false)));

    Requester nameless = spill.as(ClientName.parse(""));
    assertThat(nameless.isLocal()).isTrue();
    assertThat(nameless.tenant().name()).isEqualTo("user:alice");
  }

  @Test
  void theFirstRuleThatFitsTheNameOrTheUserWins() {
    String rules = "etl-* weight=2, user:alice weight=3, etl-1 weight=4, user:* weight=5";
    assertThat(share(new TenantId("etl-1", "alice"), rules).weight()).isEqualTo(2);
    assertThat(share(new TenantId("application_1_1", "alice"), rules).weight()).isEqualTo(3);
    assertThat(share(new TenantId("application_1_1", ""), rules)).isSameAs(Share.DEFAULT);
  }

  @Test
  void aJobThatWasSeenWithoutItsUserGetsThatUsersRuleLater() {
    String job = "application_1_1";
    RuledShares shares = new RuledShares(ShareRule.parseAll("user:alice weight=3"));
    assertThat(shares.of(new TenantId(job, "", job))).isSameAs(Share.DEFAULT);
    assertThat(shares.of(new TenantId(job, "alice", job)).weight()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({"'', 0.1", "* weight=9, 0.1", "system cap=4%, 0.04", "system floor=0%, 0"})
  void repairKeepsItsFloorUnlessARuleTakesIt(String rules, double floor) {
    assertThat(share(RuledShares.SYSTEM, rules).floor()).isEqualTo(floor);
  }

  @ParameterizedTest
  @CsvSource({
    "'', 0.8",
    "* cap=10%, 0.8",
    "user:hbase cap=10%, 0.8",
    "hbase-recovery floor=5%, 0.05"
  })
  void recoveryKeepsItsFloorUnlessARuleNamesIt(String rules, double floor) {
    assertThat(share(new TenantId(RuledShares.RECOVERY, "hbase"), rules).floor()).isEqualTo(floor);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "s*", "syste?", "*system", "user:*", "host:*"})
  void onlyARuleThatNamesRepairAppliesToIt(String pattern) {
    String rule = pattern + " cap=10%";
    assertThat(share(RuledShares.SYSTEM, rule).cap()).isEqualTo(1);
    assertThat(share(RuledShares.SYSTEM, rule + ", system cap=50%").cap()).isEqualTo(0.5);
  }

  @Test
  void theBalancerHasOnlyTheRuleThatNamesItAndNoFloor() {
    TenantId balancer = Requester.BALANCER.tenant();
    assertThat(share(balancer, "* cap=10%, system cap=20%")).isSameAs(Share.DEFAULT);
    assertThat(share(balancer, "* cap=10%, balancer cap=30%").cap()).isEqualTo(0.3);
  }

  @ParameterizedTest
  @CsvSource({
    "/127.0.0.1:4711, 127.0.0.1, 127.0.0.1",
    "dn7/192.0.2.7:4711, 192.0.2.7, 192.0.2.*",
    "/192.0.2.7:4711, 192.0.2.7, /192.000.002.007",
    "/192.0.2.7:4711, 192.0.2.7, ::ffff:192.0.2.7",
    "/[0:0:0:0:0:0:0:1]:4711, ::1, [::1]",
    "/0:0:0:0:0:0:0:1:4711, ::1, 0:0:0:0:0:0:0:1",
    "/[2001:db8:0:0:0:0:0:a]:4711, 2001:db8::a, 2001:0DB8::000A",
    "/[2001:db8:0:0:0:0:0:a]:4711, 2001:db8::a, [2001:DB8::*]",
    "/[2001:db8:0:0:0:0:0:a]:4711, 2001:db8::a, 2001:0db8:0000:0:*",
    "/[2001:0:0:1:0:0:0:0]:4711, 2001:0:0:1::, 2001::1:0:0:0:0",
    "/[2001:db8:0:0:10:0:0:1]:4711, 2001:db8::10:0:0:1, 2001:db8:0:0:10::1",
    "/[2001:db8:0:1:1:1:1:1]:4711, 2001:db8:0:1:1:1:1:1, 2001:db8::1:1:1:1:1",
    "/fe80:0:0:0:0:0:0:1%2:4711, fe80::1, fe80::1%eth0"
  })
  void aHostHasOneNameAndFitsItsRuleAsPeopleTypeIt(String peer, String name, String typed) {
    TenantId tenant = new Requester(ClientName.parse(PLAIN), new byte[0], peer).tenant();
    String rules = "host:192.0.3.* weight=2, host:::2 weight=2, host:" + typed + " weight=7";

    assertThat(tenant.name()).isEqualTo("host:" + name);
    assertThat(share(tenant, rules).weight()).isEqualTo(7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "dn7", "dn*.example", "192.0.2.0/24", "192.0.2.256", "1::2::3"})
  void aRuleThatNoAddressCouldFitIsRefused(String typed) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ShareRule.parseAll("host:" + typed + " weight=2"))
        .withMessageContaining("give an IP address");
  }

  private static Share share(TenantId tenant, String rules) {
    return new RuledShares(ShareRule.parseAll(rules)).of(tenant);
  }

  private static TenantId tenant(String client, byte[] token) {
    return new Requester(ClientName.parse(client), token, "192.0.2.1").tenant();
  }

  private static byte[] token(boolean protobuf) {
    var modes = EnumSet.of(BlockTokenIdentifier.AccessMode.READ);
    var id = new BlockTokenIdentifier("alice", "pool", 7, modes, null, null, protobuf);
    id.setExpiryDate(1_800_000_000_000L);
    return id.getBytes();
  }
}
