package dev.headway.core.device;

/** One small read at a random place of a device, and what else the device did meanwhile. */
public final class ScatteredRead {
  /** What the kernel counted for the whole device during the read. */
  public static final class Meanwhile {
    /** In place of a time, where the kernel has not timed the read. */
    public static final long UNTIMED = -1;

    final long readNanos;
    final long otherRequests;
    final long bytes;
    final boolean alone;

    /**
     * Takes the differences of the kernel's counts.
     *
     * @param readNanos the time that the reads which ended had spent at the device
     * @param otherRequests how many ended, beside this one
     * @param alone whether the device had no other request at any time
     */
    public Meanwhile(long readNanos, long otherRequests, long bytes, boolean alone) {
      this.readNanos = readNanos;
      this.otherRequests = otherRequests;
      this.bytes = bytes;
      this.alone = alone;
    }
  }

  final String file;
  final long coldBytes;
  final long nanos;
  final Meanwhile meanwhile;

  /** {@code coldBytes} is the file's size, or 0 if the page cache shows recent use of the place. */
  public ScatteredRead(String file, long coldBytes, long nanos, Meanwhile meanwhile) {
    this.file = file;
    this.coldBytes = coldBytes;
    this.nanos = nanos;
    this.meanwhile = meanwhile;
  }
}
