package dev.headway.datanode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.settings.Mode;
import dev.headway.settings.Setting;
import dev.headway.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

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
    assertThat(controls.tuning().chunkBytes).isEqualTo(1 << 20);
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

    assertThat(controls.awaitingRestart()).containsExactly("headway.read.path./a");
    assertThat(controls.mode()).isEqualTo(Mode.OFF);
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
}
