package dev.headway.datanode.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.InnerTenant;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.datanode.admin.Claims;
import dev.headway.datanode.admin.Tuning;
import dev.headway.datanode.books.Requesters;
import dev.headway.datanode.books.Work;
import dev.headway.settings.ReadPath;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConcernsTest {
  private static final Tag HIGH = Tag.NONE.withPriority(Priority.HIGH);
  private static final Tag GET = HIGH.withInner(new InnerTenant("", "orders", "web"));
  private static final Claims OPEN = claims("headway.acl.high", "*");

  private long nowNanos;
  private final MarkWatch marks = new MarkWatch(() -> nowNanos);

  @Test
  void hbaseIsNamedForAsLongAsItIsRefusedAndOthersAreNot() {
    Claims narrow = claims("headway.acl.high", "web");
    marks.refusedHigh(Requesters.of("eve", HIGH));
    marks.refusedHigh(Requesters.of("svc-hb", GET));

    assertThat(marks.refusals(narrow))
        .singleElement()
        .asString()
        .contains("the user \"svc-hb\"", "add it to headway.acl.high");
    assertThat(marks.refusals(claims("headway.acl.high", "svc-hb"))).isEmpty();
    nowNanos += MarkWatch.MEMORY_NANOS;
    assertThat(marks.refusals(narrow)).isEmpty();
  }

  @Test
  void marksAreMissedOnlyFromThoseWhoAreMeantToSendThem() {
    List.of("hbase", "web", "alice").forEach(user -> readUnmarked(user, 65_536));
    readUnmarked("oncall", 1 << 20);
    Set<String> listed = Set.of("web", "oncall");

    assertThat(marks.missingMarks(OPEN, listed))
        .satisfiesExactly(
            first -> assertThat(first).contains("\"hbase\"", "give the RegionServers the agent"),
            second -> assertThat(second).contains("\"web\"", "take it out of headway.acl.high"));

    marks.book(new Work(Requesters.of("hbase", GET), false, 1, 1, 1));
    readUnmarked("hbase", 65_536);
    assertThat(marks.missingMarks(OPEN, listed)).isEmpty();

    nowNanos += MarkWatch.MEMORY_NANOS;
    assertThat(marks.missingMarks(OPEN, listed)).isEmpty();
    readUnmarked("hbase", 65_536);
    assertThat(marks.missingMarks(OPEN, listed)).hasSize(1);
  }

  @Test
  void highReadsThatGoRoundTheSchedulerNeverArrive() {
    marks.wentRound(Requesters.of("impala", Tag.NONE));
    marks.wentRound(Requesters.of("hbase", HIGH));

    assertThat(marks.missingMarks(claims("headway.acl.short.circuit", "*"), Set.of()))
        .singleElement()
        .asString()
        .contains("\"hbase\"", "take it out of headway.acl.short.circuit");
    assertThat(marks.missingMarks(OPEN, Set.of())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "headway.read.path, sgio, PLAIN, false, says what it lacks",
    "headway.read.path./a, kernel, PLAIN, false, says what it lacks",
    "headway.read.path./b, kernel, PLAIN, false,",
    "headway.read.path, sgio, SGIO, false,",
    "headway.deadline.limits, 20ms, PLAIN, true, it needs the path kernel",
    "headway.deadline.limits, 20ms, KERNEL, false, cdl_enable",
    "headway.deadline.limits, 20ms, KERNEL, true,",
    "headway.raw.device, /dev/x, PLAIN, false, it needs the path sgio",
    "headway.raw.device, /dev/x, KERNEL, false,"
  })
  void aSettingThatDoesNothingOnThisPath(
      String key, String value, ReadPath path, boolean limits, String fix) {
    assertThat(IdleSettings.ofVolume(Map.of(key, value)::get, "/a", path, limits))
        .hasSize(fix == null ? 0 : 1)
        .allMatch(text -> text.contains("has no effect on /a") && text.contains(fix));
  }

  @Test
  void soDoMisspeltKeysAndSharesWithoutTurns() {
    Map<String, String> fixed =
        Map.of("headway.share", "a", "headway.turns", "false", "headway.disk.kind./a", "hdd");

    assertThat(IdleSettings.ofNode(fixed, Map.of("headway.shares", "a cap=5%")::get))
        .satisfiesExactly(
            first -> assertThat(first).startsWith("\"headway.share\" is no setting"),
            second -> assertThat(second).startsWith("headway.shares has no effect while"));
  }

  private void readUnmarked(String user, long bytes) {
    for (int i = 0; i < MarkWatch.LEAST_UNMARKED_READS; i++) {
      marks.book(new Work(Requesters.of(user, Tag.NONE), false, bytes, 1, 1));
    }
  }

  private static Claims claims(String key, String users) {
    Map<String, String> site = Map.of(key, users, "dfs.block.access.token.enable", "true");
    return new Tuning(site::get, List.of(), Duration.ofMinutes(1)).claims;
  }
}
