package dev.headway.client;

import java.io.IOException;
import org.apache.hadoop.fs.PositionedReadable;

/** Positional reads that take a priority. In a JVM without the agent they are ordinary reads. */
@SuppressWarnings("try")
public final class PriorityReads {
  private PriorityReads() {}

  /** As {@link PositionedReadable#read(long, byte[], int, int)}. */
  public static int read(
      PositionedReadable in,
      long position,
      byte[] buffer,
      int offset,
      int length,
      Priority priority)
      throws IOException {
    try (PriorityScope scope = PriorityScope.open(priority)) {
      return in.read(position, buffer, offset, length);
    }
  }

  /** As {@link PositionedReadable#readFully(long, byte[], int, int)}. */
  public static void readFully(
      PositionedReadable in,
      long position,
      byte[] buffer,
      int offset,
      int length,
      Priority priority)
      throws IOException {
    try (PriorityScope scope = PriorityScope.open(priority)) {
      in.readFully(position, buffer, offset, length);
    }
  }
}
