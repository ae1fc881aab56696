package dev.headway.bench.parity;

import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.Stream;
import dev.headway.bench.load.Worker;
import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** What each row does with an HDFS client, as the threads of a {@link Pass}. */
final class RowLoad {
  private static final int MIB = 1 << 20;
  private static final int CALL_BYTES = 64 << 10;
  private static final int MOST_READ_BACK = 200;

  private final DistributedFileSystem hdfs;
  private final List<Path> folders;
  private final Pass pass;
  private final Queue<PatternFile> written = new ConcurrentLinkedQueue<>();

  /** The folders hold the DataNodes' volumes. */
  RowLoad(DistributedFileSystem hdfs, List<Path> folders, Pass pass) {
    this.hdfs = hdfs;
    this.folders = folders;
    this.pass = pass;
  }

  void add(Row row) throws IOException {
    switch (row) {
      case ONE_STREAM -> streams(Stream.Kind.SEQUENTIAL, 1);
      case FOUR_STREAMS -> streams(Stream.Kind.SEQUENTIAL, 4);
      // Each has one file, so it must evict that between two passes.
      case EIGHT_STREAMS -> streams(Stream.Kind.READER, 8);
      case RANDOM -> streams(Stream.Kind.RANDOM, 1);
      case BESIDE_OUTSIDE -> {
        add(Row.FOUR_STREAMS);
        for (PatternFile file : Row.OUTSIDE) {
          BlockFiles blocks = BlockFiles.of(hdfs, file.path(), folders).data();
          pass.repeat(1, () -> readOutside(blocks));
        }
      }
      case BURST -> pass.once(() -> write(400_000_000));
      case STRIDED -> preads(Row.LARGE, MIB, 2 * MIB);
      case BACKWARD -> preads(Row.LARGE, MIB / 4, -MIB / 4);
      // The stripes are so far apart that no DataNode's readahead holds the next one.
      case ERASURE_CODED -> preads(Row.CODED, 2 * MIB, 16 * MIB);
      case SMALL_WRITES -> pass.repeat(Row.SMALL_CLIENTS, () -> write(Row.SMALL_BYTES));
      case SMALL_READS -> smallReads();
      case HSYNC -> pass.repeat(200, this::writeAndSync);
      case HSYNC_BESIDE_HIGH -> {
        add(Row.HSYNC);
        pass.repeat(1, this::readHigh);
      }
    }
  }

  /** Reads back what was written: all files, or some from all over the pass. */
  void check() {
    List<PatternFile> files = new ArrayList<>(written);
    Collections.shuffle(files, new Random(1));
    files.stream().limit(MOST_READ_BACK).forEach(file -> pass.attempt(() -> file.verify(hdfs)));
  }

  private void streams(Stream.Kind kind, int count) throws IOException {
    int each = Row.LARGE.size() / count;
    for (int i = 0; i < count; i++) {
      Stream stream = new Stream(kind, "", Row.LARGE.subList(i * each, (i + 1) * each));
      Worker worker = new Worker(hdfs, stream, i, folders, pass::stopping);
      pass.count(worker::bytes);
      worker.loops(0).forEach(loop -> pass.repeat(1, loop));
    }
  }

  /** Reads a block's own file, so the DataNode knows nothing of it. */
  private void readOutside(BlockFiles blocks) throws IOException {
    blocks.evict();
    byte[] buffer = new byte[CALL_BYTES];
    for (Path path : blocks.paths()) {
      try (InputStream in = Files.newInputStream(path)) {
        for (int read = 0; read >= 0 && !pass.stopping(); read = in.read(buffer)) {
          pass.outsideBytes.add(read);
        }
      }
    }
  }

  /** Where a scan with this step reads. One with a negative step starts at the file's end. */
  static long[] offsets(long fileBytes, int bytes, int step) {
    long first = step > 0 ? 0 : fileBytes - bytes;
    return LongStream.iterate(first, at -> at >= 0 && at + bytes <= fileBytes, at -> at + step)
        .toArray();
  }

  private void preads(List<PatternFile> files, int bytes, int step) throws IOException {
    List<BlockFiles> blocks = new ArrayList<>();
    for (PatternFile file : files) {
      blocks.add(BlockFiles.of(hdfs, file.path(), folders));
    }
    byte[] buffer = new byte[bytes];
    pass.repeat(
        1,
        () -> {
          for (int i = 0; i < files.size() && !pass.stopping(); i++) {
            blocks.get(i).evict();
            scan(files.get(i), buffer, step);
          }
        });
  }

  private void scan(PatternFile file, byte[] buffer, int step) throws IOException {
    long[] offsets = offsets(file.bytes(), buffer.length, step);
    try (FSDataInputStream in = file.open(hdfs)) {
      for (int i = 0; i < offsets.length && !pass.stopping(); i++) {
        in.readFully(offsets[i], buffer);
        file.check(offsets[i], buffer, buffer.length);
        pass.bytes.add(buffer.length);
      }
    }
  }

  private void smallReads() throws IOException {
    for (int reader = 0; reader < Row.SMALL_CLIENTS; reader++) {
      BlockFiles blocks = BlockFiles.of(hdfs, Row.smallFolder(reader), folders);
      List<PatternFile> files = new ArrayList<>(Row.smallFiles(reader));
      Collections.shuffle(files, new Random(reader));
      pass.repeat(
          1,
          () -> {
            blocks.evict();
            for (int i = 0; i < files.size() && !pass.stopping(); i++) {
              files.get(i).verify(hdfs);
              pass.bytes.add(Row.SMALL_BYTES);
            }
          });
    }
  }

  private void write(long bytes) throws IOException {
    String path = newPath();
    new PatternFile(path, bytes).write(hdfs, pass::stopping, pass.bytes::add);
    if (!pass.stopping()) {
      written.add(new PatternFile(path, bytes));
    }
  }

  private void writeAndSync() throws IOException {
    String path = newPath();
    byte[] record = new byte[Row.RECORD_BYTES];
    long length = 0;
    // No file fills its block. A DataNode reserves room for whole ones, which must fit the disk.
    try (FSDataOutputStream out =
        hdfs.createFile(new org.apache.hadoop.fs.Path(path))
            .recursive()
            .blockSize(16 * MIB)
            .build()) {
      for (; !pass.stopping(); length += record.length) {
        PatternFile.fill(length, record, record.length);
        out.write(record);
        out.hsync();
        pass.bytes.add(record.length);
      }
    }
    written.add(new PatternFile(path, length));
  }

  private void readHigh() throws IOException {
    Random random = new Random(1);
    byte[] buffer = new byte[CALL_BYTES];
    for (long due = System.nanoTime(); !pass.stopping(); ) {
      PatternFile file = Row.LARGE.get(random.nextInt(Row.LARGE.size()));
      long offset = random.nextLong(file.bytes() / CALL_BYTES) * CALL_BYTES;
      try (FSDataInputStream in = file.open(hdfs)) {
        PriorityReads.readFully(in, offset, buffer, 0, buffer.length, Priority.HIGH);
      }
      file.check(offset, buffer, buffer.length);
      pass.highReads.increment();
      due += (long) (random.nextExponential() * 1e9);
      pass.awaitStop(due - System.nanoTime());
    }
  }

  private static String newPath() {
    return Row.OUTPUT + "/" + UUID.randomUUID();
  }
}
