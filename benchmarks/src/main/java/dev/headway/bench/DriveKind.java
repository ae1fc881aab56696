package dev.headway.bench;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.stream.Stream;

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
    for (DriveKind kind : values()) {
      if (kind.toString().equals(name)) {
        return kind;
      }
    }
    String names = Stream.of(values()).map(DriveKind::toString).collect(joining(", "));
    throw new IllegalArgumentException("there is no drive '" + name + "': choose from " + names);
  }

  /** A short phrase for reports. */
  public String description() {
    return description;
  }

  /** The name that {@code --drive} takes. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
