package dev.headway.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.settings.Settings;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class PluginTest {
  @Test
  void aBadValueCostsOnlyItsOwnKeyAndTurnsNoLimitsOn() {
    Configuration given = new Configuration(false);
    given.set("headway.jobs.poll", "3");
    given.set("headway.containers.give.way", "of");
    given.set("headway.jobs.limits", "flase");
    given.set("headway.jobs.folder", "/sizes");

    Configuration conf = Plugin.withoutBadValues(given);

    assertThat(Settings.JOBS_POLL.in(conf::get)).isEqualTo(Duration.ofSeconds(3));
    assertThat(Settings.CONTAINERS_GIVE_WAY.in(conf::get)).isFalse();
    assertThat(Settings.JOBS_LIMITS.in(conf::get)).isFalse();
    assertThat(Settings.JOBS_FOLDER.in(conf::get)).isEqualTo("/sizes");
  }
}
