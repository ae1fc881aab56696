package dev.headway.client.internal.replicas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An offer and its answer, as text. */
class OfferTest {
  private static final String NAME = "client#headway:v=1,p=high";

  @Test
  void anOfferArrivesAndLeavesTheTagAsItWas() {
    String sent = Offer.toLeaveAbove(40).after(NAME);
    assertThat(ClientName.parse(sent).tag().priority()).isEqualTo(Priority.HIGH);
    Offer offer = Offer.in(sent);
    assertThat(offer.leaves(DiskState.WELL)).isFalse();
    assertThat(offer.leaves(DiskState.slow(40))).isFalse();
    assertThat(offer.leaves(DiskState.slow(41))).isTrue();
    assertThat(Offer.in(Offer.toLeaveAbove(Long.MAX_VALUE).after(NAME)).leaves(DiskState.STALLED))
        .isTrue();
    assertThat(Offer.in(Offer.STAY.after(NAME)).leaves(DiskState.STALLED)).isFalse();
  }

  @Test
  void aTagWithNoRoomGetsNone() {
    String full = NAME + ",x=" + "y".repeat(1008);
    assertThat(ClientName.parse(Offer.STAY.after(full)).isMalformed()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "client", NAME, "stock,r=5", ",r=5#headway:v=1"})
  void otherNamesHaveNone(String name) {
    assertThat(Offer.in(name)).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "1e3", "99999999999999999999", "٣"})
  void aBadValueStays(String value) {
    assertThat(Offer.in(NAME + ",r=" + value).mayLeave()).isFalse();
  }

  @Test
  void aStateArrivesWhateverALaterReleaseAdds() {
    DiskState state = DiskState.parse(DiskState.slow(130).declining() + ",heat=9");
    assertThat(state).hasToString("headway:v=1,disk=slow,ms=130,declined=1");
    assertThat(DiskState.parse("headway:v=1,disk=purple")).hasToString(DiskState.WELL.toString());
    assertThat(DiskState.parse("")).isNull();
    assertThat(DiskState.parse("headway:v=2,disk=slow")).isNull();
  }

  @Test
  void anyMessageGivesAStateThatReadsBackTheSame() {
    Random random = new Random(1);
    String[] parts = {",", "=", "disk=slow", "disk=stalled", "ms=", "-", "7", "declined=1", "\0"};
    for (int i = 0; i < 10_000; i++) {
      StringBuilder message = new StringBuilder("headway:v=1,");
      random.ints(random.nextInt(12), 0, parts.length).forEach(part -> message.append(parts[part]));
      String text = DiskState.parse(message.toString()).toString();
      assertThat(DiskState.parse(text)).hasToString(text);
    }
  }
}
