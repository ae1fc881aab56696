package dev.headway.bench;

import java.util.List;

/** The kinds of modelled drive. Their figures are in drive/src/kinds.c. */
public enum DriveKind {
  SATA("a 7200 rpm SATA disk with a write cache"),
  SATA_DRAIN("a 7200 rpm SATA disk that empties its write cache before a read"),
  NO_CACHE("a 7200 rpm SATA disk with its cache off"),
  STRIPE("a stripe over four 7200 rpm disks"),
  NETWORK("a network volume with a fixed latency and a limit on speed");

  private final String description;

  DriveKind(String description) {
    this.description = description;
  }

  /** The kind that has this name on the command line. */
  public static DriveKind named(String name) {
    return Names.find("drive", name, "choose from", List.of(values()), Names::of);
  }

  /** A short phrase for reports. */
  public String description() {
    return description;
  }

  /** The name that {@code --drive} takes. */
  @Override
  public String toString() {
    return Names.of(this);
  }
}
