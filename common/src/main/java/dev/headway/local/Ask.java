package dev.headway.local;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A process asks whether it may go on with a file. Each file has a connection of its own, whose
 * first message carries the descriptor and whose end closes it, so a process that dies leaves
 * nothing. The DataNode does the I/O, so no process ever holds the disk. See {@link Answer}.
 */
public final class Ask {
  /** Further than any file goes, and far from overflowing. */
  public static final long MOST_OFFSET = 1L << 60;

  private static final int VERSION = 1;

  /** What the process does with the file. */
  public enum Kind {
    /** It reads, and may read on. */
    READ,
    /** It sends a range that it knows, as a shuffle does. */
    SEND,
    WRITE
  }

  public final Kind kind;

  /** A client name with its tag, as in HDFS. */
  public final String client;

  /** Whose work the process says that it is. */
  public final String user;

  /** The next byte to read, or the first that was written. */
  public final long offset;

  /** The end of the range that is read or sent, or of what has been written. */
  public final long end;

  /** From {@link #offset} to here, a read needs no disk. */
  public final long cachedEnd;

  public Ask(Kind kind, String client, String user, long offset, long end, long cachedEnd) {
    this.kind = kind;
    this.client = client;
    this.user = user;
    this.offset = offset;
    this.end = end;
    this.cachedEnd = cachedEnd;
  }

  /** Reads a message from any process. */
  public static Ask parse(ByteBuffer message) throws IOException {
    DataInputStream in =
        new DataInputStream(new ByteArrayInputStream(message.array(), 0, message.limit()));
    int version = in.readUnsignedByte();
    int kind = in.readUnsignedByte();
    if (version != VERSION || kind >= Kind.values().length) {
      throw new IOException("the request is from another release");
    }
    Ask ask =
        new Ask(
            Kind.values()[kind],
            in.readUTF(),
            in.readUTF(),
            in.readLong(),
            in.readLong(),
            in.readLong());
    if (ask.offset < 0
        || Math.min(ask.end, ask.cachedEnd) < ask.offset
        || Math.max(ask.end, ask.cachedEnd) > MOST_OFFSET) {
      throw new IOException("the request names no range of a file");
    }
    return ask;
  }

  public byte[] toBytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeByte(VERSION);
    out.writeByte(kind.ordinal());
    out.writeUTF(client);
    out.writeUTF(user);
    out.writeLong(offset);
    out.writeLong(end);
    out.writeLong(cachedEnd);
    return bytes.toByteArray();
  }
}
