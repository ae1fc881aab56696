package dev.headway.settings;

/** What the tenants' weights divide. */
public enum Charge {
  TIME,
  BYTES
}
