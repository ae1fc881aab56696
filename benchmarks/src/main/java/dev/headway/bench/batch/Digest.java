package dev.headway.bench.batch;

import java.util.Optional;
import java.util.zip.CRC32C;
import org.apache.hadoop.io.Text;

/** Sums up records in a way that does not depend on their order, and counts those out of order. */
final class Digest implements Records.Reader {
  private final CRC32C crc = new CRC32C();
  private final Text lastKey = new Text();
  private int lastFile;
  private long records;
  private long bytes;
  private long checksum;
  private long misplacedInFiles;
  private long misplacedFiles;

  @Override
  public void take(int file, Text key, Text value) {
    if (key.compareTo(lastKey) < 0) {
      if (file == lastFile) {
        misplacedInFiles++;
      } else {
        misplacedFiles++;
      }
    }
    lastKey.set(key);
    lastFile = file;
    crc.reset();
    crc.update(key.getBytes(), 0, key.getLength());
    crc.update(value.getBytes(), 0, value.getLength());
    checksum += crc.getValue();
    bytes += key.getLength() + value.getLength();
    records++;
  }

  long bytes() {
    return bytes;
  }

  /** Why these are not the input's records in order, if they are not. */
  Optional<String> faultAsSorted(Digest input, boolean acrossFiles) {
    long misplaced = misplacedInFiles + (acrossFiles ? misplacedFiles : 0);
    if (records != input.records) {
      return Optional.of("it has " + records + " records, and the input " + input.records);
    }
    if (checksum != input.checksum) {
      return Optional.of("its records' checksum is not the input's");
    }
    return misplaced > 0 ? Optional.of(misplaced + " keys are out of order") : Optional.empty();
  }
}
