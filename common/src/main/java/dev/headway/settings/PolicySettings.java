package dev.headway.settings;

import static dev.headway.client.internal.Setting.Trait.DATANODE;
import static dev.headway.client.internal.Setting.Trait.REGIONSERVER;

import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Where servers and the command find the cluster's policy. {@link Settings} lists these too. */
public final class PolicySettings {
  public static final Setting<Optional<String>> FOLDER =
      new Setting<>(
          "headway.policy.folder",
          "/headway/policy",
          Forms::hdfsFolderOrOff,
          "The folder in HDFS that holds the policy. With `off`, a server goes by its files alone.",
          DATANODE,
          REGIONSERVER);

  public static final Setting<Duration> POLL =
      new Setting<>(
          "headway.policy.poll",
          "10s",
          text -> Values.time(text, "250ms", "60m"),
          "How often a server lists that folder, from 250ms to 60m.",
          DATANODE,
          REGIONSERVER);

  static final List<Setting<?>> ALL = Collections.unmodifiableList(Arrays.asList(FOLDER, POLL));

  private PolicySettings() {}
}
