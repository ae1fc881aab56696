package dev.headway.doctor;

import dev.headway.disk.Disk;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What sysfs says of a drive and its features. */
record Drive(
    String name,
    String model,
    boolean rotational,
    @Nullable String writeCache,
    @Nullable String kernelScheduler,
    boolean ata,
    Feature ncqPriority,
    Feature durationLimits) {

  /** How far a drive and the kernel are with a feature. */
  enum Feature {
    ENABLED,
    SUPPORTED,
    UNSUPPORTED,
    /** The kernel is too old to say. */
    UNKNOWN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Drive of(Disk disk) {
    // Every translation of SCSI to ATA gives this vendor.
    boolean ata = disk.attribute("device/vendor").orElse("").equals("ATA");
    Optional<String> ncq =
        disk.attribute("device/ncq_prio_supported")
            .or(() -> disk.attribute("device/sas_ncq_prio_supported"));
    return new Drive(
        disk.name(),
        disk.attribute("device/model").orElse(""),
        disk.isRotational(),
        disk.writeCache().orElse(null),
        disk.kernelScheduler().orElse(null),
        ata,
        feature(disk.ncqPriorityEnabled(), ncq, ata),
        feature(
            disk.durationLimitsEnabled(),
            disk.attribute("device/cdl_supported"),
            disk.attribute("device/scsi_level").isPresent()));
  }

  /** The same drive, once IDENTIFY has shown that it has NCQ priority. */
  Drive identified() {
    return ncqPriority == Feature.ENABLED
        ? this
        : new Drive(
            name,
            model,
            rotational,
            writeCache,
            kernelScheduler,
            ata,
            Feature.SUPPORTED,
            durationLimits);
  }

  private static Feature feature(boolean enabled, Optional<String> supported, boolean possible) {
    if (enabled) {
      return Feature.ENABLED;
    }
    return supported
        .map(flag -> flag.equals("1") ? Feature.SUPPORTED : Feature.UNSUPPORTED)
        .orElse(possible ? Feature.UNKNOWN : Feature.UNSUPPORTED);
  }
}
