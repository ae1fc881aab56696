package dev.headway.bench.harness;

import java.util.List;

/**
 * What a scenario needs of the machine.
 *
 * @param freeGib on each hard disk
 * @param ssd whether it makes use of --ssd
 * @param drives how many modelled drives it makes, if it is given no disk
 * @param driveOptions further options of {@code modelled-drive} for those
 */
public record Needs(
    int memoryGib, int freeGib, boolean ssd, int drives, List<String> driveOptions) {
  /** One ordinary drive, and no SSD. */
  public Needs(int memoryGib, int freeGib) {
    this(memoryGib, freeGib, false, 1, List.of());
  }
}
