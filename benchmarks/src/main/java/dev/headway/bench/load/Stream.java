package dev.headway.bench.load;

import java.util.List;

/**
 * One closed-loop worker of a bulk load, with an HDFS client of its own as a task would have.
 *
 * @param tenant its client's {@code headway.tenant}, or empty for none
 * @param files what it reads, all of one size
 */
public record Stream(Kind kind, String tenant, List<PatternFile> files) {
  /** How it uses the disk. */
  public enum Kind {
    /** Reads its files in turn, 64 KiB a call, and evicts each just before it opens it. */
    READER,
    /** Writes new files. */
    WRITER,
    /** Reads two or more files in turn, 32 KiB a call, and never pauses to evict one. */
    SEQUENTIAL,
    /** Keeps 16 positional reads of 32 KiB pending, each 16 KiB after the one before. */
    LOCAL,
    /** Keeps 16 positional reads of 32 KiB pending, at random places in its files. */
    RANDOM
  }

  /** A reader with no tenant. */
  public static Stream reader(List<PatternFile> files) {
    return new Stream(Kind.READER, "", files);
  }

  /** A writer with no tenant. */
  public static Stream writer() {
    return new Stream(Kind.WRITER, "", List.of());
  }
}
