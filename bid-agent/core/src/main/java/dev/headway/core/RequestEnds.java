package dev.headway.core;

import java.util.concurrent.TimeUnit;

/**
 * Where recent requests ended, and how long their streams had run by then.
 *
 * <p>Every read comes here, cached or not, so this is a table of fixed size that allocates nothing
 * and touches little memory. It keeps hashes: a false match only misjudges one read's readahead.
 */
final class RequestEnds {
  /** HBase's reads overlap by a block header, and scans skip a little. */
  private static final int AREA_BITS = 12;

  /** Neighbouring areas share a bucket, so that a look for all three mostly needs only one. */
  private static final int AREAS_IN_BUCKET_BITS = 4;

  private static final long MEMORY_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final int BUCKET_BITS = 11;
  private static final int WAYS = 4;
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  // An entry's fields. A run of 0 bytes marks a free one.
  private static final int KEY = 0;
  private static final int BYTES = 1;
  private static final int AT_NANOS = 2;
  private static final int FIELDS = 3;

  private final long[] table = new long[(WAYS * FIELDS) << BUCKET_BITS];

  /** Removes the run that ended at or near this offset, and returns its length; 0 if none did. */
  long claim(String client, long blockId, long offset, long nowNanos) {
    long stream = streamOf(client, blockId);
    long area = offset >> AREA_BITS;
    for (long near = area - 1; near <= area + 1; near++) {
      int bucket = bucketOf(stream, near);
      for (int at = bucket; at < bucket + WAYS * FIELDS; at += FIELDS) {
        long bytes = table[at + KEY] == stream + near ? liveBytes(at, nowNanos) : 0;
        if (bytes > 0) {
          table[at + BYTES] = 0;
          return bytes;
        }
      }
    }
    return 0;
  }

  /** In a full bucket the shortest run makes room, so random reads do not push streams out. */
  void remember(String client, long blockId, long endOffset, long runBytes, long nowNanos) {
    long stream = streamOf(client, blockId);
    long area = endOffset >> AREA_BITS;
    int bucket = bucketOf(stream, area);
    int chosen = bucket;
    for (int at = bucket; at < bucket + WAYS * FIELDS; at += FIELDS) {
      if (table[at + KEY] == stream + area) {
        chosen = at;
        break;
      }
      if (goesBefore(at, chosen, nowNanos)) {
        chosen = at;
      }
    }
    table[chosen + KEY] = stream + area;
    table[chosen + BYTES] = runBytes;
    table[chosen + AT_NANOS] = nowNanos;
  }

  private boolean goesBefore(int entry, int other, long nowNanos) {
    long longerBy = liveBytes(entry, nowNanos) - liveBytes(other, nowNanos);
    return longerBy == 0 ? table[entry + AT_NANOS] - table[other + AT_NANOS] < 0 : longerBy < 0;
  }

  private long liveBytes(int entry, long nowNanos) {
    return nowNanos - table[entry + AT_NANOS] < MEMORY_NANOS ? table[entry + BYTES] : 0;
  }

  private static long streamOf(String client, long blockId) {
    return mix(mix(blockId) + client.hashCode());
  }

  private static int bucketOf(long stream, long area) {
    long hash = mix(stream + (area >> AREAS_IN_BUCKET_BITS));
    return (int) (hash >>> (Long.SIZE - BUCKET_BITS)) * WAYS * FIELDS;
  }

  private static long mix(long value) {
    long product = value * GOLDEN_RATIO;
    return (product ^ (product >>> Integer.SIZE)) * GOLDEN_RATIO;
  }
}
