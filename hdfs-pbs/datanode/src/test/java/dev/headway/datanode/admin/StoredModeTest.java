package dev.headway.datanode.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.settings.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a DataNode's next start makes of {@code headway mode}. */
@Timeout(120)
class StoredModeTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String FORMAT_1 = "format=1\nserial=5\nmode=observe\noverrides=on\n";

  private Path one;
  private Path two;

  @BeforeEach
  void makeVolumes(@TempDir Path folder) throws IOException {
    one = Files.createDirectory(folder.resolve("one"));
    two = Files.createDirectory(folder.resolve("two"));
  }

  @Test
  void nothingIsOnBeforeItsSwitchAndNothingIsStoredBeforeAnOrder() {
    Controls controls = new Controls(conf("on"), (tuning, mode) -> {});
    controls.awaitSwitch();
    assertThat(controls.mode()).isEqualTo(Mode.OFF);
    assertThat(controls.modeProblem()).isPresent();

    controls.switchServed(List.of(one));
    assertThat(controls.mode()).isEqualTo(Mode.ON);
    assertThat(one).isEmptyDirectory();
  }

  @Test
  void anOrderOutlastsAnyOneVolumeAndAResetOutranksAVolumeThatWasAway() {
    order(start("on", one, two), Mode.OFF);
    assertThat(start("on", two).mode()).isEqualTo(Mode.OFF);

    order(start("on", one), null);

    assertThat(start("on", one, two).mode()).isEqualTo(Mode.ON);
    assertThat(start("on", two).isOrdered()).isFalse();
  }

  @Test
  void anAddedVolumeTakesTheNodesOrderAndLosesItsOwn() throws IOException {
    Files.writeString(file(two), FORMAT_1);
    Controls controls = start("on", one);
    follow(controls, one, two);
    assertThat(start("on", one, two).isOrdered()).isFalse();

    follow(controls, one);
    order(controls, Mode.OFF);
    Files.writeString(file(two), FORMAT_1.replace("=5", "=99999999999999999"));
    follow(controls, one, two);
    assertThat(start("on", one, two).mode()).isEqualTo(Mode.OFF);
  }

  @Test
  void aNewOrderWinsEvenIfTheClockHasGoneBack() throws IOException {
    Files.writeString(file(one), FORMAT_1.replace("=5", "=99999999999999999"));
    assertThat(start("on", one, two).mode()).isEqualTo(Mode.OBSERVE);

    order(start("on", two), Mode.OFF);

    assertThat(start("on", one, two).mode()).isEqualTo(Mode.OFF);
  }

  @ParameterizedTest
  @CsvSource({
    // headway.mode at the order, the order, headway.mode at the restart, the mode then
    "observe, OFF,     on,      OFF",
    "on,      OFF,     off,     OFF",
    "on,      OBSERVE, off,     OFF",
    "observe, ON,      off,     OFF",
    "on,      ON,      of,      OFF",
    "off,     ON,      off,     ON",
    "off,     OBSERVE, on,      OBSERVE"
  })
  void anEditThatARestartFindsMayTurnMoreOffButNeverOn(
      String before, Mode order, String after, Mode mode) {
    order(start(before, one), order);

    assertThat(start(after, one).mode()).isEqualTo(mode);
  }

  @Test
  void aLiveChangeOfTheModeEndsAnOrderForGoodButMendingASlipDoesNot() {
    order(start("on", one), Mode.OFF);
    Controls controls = start("of", one);

    controls.change(conf("on"));
    assertThat(controls.mode()).isEqualTo(Mode.OFF);

    controls.change(conf("observe"));
    controls.orders.awaitIdle(PATIENCE);
    assertThat(start("observe", one).mode()).isEqualTo(Mode.OBSERVE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "format=1\nserial=5\nmode=o", "\\u12", "format=1\nmode=on\noverrides=on"})
  void aDamagedFileGivesWayToASoundOneAndAloneMeansOff(String text) throws IOException {
    Files.writeString(file(one), text);
    Controls alone = start("on", one, two);
    assertThat(alone.mode()).isEqualTo(Mode.OFF);
    assertThat(alone.modeProblem().orElseThrow()).contains("damaged", "headway mode reset");

    Files.writeString(file(two), FORMAT_1);
    assertThat(start("on", one, two).mode()).isEqualTo(Mode.OBSERVE);
    assertThat(start("on", one).mode()).isEqualTo(Mode.OBSERVE);
  }

  @Test
  void aLaterFormatMeansOffAndIsKeptUntilTheNextOrder() throws IOException {
    Files.writeString(file(one), FORMAT_1);
    Files.writeString(file(two), "format=2\n");

    Controls controls = start("on", one, two);
    assertThat(controls.mode()).isEqualTo(Mode.OFF);
    assertThat(controls.modeProblem().orElseThrow()).contains("format 2");
    assertThat(file(two)).hasContent("format=2");

    order(controls, null);
    assertThat(controls.modeProblem()).isEmpty();
    assertThat(start("on", one, two).mode()).isEqualTo(Mode.ON);
  }

  @Test
  void anOrderThatNoVolumeTakesHoldsAndIsAProblem() throws IOException {
    Controls controls = start("on", one);
    Files.createDirectory(draft(one));

    order(controls, Mode.OFF);
    assertThat(controls.mode()).isEqualTo(Mode.OFF);
    assertThat(controls.modeProblem().orElseThrow()).contains("a restart would undo", one + "/");

    follow(controls, one, two);
    assertThat(controls.modeProblem()).isEmpty();
  }

  @Test
  void aFrozenVolumeHoldsUpNeitherTheSwitchNorTheOtherVolumes() throws Exception {
    Controls controls = start("on", one, two);
    // Opening a pipe for writing waits for a reader.
    assertThat(new ProcessBuilder("mkfifo", draft(one).toString()).start().waitFor()).isZero();
    try {
      controls.order(Mode.OBSERVE, "hdfs");
      controls.order(Mode.OFF, "hdfs");

      assertThat(controls.mode()).isEqualTo(Mode.OFF);
      await().atMost(PATIENCE).until(controls.orders::isStored);
      assertThat(start("on", two).mode()).isEqualTo(Mode.OFF);
    } finally {
      try (var thaw = Files.newInputStream(draft(one))) {
        thaw.read();
        controls.orders.awaitIdle(PATIENCE);
      }
    }
    assertThat(start("on", one).mode()).isEqualTo(Mode.OFF);
  }

  private static Controls start(String mode, Path... volumes) {
    Controls controls = new Controls(conf(mode), (tuning, newMode) -> {});
    controls.awaitSwitch();
    controls.switchServed(List.of(volumes));
    controls.orders.awaitIdle(PATIENCE);
    return controls;
  }

  private static void order(Controls controls, Mode mode) {
    controls.order(mode, "hdfs");
    controls.orders.awaitIdle(PATIENCE);
  }

  private static void follow(Controls controls, Path... volumes) {
    controls.orders.follow(List.of(volumes));
    controls.orders.awaitIdle(PATIENCE);
  }

  private static Configuration conf(String mode) {
    Configuration conf = new Configuration(false);
    conf.set("headway.mode", mode);
    return conf;
  }

  private static Path file(Path volume) {
    return volume.resolve("headway-mode.properties");
  }

  private static Path draft(Path volume) {
    return volume.resolve("headway-mode.properties.new");
  }
}
