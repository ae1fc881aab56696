package dev.headway.settings;

import static dev.headway.client.internal.Setting.Trait.DATANODE;
import static dev.headway.client.internal.Setting.Trait.PER_VOLUME;

import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The sync journal's settings, which {@link Settings} lists with the rest. */
public final class JournalSettings {
  public static final Setting<Optional<Path>> FOLDER =
      Setting.optional(
          "headway.journal.folder",
          Forms::absolutePath,
          "A folder on an SSD for the sync journal's log. Setting it turns the journal on.",
          DATANODE);

  public static final Setting<Long> BYTES =
      new Setting<>(
          "headway.journal.bytes",
          "256MiB",
          text -> Values.bytes(text, "4MiB", "4GiB"),
          "The size of the log on the SSD, from 4MiB to 4GiB.",
          DATANODE);

  public static final Setting<Duration> AGE =
      new Setting<>(
          "headway.journal.age",
          "30s",
          text -> Values.time(text, "1s", "60m"),
          "A clean-up begins at the latest when a record is this old, from 1s to 60m.",
          DATANODE);

  public static final Setting<Boolean> POWER_SAFE =
      new Setting<>(
          "headway.journal.power.safe",
          "false",
          Values::flag,
          "Declares that the drive's write cache survives a power cut, and so gives the volume a"
              + " log. If that is untrue, a power cut loses synced data.",
          DATANODE,
          PER_VOLUME);

  public static final Setting<Long> DISK_BYTES =
      new Setting<>(
          "headway.journal.disk.bytes",
          "1GiB",
          text -> Values.bytes(text, "4MiB", "4GiB"),
          "The size of the log on each power-safe hard disk, from 4MiB to 4GiB.",
          DATANODE);

  public static final Setting<SteeringKind> STEERING =
      new Setting<>(
          "headway.journal.steering",
          "mios-e",
          text -> Values.choice(SteeringKind.class, "steering", text),
          "When hard disks' logs take records: `ssd` never, `mios-d` while the SSD's queue is long,"
              + " `mios-e` also whenever they would write fast.",
          DATANODE);

  public static final Setting<Integer> QUEUE =
      new Setting<>(
          "headway.journal.queue",
          "2",
          text -> Values.count(text, 0, 1000),
          "The SSD's queue is long when it holds more records than this, from 0 to 1000.",
          DATANODE);

  static final List<Setting<?>> ALL =
      Arrays.asList(FOLDER, BYTES, AGE, POWER_SAFE, DISK_BYTES, STEERING, QUEUE);

  private JournalSettings() {}
}
