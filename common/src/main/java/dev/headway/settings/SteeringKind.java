package dev.headway.settings;

import java.util.Locale;

/** Which of the sync journal's logs take records. */
public enum SteeringKind {
  /** The SSD's alone. */
  SSD,
  /** Hard disks' too, while the SSD's queue is long. */
  MIOS_D,
  /** Hard disks' also whenever they would write fast. */
  MIOS_E;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
