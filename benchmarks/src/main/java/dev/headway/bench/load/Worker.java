package dev.headway.bench.load;

import dev.headway.bench.Wait;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.load.StreamLog.Meter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Does one {@link Stream}'s reads or writes, and keeps what it reads out of the page cache. */
public final class Worker {
  static final String OUTPUT = "/bulk/output";
  static final long OUTPUT_BYTES = 512L << 20;

  private static final int READER_CALL_BYTES = 64 * 1024;

  // The workloads of the paper on adaptive deficit round robin.
  private static final int REQUEST_BYTES = 32 * 1024;
  private static final int STRIDE_BYTES = REQUEST_BYTES + 16 * 1024;
  private static final int PENDING = 16;

  private static final Duration EVICT_EVERY = Duration.ofMillis(500);

  private record Place(int file, long offset) {}

  private final DistributedFileSystem hdfs;
  private final Stream stream;
  private final int number;
  private final BooleanSupplier stop;
  private final Meter meter;
  private final List<BlockFiles> blocks = new ArrayList<>();

  // For the kinds that have one thread.
  private long waitingSinceNanos;

  /** The volumes are searched for the files that it must evict. */
  public Worker(
      DistributedFileSystem hdfs,
      Stream stream,
      int number,
      List<Path> volumes,
      BooleanSupplier stop)
      throws IOException {
    this.hdfs = hdfs;
    this.stream = stream;
    this.number = number;
    this.stop = stop;
    this.meter = new Meter(number);
    for (PatternFile file : stream.files()) {
      blocks.add(BlockFiles.of(hdfs, file.path(), volumes));
    }
  }

  /** What it has moved so far. */
  public long bytes() {
    return new StreamLog(meter.ticks()).bytes();
  }

  Meter meter() {
    return meter;
  }

  /** Its threads' work until the load stops. A writer deletes all but this many of its files. */
  public List<IORunnable> loops(long keptFiles) throws IOException {
    return switch (stream.kind()) {
      case READER -> List.of(this::read);
      case WRITER -> List.of(() -> write(keptFiles));
      case SEQUENTIAL -> List.of(this::readWithoutPause);
      case LOCAL -> local();
      case RANDOM -> random();
    };
  }

  // Every pass comes from the disk, and nothing that was read ahead for a pass is thrown away.
  private void read() throws IOException {
    for (int file = 0; !stop.getAsBoolean(); file = next(file)) {
      blocks.get(file).evict();
      readFile(stream.files().get(file), READER_CALL_BYTES);
    }
  }

  // Evicting a file takes tens of milliseconds, in which a lone stream would leave the disk idle.
  private void readWithoutPause() throws IOException {
    for (int file = 0; !stop.getAsBoolean(); file = next(file)) {
      BlockFiles following = blocks.get(next(file));
      CompletableFuture<Void> evicted =
          CompletableFuture.runAsync(() -> Uncheck.run(following::evict));
      readFile(stream.files().get(file), REQUEST_BYTES);
      evicted.join();
    }
  }

  private void readFile(PatternFile file, int callBytes) throws IOException {
    byte[] buffer = new byte[callBytes];
    waitingSinceNanos = System.nanoTime();
    try (InputStream in = file.open(hdfs)) {
      for (long offset = 0; offset < file.bytes() && !stop.getAsBoolean(); ) {
        int read = in.read(buffer);
        if (read < 0) {
          throw new IOException(file.path() + " ends early, at offset " + offset);
        }
        progress(read);
        file.check(offset, buffer, read);
        offset += read;
      }
    }
  }

  private void write(long keptFiles) throws IOException {
    String prefix = OUTPUT + "/" + number + "-";
    for (long file = 0; !stop.getAsBoolean(); file++) {
      waitingSinceNanos = System.nanoTime();
      new PatternFile(prefix + file, OUTPUT_BYTES).write(hdfs, stop, this::progress);
      progress(0); // Closing waits for the last acks.
      if (file >= keptFiles) {
        hdfs.delete(new org.apache.hadoop.fs.Path(prefix + (file - keptFiles)), false);
      }
    }
  }

  private void progress(int bytes) {
    long now = System.nanoTime();
    meter.add(waitingSinceNanos, now, bytes);
    waitingSinceNanos = now;
  }

  // Positional reads, as the client turns a short seek into a skip that the DataNode never sees.
  private List<IORunnable> local() throws IOException {
    long perFile = stream.files().get(0).bytes() / STRIDE_BYTES;
    AtomicLong tickets = new AtomicLong();
    return pending(
        () -> {
          long ticket = tickets.getAndIncrement();
          int file = (int) (ticket / perFile % blocks.size());
          if (ticket % perFile == perFile / 2) {
            blocks.get(next(file)).evict();
          }
          return new Place(file, ticket % perFile * STRIDE_BYTES);
        });
  }

  // The checksums stay cached, so that a read is one request to the disk.
  private List<IORunnable> random() throws IOException {
    long perFile = stream.files().get(0).bytes() / REQUEST_BYTES;
    for (BlockFiles file : blocks) {
      file.checksums().load();
    }
    Random random = new Random(number);
    List<IORunnable> loops =
        new ArrayList<>(
            pending(
                () ->
                    new Place(
                        random.nextInt(blocks.size()), random.nextLong(perFile) * REQUEST_BYTES)));
    loops.add(
        () -> {
          while (!stop.getAsBoolean()) {
            Wait.pause(EVICT_EVERY);
            for (BlockFiles file : blocks) {
              file.data().evict();
            }
          }
        });
    return loops;
  }

  private List<IORunnable> pending(IOSupplier<Place> places) throws IOException {
    List<FSDataInputStream> inputs = new ArrayList<>();
    for (PatternFile file : stream.files()) {
      inputs.add(file.open(hdfs));
    }
    return Collections.nCopies(
        PENDING,
        () -> {
          byte[] buffer = new byte[REQUEST_BYTES];
          while (!stop.getAsBoolean()) {
            Place place = places.get();
            long since = System.nanoTime();
            inputs.get(place.file()).readFully(place.offset(), buffer);
            meter.add(since, System.nanoTime(), buffer.length);
            stream.files().get(place.file()).check(place.offset(), buffer, buffer.length);
          }
        });
  }

  private int next(int file) {
    return (file + 1) % blocks.size();
  }
}
