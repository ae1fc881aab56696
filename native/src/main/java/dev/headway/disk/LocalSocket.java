package dev.headway.disk;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A Unix socket whose messages stay whole, and may carry an open file. Thread-safe, and deaf to
 * interrupts. A name that starts with a slash is a path, and any other is abstract.
 */
public final class LocalSocket implements Closeable {
  /** The longest message. */
  public static final int MESSAGE_BYTES = Jni.MESSAGE_BYTES;

  private static final int MOST_NAMES = 10_000;
  private static final Map<Long, String> USER_NAMES = new ConcurrentHashMap<>();

  /** What has come. */
  public static final class Message {
    public final ByteBuffer bytes;

    /** A regular file that came with it, which the receiver must close. */
    public final @Nullable OpenFile file;

    private Message(ByteBuffer bytes, @Nullable OpenFile file) {
      this.bytes = bytes;
      this.file = file;
    }
  }

  private final Handle handle;
  private final String name;

  private LocalSocket(long fd, String name) {
    this.handle = new Handle(fd, "The socket " + name, value -> Jni.close((int) value));
    this.name = name;
  }

  /** Listens for any user. At a path, it replaces a socket on which nobody listens. */
  public static LocalSocket listen(String name) throws IOException {
    return open(name, true);
  }

  /** Connects at once, or not at all. */
  public static LocalSocket connect(String name) throws IOException {
    return open(name, false);
  }

  private static LocalSocket open(String name, boolean listens) throws IOException {
    NativeLibrary.requireLoaded();
    int fd = Jni.socket(name.getBytes(NativeText.CHARSET), listens);
    return new LocalSocket(check(listens ? "listen on" : "connect to", name, fd), name);
  }

  /** Waits for a connection, until this is closed. */
  public LocalSocket accept() throws IOException {
    return new LocalSocket(check("accept on", name, handle.call(Jni::accept)), name);
  }

  /** Whether the other end is root's or this process's own user's. */
  public boolean isPeerRootOrSelf() throws IOException {
    long uid = peerId();
    return uid == 0 || uid == Jni.ownUser();
  }

  /** The user at the other end, as the kernel knows it; its number if it has no name. */
  public String peerUser() throws IOException {
    long uid = peerId();
    String known = USER_NAMES.get(uid);
    if (known != null) {
      return known;
    }
    byte[] text = NativeText.buffer();
    Jni.userName(uid, text);
    String user = NativeText.read(text);
    if (USER_NAMES.size() < MOST_NAMES && !user.equals(Long.toString(uid))) {
      USER_NAMES.put(uid, user);
    }
    return user;
  }

  /** The number of that user. */
  public long peerId() throws IOException {
    return check("find the user of", name, handle.call(Jni::peer));
  }

  /** Sends a message that is not empty. It fails rather than wait. */
  public void send(byte[] message) throws IOException {
    check("send on", name, handle.call(fd -> Jni.send(fd, message, -1)));
  }

  /** The same, with a file that stays open here too. */
  public void send(byte[] message, OpenFile file) throws IOException {
    if (file.isBorrowed()) {
      throw new IOException("Cannot pass on " + file + ", as it shares its owner's write errors");
    }
    int fd = (int) handle.acquire();
    try {
      check("send on", name, file.call(passed -> Jni.send(fd, message, passed)));
    } finally {
      handle.release();
    }
  }

  /**
   * Waits for a message.
   *
   * @throws EOFException if the other end is closed
   * @throws SocketTimeoutException if none came in time
   */
  public Message receive(Duration patience) throws IOException {
    byte[] bytes = new byte[MESSAGE_BYTES];
    int[] passed = {-1};
    long length = handle.call(fd -> Jni.receive(fd, bytes, (int) patience.toMillis(), passed));
    if (length > 0) {
      return new Message(
          ByteBuffer.wrap(bytes, 0, (int) length),
          passed[0] < 0 ? null : new OpenFile(passed[0], "another process's file", false));
    }
    if (passed[0] >= 0) {
      Jni.close(passed[0]);
    }
    if (length == -Jni.ETIMEDOUT) {
      throw new SocketTimeoutException("The socket " + name + " is silent");
    }
    check("receive on", name, length);
    throw new EOFException("The socket " + name + " was closed");
  }

  /** Also ends the calls that other threads are in. */
  @Override
  public void close() {
    try {
      Jni.shutdown((int) handle.acquire());
    } catch (IOException closedBefore) {
      return;
    }
    handle.release();
    handle.close();
  }

  private static long check(String verb, String name, long result) throws IOException {
    if (result < 0) {
      throw new IOException(
          "Cannot " + verb + " the socket " + name + ": " + NativeText.error(result));
    }
    return result;
  }
}
