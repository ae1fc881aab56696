package dev.headway.local;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;

/** The answer to an {@link Ask}: the offset at which to ask again, or one of these numbers. */
public final class Answer {
  /** The turn has not come yet. It is sent every {@link #WAIT_PERIOD}, before the real answer. */
  public static final long WAIT = -1;

  /** This file takes no turns. */
  public static final long NOT_THIS_FILE = -2;

  /** No file of its filesystem does, for now. */
  public static final long NOT_THIS_DISK = -3;

  public static final Duration WAIT_PERIOD = Duration.ofMillis(500);

  private Answer() {}

  public static byte[] toBytes(long answer) {
    return ByteBuffer.allocate(Long.BYTES).putLong(answer).array();
  }

  /** Reads a message from the DataNode. */
  public static long parse(ByteBuffer message) throws IOException {
    if (message.remaining() < Long.BYTES) {
      throw new IOException("the answer is from another release");
    }
    return message.getLong();
  }
}
