package dev.headway.datanode.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.Tag;
import dev.headway.client.internal.Setting;
import dev.headway.core.share.Share;
import dev.headway.core.share.TenantId;
import dev.headway.datanode.books.Requesters;
import dev.headway.settings.JournalSettings;
import dev.headway.settings.Mode;
import dev.headway.settings.ReadPath;
import dev.headway.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControlsTest {
  private final List<Mode> applied = new ArrayList<>();
  private final Controls controls = new Controls(conf(), (tuning, mode) -> applied.add(mode));

  @Test
  void oneBadValueKeepsAllOldOnesUntilAGoodChangeFollows() {
    Tuning former = controls.tuning();

    controls.change(conf("headway.mode", "off", "headway.floor", "95%"));

    assertThat(controls.tuning()).isSameAs(former);
    assertThat(applied).isEmpty();
    assertThat(controls.refusal().orElseThrow()).contains("headway.floor", "\"95%\"", "1% to 90%");

    controls.change(conf());
    assertThat(controls.refusal()).isEmpty();
  }

  @Test
  void valuesAreReadAsPeopleTypeThem() {
    controls.change(
        conf(
            "headway.mode", " OBSERVE ",
            "headway.profile", "Throughput",
            "my.turn", "16 MB",
            "headway.turn.bytes", "${my.turn}",
            "headway.slow.read", "500ms"));

    assertThat(applied).containsExactly(Mode.OBSERVE);
    assertThat(controls.tuning().limits.turnBytes()).isEqualTo(16 << 20);
    assertThat(controls.tuning().texts).containsEntry("headway.floor", "30%");
    assertThat(controls.tuning().slowNanos).isEqualTo(500_000_000);
  }

  @Test
  void variablesThatNeverEndAreARefusalToo() {
    controls.change(conf("headway.floor", "${a}", "a", "${b}x", "b", "${a}y"));

    assertThat(controls.refusal()).isPresent();
    assertThat(applied).isEmpty();
  }

  @Test
  void anOrderOutlastsOtherChangesButNotANewModeOrAReset() {
    controls.order(Mode.OFF, "hdfs");
    controls.change(conf("headway.floor", "20%"));
    controls.change(conf("headway.mode", "observe"));
    controls.order(Mode.ON, "hdfs");
    controls.order(null, "hdfs");

    assertThat(applied).containsExactly(Mode.OFF, Mode.OFF, Mode.OBSERVE, Mode.ON, Mode.OBSERVE);
  }

  @Test
  void keysThatNeedARestartAreNamedAndDoNotStopTheRest() {
    controls.change(
        conf("headway.read.path./a", "plain", "headway.hbase.rules", "x", "headway.mode", "off"));

    assertThat(controls.fixed.awaitingRestart()).containsExactly("headway.read.path./a");
    assertThat(controls.mode()).isEqualTo(Mode.OFF);
  }

  @Test
  void everyBadValueAtTheStartCostsOnlyItsOwnKey() {
    for (Setting<?> setting : Settings.all()) {
      if (setting.key().startsWith("headway.hbase.")) {
        continue;
      }
      Configuration given = conf("a", "${b}x", "b", "${a}y", "headway.turn.bytes", "2m");
      given.set(setting.key(), "${a}");

      SiteReading site = new Controls(given, (tuning, mode) -> {}).site();

      assertThat(site.problems()).singleElement().asString().startsWith(setting.key() + ": ");
      Settings.all().forEach(each -> each.in(site.conf::get));
      assertThat(site.conf.get("headway.turn.bytes"))
          .isEqualTo(setting.equals(Settings.TURN_BYTES) ? "" : "2m");
    }
  }

  @Test
  void aSlipAtTheStartTurnsNothingOnAndLetsNobodyIn() {
    Configuration given =
        conf(
            "headway.mode", "of",
            "headway.acl.high", "hbase",
            "headway.journal.power.safe", "true",
            "headway.journal.power.safe./a", "flase",
            "headway.read.path", "plain",
            "headway.read.path./a", "fast");
    Controls started = new Controls(given, (tuning, mode) -> {});
    Setting.Source settings = started.site().conf::get;

    assertThat(started.mode()).isEqualTo(Mode.OFF);
    assertThat(started.tuning().claims.mayBeHigh(Requesters.of("hbase", Tag.NONE))).isFalse();
    assertThat(JournalSettings.POWER_SAFE.forVolume(settings, "/a")).isFalse();
    assertThat(Settings.READ_PATH.forVolume(settings, "/a")).isEqualTo(ReadPath.PLAIN);
    assertThat(started.site().problems()).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource({"90%, 20%, 70, 20", "70%, 50%, 70, 20", "60%, 50%, 70, 20", "80%, 10%, 80, 10"})
  void placementsLimitsAlwaysLeaveRoom(String highWater, String reserve, int mark, int free) {
    Configuration given = conf("headway.placement", "true", "headway.placement.reserve", reserve);
    given.set("headway.placement.high.water", highWater);
    Setting.Source settings = new SiteReading(given).conf::get;

    assertThat(Settings.PLACEMENT_HIGH_WATER.in(settings)).isEqualTo(mark);
    assertThat(Settings.PLACEMENT_RESERVE.in(settings)).isEqualTo(free);
  }

  @Test
  void aValueThatHasBeenBadSinceTheStartHoldsUpNoOtherChange() {
    Controls started = new Controls(conf("headway.floor", "lots"), (tuning, mode) -> {});

    started.change(conf("headway.floor", "lots", "headway.mode", "off"));

    assertThat(started.mode()).isEqualTo(Mode.OFF);
    assertThat(started.site().problems()).hasSize(1);
  }

  @Test
  void aNativeFolderThatDoesNotWorkIsAProblemUntilItIsChanged() {
    Configuration given = conf("headway.native.folder", "/noexec");
    Controls started = new Controls(given, (tuning, mode) -> {});
    started.site().bad.reject(Settings.NATIVE_FOLDER, "it is noexec");

    started.change(given);
    assertThat(started.site().problems()).singleElement().asString().contains("it is noexec");

    started.change(conf());
    assertThat(started.site().problems()).isEmpty();
  }

  @Test
  void theSettingsPageCallsLiveExactlyThoseThatAre() {
    assertThat(Settings.all())
        .filteredOn(setting -> setting.meaning().endsWith(" Live."))
        .map(Setting::key)
        .filteredOn(key -> !key.startsWith("headway.hbase."))
        .containsExactlyElementsOf(controls.tuning().texts.keySet());
  }

  private static Configuration conf(String... pairs) {
    Configuration conf = new Configuration(false);
    for (int i = 0; i < pairs.length; i += 2) {
      conf.set(pairs[i], pairs[i + 1]);
    }
    return conf;
  }

  @Test
  void newRulesHaveMatchedEveryKnownTenantBeforeADiskGetsThem() {
    List<List<TenantId>> knownAtChange = new ArrayList<>();
    Controls watched =
        new Controls(conf(), (tuning, mode) -> knownAtChange.add(tuning.rules.known()));
    List<TenantId> tenants =
        IntStream.range(0, 50).mapToObj(i -> new TenantId("a".repeat(100) + i, "")).toList();
    tenants.forEach(watched.tuning().shares::of);

    watched.change(
        conf("headway.shares", ("*" + "a".repeat(50) + "b weight=2,").repeat(999) + "* weight=3"));

    assertThat(knownAtChange).containsExactly(tenants);
    Share share = watched.tuning().shares.of(tenants.get(0));
    assertThat(share.weight()).isEqualTo(3);
    assertThat(watched.tuning().shares.of(tenants.get(0))).isSameAs(share);
  }
}
