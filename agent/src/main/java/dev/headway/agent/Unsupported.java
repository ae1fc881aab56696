package dev.headway.agent;

/** Why a feature cannot be used in a class loader. */
final class Unsupported extends Exception {
  private static final long serialVersionUID = 1L;

  Unsupported(String reason) {
    super(reason);
  }
}
