package dev.headway.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headway.client.internal.Setting;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SettingTest {
  @Test
  void everyKeyIsDistinctAndHasAValidDefault() {
    assertThat(Settings.all())
        .allSatisfy(setting -> assertThat(setting.in(key -> "")).isEqualTo(setting.in(key -> null)))
        .extracting(Setting::key)
        .doesNotHaveDuplicates()
        .allMatch(key -> key.startsWith("headway."));
  }

  @Test
  void aBlankIsTheDefaultExceptInAnAclWhereHadoopTakesItForNobody() {
    assertThat(Settings.all())
        .filteredOn(setting -> !setting.textIn(key -> " ").equals(setting.defaultText()))
        .containsExactly(
            Settings.HBASE_ACL_HIGH,
            Settings.HBASE_ACL_TENANT,
            Settings.ACL_HIGH,
            Settings.ACL_TENANT,
            Settings.ACL_SHORT_CIRCUIT);
    assertThat(Settings.ACL_HIGH.in(key -> " ")).isEqualTo(UserList.parse(","));
  }

  @Test
  void aProfileGivesDefaultsWhichAKeyOverrides() {
    Map<String, String> conf = Map.of("headway.profile", " LATENCY ", "headway.turn.bytes", "8 MB");
    Setting.Source settings = Settings.PROFILE.in(conf::get).under(conf::get);

    assertThat(Settings.TURN_BYTES.in(settings)).isEqualTo(8 << 20);
    assertThat(Settings.FLOOR.in(settings)).isEqualTo(5);
    assertThat(Settings.FLOOR.in(Profile.BALANCED.under(key -> null))).isEqualTo(10);
  }

  @Test
  void aVolumeOverridesTheNodeAndIsNamedInErrors() {
    Map<String, String> conf =
        Map.of(
            "headway.read.path", "plain",
            "headway.read.path./a", "SGIO",
            "headway.read.path./c", "fast");

    assertThat(Settings.READ_PATH.forVolume(conf::get, "/a")).isEqualTo(ReadPath.SGIO);
    assertThat(Settings.READ_PATH.forVolume(conf::get, "/b")).isEqualTo(ReadPath.PLAIN);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.READ_PATH.forVolume(conf::get, "/c"))
        .withMessageStartingWith("headway.read.path./c: unknown read path \"fast\": use one of");
  }

  @Property(seed = "1", tries = 200)
  void anyTextIsAValueOrAnErrorThatNamesTheKey(@ForAll String text) {
    for (Setting<?> setting : Settings.all()) {
      Throwable thrown = catchThrowable(() -> setting.in(key -> text));
      if (thrown != null) {
        assertThat(thrown)
            .isInstanceOf(IllegalArgumentException.class)
            .hasMessageStartingWith(setting.key() + ": ");
      }
    }
  }
}
