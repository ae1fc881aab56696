package dev.headway.bench.faults;

import static dev.headway.bench.faults.SeededFile.KIB;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Bulk work that keeps a disk busy for as long as its workers run. */
final class Streams {
  static final int STEP_BYTES = 64 * KIB;

  private Streams() {}

  /** Reads a replica from the disk over and over, and counts the bytes. */
  static AtomicLong read(Workers workers, Replica replica, String tag) {
    AtomicLong received = new AtomicLong();
    workers.start(
        random -> {
          replica.files().evict();
          try (Replica.Connection connection = replica.connect()) {
            Replica.Reply reply = connection.stream(tag, 0);
            for (long at = 0; at < replica.bytes() && !workers.stopping(); at += STEP_BYTES) {
              reply.read(STEP_BYTES);
              received.addAndGet(STEP_BYTES);
            }
          }
        });
    return received;
  }

  /** Keeps a disk saturated with a tenant for each replica, and returns once all are served. */
  static void saturate(Workers workers, List<Replica> replicas) throws IOException {
    List<AtomicLong> received =
        replicas.stream()
            .map(replica -> read(workers, replica, "p=low,t=bulk" + replicas.indexOf(replica)))
            .toList();
    for (AtomicLong bytes : received) {
      workers.awaitRounds(bytes, 1);
    }
  }

  /** Writes one file until the workers stop, and counts the bytes. */
  static AtomicLong write(Workers workers, SeededFile file, FSDataOutputStream stream) {
    AtomicLong written = new AtomicLong();
    workers.start(
        random -> {
          try (stream) {
            while (!workers.stopping()) {
              file.write(stream, written.get(), STEP_BYTES);
              written.addAndGet(STEP_BYTES);
            }
          }
        });
    return written;
  }
}
