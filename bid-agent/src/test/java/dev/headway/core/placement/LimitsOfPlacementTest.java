package dev.headway.core.placement;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LimitsOfPlacementTest {
  private static Room<String> room(String name, long freeBytes, int workWaiting) {
    return new Room<>(name, 1000, freeBytes, workWaiting);
  }

  @Test
  void theDiskWithTheLeastWorkWinsAndEqualsTakeTurns() {
    var rooms = List.of(room("busy", 900, 3), room("a", 850, 1), room("b", 850, 1));
    assertThat(Room.choose(rooms, 0).volume()).isEqualTo("a");
    assertThat(Room.choose(rooms, 2).volume()).isEqualTo("b");
    assertThat(Room.choose(rooms, Integer.MAX_VALUE).volume()).isEqualTo("a");
  }

  @Test
  void anIdleDiskThatIsFarFullerIsPassedOver() {
    assertThat(Room.choose(List.of(room("idle", 300, 0), room("busy", 900, 9)), 0).volume())
        .isEqualTo("busy");
  }

  @Test
  void theReserveStaysFree() {
    Room<String> ssd = room("ssd", 300, 0);
    assertThat(ssd.fits(99, 20)).isTrue();
    assertThat(ssd.fits(101, 20)).isFalse();
    assertThat(ssd.bytesOver(60)).isEqualTo(100);
  }

  @Test
  void aRefundMakesRoomAtOnce() {
    Allowance day = new Allowance(Duration.ofDays(1), 0);
    day.take(60, 0);
    assertThat(day.allows(60, 100, 0)).isFalse();
    day.take(10, HOURS.toNanos(3));
    day.refund(60, 0);
    assertThat(day.allows(91, 100, HOURS.toNanos(3))).isFalse();
    assertThat(day.allows(90, 100, HOURS.toNanos(3))).isTrue();
  }

  @Test
  void bytesCountForTheWholeWindowAndALateRefundGivesNothing() {
    Allowance day = new Allowance(Duration.ofDays(1), 0);
    day.take(100, HOURS.toNanos(1) - 1);
    assertThat(day.allows(1, 100, HOURS.toNanos(25) - 1)).isFalse();
    day.take(30, HOURS.toNanos(25));
    day.refund(100, 0);
    assertThat(day.allows(71, 100, HOURS.toNanos(25))).isFalse();
    assertThat(day.allows(70, 100, HOURS.toNanos(25))).isTrue();
  }
}
