package dev.headway.bench.replay.trace;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceTest {
  /** What every sample holds: microseconds, direction, offset and length. */
  private static final List<String> REQUESTS =
      List.of("0 R 1048576+4096", "3000000 R 512+512", "2000000 W 8192+65536");

  private static final String BLKPARSE =
      """
        8,16   0        1     0.500000000   697  A   R 2048 + 8 <- (8,17) 0
        8,16   0        2     0.500000000   697  Q  RA 2048 + 8 [Block reader 1]
        8,16   0        3     0.500001000   697  G  RA 2048 + 8 [java]
        8,16   0        4     0.500002000   697  P   N [java]
        8,16   0        5     0.500003000   697 UT   N [java] 1
        8,16   0        0     0.500003500     0  m   N cfq697S / insert_request
        8,16   0        6     0.500004000   697  D  RA 2048 + 8 (    2000) [java]
        8,16   1        1     0.510000000     0  C  RA 2048 + 8 [0]
        8,16   1        2     2.500000000   698  Q  WS 16 + 128 [jbd2/sdb1-8]
        8,16   1        3     2.600000000   698  Q FWS [jbd2/sdb1-8]
        8,16   1        4     2.700000000   698  Q  DS 4096 + 2048 [fstrim]
        8,16   1        5     2.800000000   699  D   R 36 (12 00 00 00 24 00 ..) [smartd]
        8,16   0        7     3.500000000   697  Q  RM 1 + 1 [java]
      """;

  private static final String SUMMARY =
      """
      java (697)
       Reads Queued:           2,        4KiB\t Writes Queued:           0,        0KiB
       Allocation wait:        0        \t Allocation wait:         0
      CPU0 (8,16):
       Read Dispatches:        1,        4KiB\t Write Dispatches:        0,        0KiB
       Read depth:             1        \t Write depth:             0
       PC Reads Queued:        0,        0KiB\t PC Writes Queued:        0,        0KiB
       PC Read Disp.:          1,        0KiB\t PC Write Disp.:          0,        0KiB
       IO unplugs:             0        \t Timer unplugs:           1

      Total (8,16):
      Throughput (R/W): 1KiB/s / 0KiB/s
      Events (8,16): 12 entries
      Skips: 0 forward (0 -   0.0%)
      Input file sdb.blktrace.0 added
      """;

  private static final String FTRACE =
      """
      # tracer: nop
      cpus=2
       Block reader 1-697   [001] ..... 5000.500000: block_bio_queue: 8,16 RA 2048 + 8 [Block reader 1]
       Block reader 1-697   [001] d..1. 5000.500004: block_rq_issue: 8,16 RA 4096 () 2048 + 8 be,0,4 [java]
               <idle>-0     [001] ..s.  5000.500009: block_rq_complete: 8,16 FF () 18446744073709551615 + 0 [0]
               <idle>-0     [001] d...  5000.600000: sched_switch: prev_comm=swapper/1 prev_pid=0
          jbd2/sdb1-8-698   (  698) [000] .... 5002.500000: block_bio_queue: 8,16 WS 16 + 128 [jbd2/sdb1-8]
          jbd2/sdb1-8-698   [000] 5002.600000: block_bio_queue:      8,16 FWS 0 + 0 [jbd2/sdb1-8]
                <...>-697   [001] ..... 5003.500000: block_bio_queue: 8,16 RM 1 + 1 [java]
      """;

  private static final String PERF_SCRIPT =
      """
        Block reader 1   697 [001]  5000.500000: block:block_rq_insert: 8,16 RA 4096 () 2048 + 8 [java]
           jbd2/sdb1-8 698/698 [000]  5002.500000: block:block_rq_insert: 8,16 WS 65536 () 16 + 128 [jbd2]
                  java   697 [001]  5003.500000: block:block_rq_insert: 8,16 RM 512 () 1 + 1 [java]
      """;

  private static final String BIOSNOOP =
      """
      TIME(s)     COMM           PID     DISK      T SECTOR     BYTES  QUE(ms) LAT(ms)
      0.500000    Block reader 1 697     sdb       R 2048       4096      0.01    8.10
      0.700000    kworker/23:1   9126              R 18446744073709551615 0 0.00 0.61
      Possibly lost 12 samples
      2.500000                   0       sdb       W 16         65536     0.01   12.40
      3.500000    java           697     sdb       R 1          512       0.01    0.90
      """;

  private static final String MSR =
      """
      128166372003061629,hm,0,Read,1048576,4096,1201
      128166372023061629,hm,0,Write,8192,65536,900
      128166372033061629,hm,0,Read,512,512,77
      """;

  @TempDir Path folder;

  static Stream<String> samples() {
    return Stream.of(
        BLKPARSE,
        BLKPARSE + "  8,16 0 0 3.6 0 1,0 m N throtl\n",
        BLKPARSE.replaceAll("(\\+ \\d+) [\\[(].*", "$1"),
        FTRACE,
        PERF_SCRIPT,
        BIOSNOOP,
        MSR,
        "Timestamp,Hostname,DiskNumber,Type,Offset,Size,ResponseTime\n" + MSR,
        "0,2048,4096,r,0.55\n0,16,65536,W,2.55,extra\n0,1,512,R,3.55\n",
        "7,R,1048576,4096,1577808000000626\n7,W,8192,65536,1577808002000626\n"
            + "7,R,512,512,1577808003000626\n",
        "1538323200,2048,8,0,1283\n1538323202,16,128,1,1283\n1538323203,1,1,0,1283\n",
        "Timestamp,Offset,Size,IOType,VolumeID\n0,2048,8,0,1\n2,16,128,1,1\n3,1,1,0,1\n",
        "0.25 0 2048 8 1\n2000.25  0 16 128 0\n3000.25\t0\t1\t1\t1b\n",
        "time devno blkno bcount flags\n0 0 2048 8 1\n2000 0 16 128 0\n3000 0 1 1 1\n",
        "Timestamp,Response,IOType,LUN,Offset,Size\n1455592568.1,0.2,R,2,1048576,4096\n"
            + "1455592570.1,,W,2,8192,65536\n1455592571.1,0.2,R,2,512,512\n",
        "op,Size (sectors),LBA,Time (µs),pid\nread,8,2048,5,1\nWRITE,128,16,2000005,2\n"
            + "r,1,1,3000005,1\n",
        "time_s,op,lba,bytes,latency\n0,R,2048,4096,n/a\n1,FLUSH\n,discard,-1,\n1,W,-1,0\n"
            + "2,W,16,65536\n3,R,1,512,\n",
        "TIME(s),T,SECTOR,BYTES\n0,R,2048,4096\n2,W,16,65536\n3,R,1,512\n",
        "#time,lba,size,rw\n0,2048,8,R\n2,16,128,W\n3,1,1,R\n",
        "time,lba,size,is_write\n0,2048,4096,0\n2,16,65536,true\n3,1,512,0\n",
        "sep=;\n\"time_s\";\"offset\";\"bytes\";\"op\";\n0,5;1048576;4096;\"R\";\n;;;;\n"
            + "2,5; 8192 ;65536;W;\n3,5;512;512;R;\n",
        "time\top\tsector\tsectors\n2025-01-31 23:59:59\tR\t2048\t8\n"
            + "2025-02-01T00:00:01Z\tW\t16\t128\n2025-02-01T01:00:02+01:00\tR\t1\t1\n",
        "time_ms,action,rwbs,sector,blocks\n0,Q,RA,2048,8\n1,C,RA,2048,8\n3000,Q,R,1,1\n"
            + "2000,Q,WS,16,128\n");
  }

  @ParameterizedTest
  @MethodSource("samples")
  void everyFormatGivesTheSameRequestsHoweverItWasSaved(String text) throws IOException {
    assertThat(requests(text.getBytes(UTF_8))).isEqualTo(REQUESTS);
    for (String saved :
        List.of(
            text.replace("\n", "\r\n"),
            text.replace("\n", "\r"),
            "\n \n" + text.replace("\n", "\n\n"),
            text.stripTrailing(),
            text.replace(' ', '\u00a0'),
            "\ufeff" + text,
            "Trace of disk 2, from the night run\n" + text + "# end\n")) {
      assertThat(requests(saved.getBytes(UTF_8))).as(saved).isEqualTo(REQUESTS);
    }
    assertThat(requests(text.getBytes(UTF_16))).isEqualTo(REQUESTS);
    assertThat(requests(gzip(text.getBytes(UTF_8)))).isEqualTo(REQUESTS);
  }

  @Test
  void blkparsesHeaderAndSummaryChangeNothing() throws IOException {
    String header = "Dev CPU Seq Time PID Action RWBS Sector Size Process\n";
    String saved = "Input file sdb.blktrace.1 added\n" + header + BLKPARSE + SUMMARY;
    assertThat(requests(saved.getBytes(UTF_8))).isEqualTo(REQUESTS);
  }

  @Test
  void bzip2AndJoinedGzipFilesAreReadToTheEnd() throws IOException {
    ByteArrayOutputStream bzip2 = new ByteArrayOutputStream();
    try (OutputStream out = new BZip2CompressorOutputStream(bzip2)) {
      out.write(MSR.getBytes(UTF_8));
    }
    assertThat(requests(bzip2.toByteArray())).isEqualTo(REQUESTS);
    byte[] part = gzip("time_s,op,lba,sectors\n0,R,0,8\n".getBytes(UTF_8));
    assertThat(requests(ArrayUtils.addAll(part, part))).hasSize(2);
  }

  @Test
  void processesSyncWritesAndWhatIsLeftOutAreKnown() throws IOException {
    try (Trace trace =
        Trace.read(
            List.of(Files.writeString(folder.resolve("t"), BLKPARSE)), null, Units.UNNAMED)) {
      Arrivals reads = trace.reads();
      Arrival write = trace.writes().next();
      assertThat(reads.next().process())
          .isEqualTo(reads.next().process())
          .isNotEqualTo(write.process());
      assertThat(write.operation()).isEqualTo(Operation.SYNC_WRITE);
      assertThat(trace.leftOut()).isEqualTo(2);
      assertThat(trace.notes()).isEmpty();
    }
  }

  @Test
  void aTraceWithoutQueueEventsIsReplayedFromItsEarliestStage() throws IOException {
    String text = "8,0 0 1 0.1 0 C R 64 + 8 [0]\n8,0 0 2 0.2 5 D W 8 + 8 [dd]\n";
    try (Trace trace =
        Trace.read(List.of(Files.writeString(folder.resolve("t"), text)), null, Units.UNNAMED)) {
      assertThat(requests(trace)).containsExactly("0 W 4096+4096");
      assertThat(trace.notes()).singleElement().asString().contains("its D events");
    }
  }

  @Test
  void devicesLieEndToEndUnlessOneIsChosen() throws IOException {
    List<Path> file = List.of(Files.writeString(folder.resolve("t"), "1,0,512,r,0\n0,0,512,r,1\n"));
    try (Trace all = Trace.read(file, null, Units.UNNAMED);
        Trace one = Trace.read(file, "1", Units.UNNAMED)) {
      assertThat(requests(all)).containsExactly("0 R 1048576+512", "1000000 R 0+512");
      assertThat(all.notes()).anyMatch(note -> note.contains("--device with one of '0', '1'"));
      assertThat(requests(one)).containsExactly("0 R 0+512");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Trace.read(file, "sda", Units.UNNAMED))
        .withMessageContaining("no request for --device 'sda', but for '0', '1'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "sdb", "sdb.blktrace.1.gz", "sdb.blktrace.0 sdb.blktrace.1.gz"})
  void theFilesOfAllCpusAreMergedInEitherByteOrder(String names) throws IOException {
    for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
      ByteBuffer first = ByteBuffer.allocate(48 * 3 + 16).order(order);
      record(first, 1, 0x0400_0001, 0, 0, 16);
      record(first, 10, 0x0011_0001, 1, 512, 0);
      record(first, 9, 0x0012_0101, 16, 65536, 0);
      ByteBuffer second = ByteBuffer.allocate(48 * 3).order(order);
      record(second, 7, 0x0811_0001, 2048, 4096, 0);
      record(second, 8, 0x0081_0008, 2048, 4096, 0);
      record(second, 8, 0x2012_0001, 0, 4096, 0);
      Files.write(folder.resolve("sdb.blktrace.0"), first.array());
      Files.write(folder.resolve("sdb.blktrace.1.gz"), gzip(second.array()));
      Files.write(folder.resolve("sdb.blktrace.2"), new byte[0]);
      try (Trace trace =
          Trace.read(
              Stream.of(names.split(" ")).map(folder::resolve).toList(), "8,16", Units.UNNAMED)) {
        assertThat(requests(trace)).isEqualTo(REQUESTS);
      }
    }
  }

  @Test
  void aDamagedBinaryFileNamesTheRecord() {
    ByteBuffer bytes = ByteBuffer.allocate(48 * 2);
    record(bytes, 1, 0x0011_0001, 0, 512, 0);
    assertRefused(bytes.array(), "record 2, at byte 48: it lacks blktrace's magic");
    assertRefused(Arrays.copyOf(bytes.array(), 60), "head -c 48");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          8,0 0 1 0.1 5 Q R 8 + 8 [dd]~~garbage               | line 3: expected device, CPU
          8,0 0 1 0.1 5 Q R 8 + 8 [dd]~8,0 0 2 0.2 5 Q R 8 + 1| line 2: the file ends in its size
          8,0 0 1 0.1 5 Q R 8 + 8 [dd]~8,0 0 2 0.2 5 Q R 8~   | line 2: expected 'RWBS SECTOR + COUNT
          8,0 0 1 0.x 5 Q R 8 + 8 [dd]~8,0 0 2 0.2 5 P N [dd] | line 1: expected device, CPU
          0,8,512,r,0.1~0,x8,512,r,0.2                        | line 2: the place 'x8' is not a number
          0,8,512,r,0.1~0,5%d,512,r,0.2                       | line 2: the place '5%d' is not a number
          0,x8,512,r,0.1~0,8,512,r,0.2                        | line 1: it is in no known format
          0,8,512,r,0.1~0,-8,512,r,0.2                        | line 2: the place '-8' is negative
          0,8,512,r,0.1~0,8,512,q,0.2                         | line 2: the operation 'q' is not R or W
          0,8,512,r,0.1~0,8,512,r                             | line 2: its field for time is empty
          0,8,512,r,0.1~0,8,512,r,NaN                         | line 2: the time 'NaN' is neither
          0,8,512,r,0.1~0,8,512,r,1e999999999                 | line 2: the time
          0,8,512,r,0.1~0,8,512,r,999999999.0                 | line 2: its time is over 3650 days
          0,8,2000000000,r,0.1                                | line 1: a request has at most 1 GiB
          0,999999999999999,512,r,0.1                         | line 1: the request ends past 256 TiB
          0,99999999999999999999,512,r,0.1                    | is too large
          1.28166E+17,hm,0,Read,512,512,7                     | line 1: the time '1.28166E+17' has lost
          time_s,op,lba,bytes~0,R,1,024,512                   | line 2: a row of CSV with a header does
          time_s,op,lba,bytes~0,1,8,512                       | line 2: the operation 1 could be either
          time_s,op,lba,bytes~#DIV/0!,R,8,512~0,R,8,512       | line 2: the time '#DIV/0!' is neither
          when,op,lba,bytes~0,R,8,512                         | line 1: the header has no column for the time
          time_s,op,lba,bytes~0,R,8,512~Total,,,512           | line 3: its field for sector is empty
          1.281.663;hm;0;Read;1.048.576;4.096;1.201~1;hm;0;Read;0;512;7 | line 1: the size '4.096' has a
          time_s,op,lba,bytes~0,,8,512                        | the operation is blank in every row
          time,op,lba,bytes~0,R,8,512~250000,R,8,512          | would lie 250000 s apart: give --time-unit
          time_s,op,lba,bytes                                 | holds no read or write
          ""                                                  | holds no read or write
          Dear diary                                          | line 1: it is in no known format
          """)
  void whatIsUnreadableIsNamed(String text, String message) {
    assertRefused(text.replace("~", "\r\n").getBytes(UTF_8), message);
  }

  @Test
  void filesThatAreNotTracesAreRefused() throws IOException {
    assertRefused(new byte[] {'P', 'K', 3, 4, 0, 0}, "unpack");
    assertRefused("1".repeat(20_000).getBytes(UTF_8), "line 1: it is longer than 16384");
    assertRefused(Arrays.copyOf(gzip(MSR.getBytes(UTF_8)), 40), "cannot be read");
    assertRefused("0,8,512,r,0\n\u001b[2J".getBytes(UTF_8), "'?[2J'");
  }

  private static void record(
      ByteBuffer to, long seconds, int action, long sector, int bytes, int payload) {
    to.putInt(0x65617407).putInt(0).putLong(seconds * 1_000_000_000).putLong(sector).putInt(bytes);
    to.putInt(action).putInt(697).putInt(8 << 20 | 16).putInt(0).putShort((short) 0);
    to.putShort((short) payload).put(new byte[payload]);
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  private void assertRefused(byte[] content, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> requests(content))
        .withMessageStartingWith(folder.resolve("trace").toString())
        .withMessageContaining(message);
  }

  private List<String> requests(byte[] content) throws IOException {
    try (Trace trace =
        Trace.read(List.of(Files.write(folder.resolve("trace"), content)), null, Units.UNNAMED)) {
      return requests(trace);
    }
  }

  static List<String> requests(Trace trace) throws IOException {
    List<String> all = new ArrayList<>();
    for (Arrivals arrivals : List.of(trace.reads(), trace.writes())) {
      for (Arrival next = arrivals.next(); next != null; next = arrivals.next()) {
        String direction = next.operation() == Operation.READ ? " R " : " W ";
        all.add(
            next.timeNanos() / 1000 + direction + next.offsetBytes() + "+" + next.lengthBytes());
      }
    }
    return all;
  }
}
