package dev.headway.settings;

/** Whether a volume's disk seeks, and so is scheduled. */
public enum DiskKind {
  /** As the disk behaves, and as sysfs says until that is known. */
  AUTO,
  HDD,
  SSD
}
