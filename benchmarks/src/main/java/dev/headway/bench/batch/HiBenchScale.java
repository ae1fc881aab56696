package dev.headway.bench.batch;

import dev.headway.bench.jobs.Input;
import java.util.Locale;

/** The sizes of HiBench's scale profiles. */
public enum HiBenchScale {
  TINY(32_000L, 32_000L, 32_000L, 16, 1),
  SMALL(320_000_000L, 3_200_000L, 3_200_000L, 32, 10),
  LARGE(3_200_000_000L, 320_000_000L, 32_000_000L, 64, 10),
  HUGE(32_000_000_000L, 3_200_000_000L, 320_000_000L, 256, 100);

  private final long wordcountBytes;
  private final long sortBytes;
  private final long terasortRows;
  private final int dfsioFiles;
  private final int dfsioFileMib;

  HiBenchScale(
      long wordcountBytes, long sortBytes, long terasortRows, int dfsioFiles, int dfsioFileMib) {
    this.wordcountBytes = wordcountBytes;
    this.sortBytes = sortBytes;
    this.terasortRows = terasortRows;
    this.dfsioFiles = dfsioFiles;
    this.dfsioFileMib = dfsioFileMib;
  }

  /** Throws IllegalArgumentException for an unknown name. */
  public static HiBenchScale named(String name) {
    for (HiBenchScale scale : values()) {
      if (scale.label().equalsIgnoreCase(name.strip())) {
        return scale;
      }
    }
    throw new IllegalArgumentException(
        "there is no scale '" + name + "': use tiny, small, large or huge");
  }

  /** Its name in HiBench. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The jobs that HiBench lacks take wordcount's size. */
  long bytes(JobKind job) {
    return switch (job) {
      case SORT -> sortBytes;
      case TERASORT -> terasortRows * Input.ROW_BYTES;
      case DFSIO, DFSIO_WRITE -> (long) dfsioFiles * dfsioFileMib << 20;
      default -> wordcountBytes;
    };
  }

  int dfsioFiles() {
    return dfsioFiles;
  }
}
