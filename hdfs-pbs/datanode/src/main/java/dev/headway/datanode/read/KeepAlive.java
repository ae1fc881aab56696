package dev.headway.datanode.read;

import dev.headway.datanode.disk.ReadClock;
import dev.headway.datanode.disk.WaitingClient;
import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one request's client from timing out while we make it wait. A DataNode cannot know that
 * time-out, and after one in mid-block Hadoop's erasure-coded read returns wrong bytes.
 *
 * <p>A socket's time-out starts anew with each byte, and the first bytes of whatever Hadoop sends
 * next need no disk: a packet's header, or the start of a {@link PaddedReply}. So those go early,
 * one at a time, and Hadoop then leaves them out. That costs no seek and takes no data.
 *
 * <p>{@link KeepAlives} sends them, since a write can block and the waiting thread may be granted
 * the disk at any moment. All other calls come from the request's thread.
 */
public final class KeepAlive implements WaitingClient {
  private final KeepAlives sender;
  private final LongSupplier clock;
  private final AtomicBoolean queued = new AtomicBoolean();

  private @Nullable OutputStream out;
  private byte[] spare = PaddedReply.START;
  private boolean mayLeave;
  private int spareFrom;
  private int spareBytes = PaddedReply.START.length;

  /** Null until the request first waits for what it is to send next. */
  private volatile @Nullable Silence silence;

  /** The disk that the request is waiting for, or null. Setting it publishes the fields above. */
  private volatile @Nullable ReadClock awaited;

  private volatile @Nullable IOException failure;

  /** {@code reply} is where Hadoop is yet to answer the request; null if it needs no answer. */
  public KeepAlive(KeepAlives sender, LongSupplier clock, @Nullable OutputStream reply) {
    this.sender = sender;
    this.clock = clock;
    this.out = reply;
  }

  /** Says that the client has another replica, and so is not to be kept through a short stall. */
  public void mayLeave() {
    mayLeave = true;
  }

  /** Says where the packets go. */
  public void packetsTo(OutputStream packets) {
    out = packets;
  }

  /** Says that Hadoop's next bytes are these, which stay as they are until {@link #settle}. */
  public void next(byte[] buffer, int from, int bytes) {
    spare = buffer;
    spareFrom = from;
    spareBytes = bytes;
  }

  @Override
  public long cover(ReadClock disk) {
    long nowNanos = clock.getAsLong();
    Silence current = silence;
    if (current == null) {
      current = new Silence(spareBytes, nowNanos);
      silence = current;
    }
    if (awaited == null) {
      awaited = disk;
      sender.watch(this);
    }
    return current.waitLeftNanos(nowNanos);
  }

  /** Sends no more until the next wait. Never blocks. */
  public void pause() {
    if (awaited != null) {
      awaited = null;
      sender.forget(this);
    }
  }

  /**
   * Gives the connection back to Hadoop, and returns how many of its next bytes have gone. This
   * waits for a write that is under way.
   */
  public int settle() {
    Silence ended = silence;
    if (ended == null) {
      return 0;
    }
    pause();
    synchronized (this) {
      silence = null;
      return ended.sentBytes();
    }
  }

  boolean isBroken() {
    return failure != null;
  }

  /**
   * Throws if a byte could not be sent, after which nobody knows what the client has had. Hadoop
   * takes any other type of exception for a fault of the block.
   */
  public void checkConnection() throws SocketException {
    IOException cause = failure;
    if (cause != null) {
      SocketException broken = new SocketException("The client has gone: " + cause);
      broken.initCause(cause);
      throw broken;
    }
  }

  /** Whether the caller is to see to a {@link #sendByte}. Never blocks. */
  boolean claimIfDue() {
    return dueSilence() != null && queued.compareAndSet(false, true);
  }

  /** Sends the next spare byte if it is still due, and says whether it did. */
  synchronized boolean sendByte() {
    try {
      Silence due = dueSilence();
      if (due == null || out == null) {
        return false;
      }
      out.write(spare[spareFrom + due.sentBytes()]);
      out.flush();
      due.byteSent(clock.getAsLong());
      return true;
    } catch (IOException | RuntimeException e) {
      failure = e instanceof IOException ? (IOException) e : new IOException(e);
      return false;
    } finally {
      queued.set(false);
    }
  }

  /** The client of a disk that has stalled is left to time out and go elsewhere, as on stock. */
  private @Nullable Silence dueSilence() {
    ReadClock disk = awaited;
    Silence current = silence;
    long nowNanos = clock.getAsLong();
    return disk != null
            && current != null
            && failure == null
            && current.isByteDue(nowNanos)
            && !disk.isStalled(nowNanos)
            && !(mayLeave && disk.condition().isStalled())
        ? current
        : null;
  }
}
