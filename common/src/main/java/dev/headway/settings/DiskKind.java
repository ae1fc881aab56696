package dev.headway.settings;

/** Whether a volume's disk seeks, and so is scheduled. */
public enum DiskKind {
  /** As sysfs says. */
  AUTO,
  HDD,
  SSD
}
