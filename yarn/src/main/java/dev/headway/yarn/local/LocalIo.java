package dev.headway.yarn.local;

import dev.headway.client.internal.Notices;
import dev.headway.disk.NativeLibrary;
import dev.headway.disk.OpenFile;
import dev.headway.local.Ask;
import dev.headway.threads.DaemonThreads;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.WritableByteChannel;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Has a JVM's calls on jobs' files wait for their turns. The JDK still makes each call, so a fault
 * here changes only when that happens. In a NodeManager, only Netty's transfers are looked at.
 */
public final class LocalIo extends FileCalls {
  /** Waits on behalf of event loops. A file has one wait at a time, and the files are bounded. */
  private static final Executor WAITERS =
      Executors.newCachedThreadPool(new DaemonThreads("headway-local"));

  /** A copy between files is paced in steps of this size. */
  private static final long COPY_BYTES = 1 << 20;

  private static volatile @Nullable LocalIo running;

  private interface Step {
    long take() throws IOException;
  }

  private final DataNodeLine line;
  private final boolean inContainer;
  private final OpenFiles files = new OpenFiles();

  /** Set while this thread makes calls of our own. */
  private final ThreadLocal<Boolean> inside = ThreadLocal.withInitial(() -> false);

  /** The channel on which this thread makes a piece of a transfer. */
  private final ThreadLocal<FileChannel> ownTransfer = new ThreadLocal<>();

  private volatile boolean loaded;
  private volatile boolean off;

  private LocalIo(DataNodeLine line, boolean inContainer) {
    this.line = line;
    this.inContainer = inContainer;
  }

  /** Begins to listen to the JDK's calls. */
  static void start(String socketName, Set<String> daemonUsers, boolean inContainer) {
    LocalIo io =
        new LocalIo(new DataNodeLine(socketName, daemonUsers, System::nanoTime), inContainer);
    running = io;
    io.listen();
  }

  /** Whether Hadoop must leave reading ahead in this file to the turns. */
  public static boolean readsAhead(@Nullable FileDescriptor file) throws IOException {
    LocalIo io = running;
    return io != null
        && file != null
        && (io.inContainer || EventLoop.isWriting())
        && io.load()
        && io.line.mayServe(OpenFile.device(file));
  }

  @Override
  protected void reading(FileDescriptor theirs, String path, long position, long length) {
    LocalFile file = inContainer ? follow(theirs, path) : null;
    if (file != null) {
      attempt(
          file,
          () -> {
            long offset = position == CURRENT ? OpenFile.position(theirs) : position;
            long end = offset + length;
            while (offset < end) {
              offset = awaitClear(file, theirs, Ask.Kind.READ, offset, end);
            }
            return offset;
          });
    }
  }

  @Override
  protected void writing(FileDescriptor theirs, String path) {
    LocalFile file = inContainer ? follow(theirs, path) : null;
    if (file != null) {
      attempt(
          file,
          () -> {
            file.awaitWrite(theirs);
            return 0;
          });
    }
  }

  @Override
  protected long transferring(
      FileChannel channel,
      FileDescriptor theirs,
      String path,
      long position,
      long length,
      WritableByteChannel target)
      throws IOException {
    boolean blocks =
        !(target instanceof SelectableChannel) || ((SelectableChannel) target).isBlocking();
    boolean inLoop = EventLoop.isWriting();
    boolean looked = ownTransfer.get() != channel && (blocks ? inContainer && !inLoop : inLoop);
    LocalFile file = looked && position < Ask.MOST_OFFSET ? follow(theirs, path) : null;
    if (file == null) {
      return NOT_TRANSFERRED;
    }
    long end = position + Math.min(length, Ask.MOST_OFFSET - position);
    if (inLoop) {
      long clearEnd = attempt(file, () -> clearOrPark(file, theirs, position, end));
      return clearEnd > position ? move(channel, position, Math.min(end, clearEnd), target) : 0;
    }
    // Programs rely on a blocking transfer being whole, so it is made here, piece by piece.
    long offset = position;
    boolean whole = true;
    while (whole && offset < end) {
      long from = offset;
      long clearEnd = attempt(file, () -> awaitClear(file, theirs, Ask.Kind.SEND, from, end));
      long pieceEnd = Math.min(Math.min(end, clearEnd), from + COPY_BYTES);
      if (target instanceof FileChannel) {
        // An empty write has the target wait for its own turns.
        target.write(ByteBuffer.allocate(0));
      }
      offset += move(channel, from, pieceEnd, target);
      whole = offset == pieceEnd;
    }
    return offset - position;
  }

  @Override
  protected void closing(FileDescriptor theirs, String path) {
    if (loaded && mayBeJobs(path)) {
      files.close(theirs);
    }
  }

  private long move(FileChannel channel, long offset, long end, WritableByteChannel target)
      throws IOException {
    ownTransfer.set(channel);
    try {
      return channel.transferTo(offset, end - offset, target);
    } finally {
      ownTransfer.remove();
    }
  }

  private static long awaitClear(
      LocalFile file, FileDescriptor theirs, Ask.Kind kind, long offset, long end)
      throws IOException {
    long clearEnd = file.clearEnd(theirs, offset, end);
    return clearEnd > offset ? clearEnd : file.awaitRead(theirs, kind, offset, end);
  }

  private long clearOrPark(LocalFile file, FileDescriptor theirs, long offset, long end)
      throws IOException {
    CompletableFuture<?> turn = file.turn;
    if (turn == null || turn.isDone()) {
      long clearEnd = file.clearEnd(theirs, offset, end);
      if (clearEnd > offset) {
        return clearEnd;
      }
      turn =
          CompletableFuture.supplyAsync(
              () -> attempt(file, () -> file.awaitRead(theirs, Ask.Kind.SEND, offset, end)),
              WAITERS);
      file.turn = turn;
    }
    EventLoop.await(turn);
    return offset;
  }

  /** After a failure, the program may go as far as it likes. */
  private long attempt(LocalFile file, Step step) {
    inside.set(true);
    try {
      return step.take();
    } catch (IOException closedOrNoRegularFile) {
      file.giveUp();
    } catch (RuntimeException | Error e) {
      file.giveUp();
      Notices.suppressed(e);
    } finally {
      inside.set(false);
    }
    return Long.MAX_VALUE;
  }

  /** A container's own folder is its working directory. */
  private static boolean mayBeJobs(String path) {
    return !path.startsWith("/") || path.contains("/usercache/");
  }

  /** Null for a file that takes no turns. */
  private @Nullable LocalFile follow(FileDescriptor theirs, String path) {
    if (off || !mayBeJobs(path) || inside.get()) {
      return null;
    }
    LocalFile known = files.find(theirs);
    if (known != null) {
      return known;
    }
    inside.set(true);
    try {
      Owner byPath = inContainer ? null : Owner.ofPath(path);
      if ((!inContainer && byPath == null) || !load()) {
        return null;
      }
      Supplier<Owner> owner = byPath == null ? Owner::ofContainer : () -> byPath;
      return files.add(theirs, new LocalFile(line, owner, OpenFile.device(theirs)));
    } catch (IOException closed) {
      return null;
    } catch (RuntimeException | Error e) {
      Notices.suppressed(e);
      return null;
    } finally {
      inside.set(false);
    }
  }

  private boolean load() {
    if (!loaded && !off) {
      try {
        NativeLibrary.load(null);
        loaded = true;
      } catch (IOException | LinkageError e) {
        off = true;
        Notices.once("local files take no turns: " + e.getMessage());
      }
    }
    return loaded;
  }
}
