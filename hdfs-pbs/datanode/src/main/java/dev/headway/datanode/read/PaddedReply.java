package dev.headway.datanode.read;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * Ends the reply to a read request whose first bytes went while it waited for the disk.
 *
 * <p>A reply is a length and a protobuf message, which tells of the checksums on the disk and so is
 * not known in advance. A padded one has a fixed length, and starts with a field that Hadoop's
 * protocol does not have and every protobuf reader skips. A second such field takes up the room
 * that Hadoop's own message leaves.
 */
public final class PaddedReply extends OutputStream {
  /** Ample for an error that names paths, and half of what libhdfs++ takes. */
  private static final int MESSAGE_BYTES = 8192;

  /** Field 2047, the last with a tag of two bytes, as a run of bytes. */
  private static final int PADDING_TAG = 2047 << 3 | 2;

  /** Every number that is written here lies from 128 to 16383, and so takes two bytes. */
  private static final int NUMBER_BYTES = 2;

  private static final int LEAST_NUMBER = 128;

  /** The bytes with which every padded reply starts. */
  static final byte[] START = start();

  private final OutputStream out;
  private final KeepAlive keepAlive;
  private final int sentBytes;
  private final ByteArrayOutputStream hadoops = new ByteArrayOutputStream();

  private PaddedReply(OutputStream out, KeepAlive keepAlive, int sentBytes) {
    this.out = out;
    this.keepAlive = keepAlive;
    this.sentBytes = sentBytes;
  }

  /** The stream to which Hadoop should write its reply, and then flush it. */
  public static OutputStream ifBegun(OutputStream out, KeepAlive keepAlive) {
    int sentBytes = keepAlive.settle();
    return sentBytes == 0 && !keepAlive.isBroken()
        ? out
        : new PaddedReply(out, keepAlive, sentBytes);
  }

  @Override
  public void write(int value) {
    hadoops.write(value);
  }

  @Override
  public void flush() throws IOException {
    keepAlive.checkConnection();
    ByteBuffer message = ByteBuffer.wrap(hadoops.toByteArray());
    hadoops.reset();
    if (message.hasRemaining()) {
      out.write(padded(message).array(), sentBytes, NUMBER_BYTES + MESSAGE_BYTES - sentBytes);
    }
    out.flush();
  }

  private static ByteBuffer padded(ByteBuffer message) throws IOException {
    // Hadoop's own length goes. Each of its bytes but the last has the top bit set.
    boolean inLength = true;
    while (inLength) {
      inLength = message.get() < 0;
    }
    ByteBuffer reply = ByteBuffer.allocate(NUMBER_BYTES + MESSAGE_BYTES).put(START);
    int paddingBytes = reply.remaining() - 2 * NUMBER_BYTES - message.remaining();
    if (paddingBytes < LEAST_NUMBER) {
      throw new IOException("Cannot send an error of " + message.remaining() + " bytes");
    }
    return pad(reply, paddingBytes).put(message);
  }

  private static byte[] start() {
    ByteBuffer start = ByteBuffer.allocate(3 * NUMBER_BYTES + LEAST_NUMBER);
    return pad(putNumber(start, MESSAGE_BYTES), LEAST_NUMBER).array();
  }

  private static ByteBuffer pad(ByteBuffer into, int bytes) {
    return putNumber(putNumber(into, PADDING_TAG), bytes).put(new byte[bytes]);
  }

  private static ByteBuffer putNumber(ByteBuffer into, int number) {
    return into.put((byte) (number | 0x80)).put((byte) (number >> 7));
  }
}
