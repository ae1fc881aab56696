package dev.headway.datanode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.ClientName;
import dev.headway.core.Share;
import dev.headway.core.TenantId;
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
  void theFirstRuleThatFitsTheNameOrTheUserWins() {
    String rules = "etl-* weight=2, user:alice weight=3, etl-1 weight=4, user:* weight=5";
    assertThat(share(new TenantId("etl-1", "alice"), rules).weight()).isEqualTo(2);
    assertThat(share(new TenantId("application_1_1", "alice"), rules).weight()).isEqualTo(3);
    assertThat(share(new TenantId("application_1_1", ""), rules)).isSameAs(Share.DEFAULT);
  }

  @ParameterizedTest
  @CsvSource({"'', 0.1", "* weight=9, 0.1", "system cap=4%, 0.04", "system floor=0%, 0"})
  void repairKeepsItsFloorUnlessARuleTakesIt(String rules, double floor) {
    assertThat(share(TenantId.SYSTEM, rules).floor()).isEqualTo(floor);
  }

  private static Share share(TenantId tenant, String rules) {
    return RuledShares.shareOf(tenant, ShareRule.parseAll(rules));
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
