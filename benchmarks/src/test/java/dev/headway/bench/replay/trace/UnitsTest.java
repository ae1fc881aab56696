package dev.headway.bench.replay.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitsTest {
  @TempDir Path folder;

  private Trace read(Units units, String... texts) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String text : texts) {
      files.add(Files.writeString(folder.resolve("t" + files.size()), text.replace('~', '\n')));
    }
    return Trace.read(files, null, units);
  }

  @ParameterizedTest
  @CsvSource({
    "0.5,                 2.5,                 s",
    "1700000000,          1700000002,          s",
    "1700000000000,       1700000002000,       ms",
    "1700000000000000,    1700000002000000,    us",
    "128166372003061629,  128166372023061629,  100ns",
    "1700000000000000000, 1700000002000000000, ns"
  })
  void timesWithNoUnitAreSecondsOrDates(String first, String last, String unit) throws IOException {
    try (Trace trace =
        read(Units.UNNAMED, "time,op,lba,bytes~" + first + ",R,0,512~" + last + ",R,0,512")) {
      assertThat(trace.spanNanos()).isEqualTo(2_000_000_000);
      assertThat(trace.notes().get(0)).containsPattern("read as " + unit + "[,.].* --time-unit");
    }
  }

  @ParameterizedTest
  @CsvSource({"2000000000000, 2000002000000", "50000000000000, 50000002000000"})
  void nanosecondsSinceBootAreRefusedUntilTheyAreNamed(long first, long last) throws IOException {
    String text = "timestamp,op,lba,bytes~" + first + ",R,0,512~" + last + ",R,0,512";

    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(Units.UNNAMED, text))
        .withMessageContaining("give --time-unit");
    try (Trace trace = read(Units.named("ns", null, null), text)) {
      assertThat(trace.spanNanos()).isEqualTo(2_000_000);
      assertThat(trace.notes()).noneMatch(note -> note.contains("unit"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'offset,size',         '2048,8',    1048576, 4096,   'Offsets have no unit, and were read as sectors'",
    "'offset,size',         '2056,4096', 1052672, 4096,   'Offsets have no unit, and were read as sectors'",
    "'offset,size',         '2048,4096', 2048,    4096,   'Sizes have no unit, and were read as bytes'",
    "'offset,size',         '10,180000', 10,      180000, 'Offsets have no unit, and were read as bytes'",
    "'offset,size_sectors', '2048,8',    2048,    4096,   'Offsets have no unit, and were read as bytes'",
    "'lba,size',            '1,520',     512,     266240, 'Sizes have no unit, and were read as sectors'",
    "'lba,size_bytes',      '1,8',       512,     8,      'not in bytes, give --size-unit'",
    "'byte_offset,bytes',   '8,4096',    8,       4096,   'not in bytes, give --offset-unit'"
  })
  void offsetsAndSizesAreWhatADiskCouldTake(
      String names, String row, long offsetBytes, long lengthBytes, String note)
      throws IOException {
    try (Trace trace =
        read(Units.UNNAMED, "time_s,op," + names + "~0,discard,3,99999999~0,R," + row)) {
      assertThat(trace.startBytes()).isEqualTo(offsetBytes);
      assertThat(trace.bytes()).isEqualTo(lengthBytes);
      assertThat(trace.notes()).anyMatch(each -> each.contains(note));
    }
  }

  @Test
  void optionsWinOverAFormatsUnitsUnlessThoseAreFixed() throws IOException {
    Units units = Units.named("µs", "4KiB", "bytes");
    try (Trace trace = read(units, "0 0 3 8 1~500 0 5 8 1")) {
      assertThat(List.of(trace.spanNanos(), trace.startBytes(), trace.bytes()))
          .containsExactly(500_000L, 12_288L, 16L);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(units, "8,0 0 1 0.1 5 Q R 8 + 8 [dd]"))
        .withMessageContaining("whose units are fixed");
  }

  @Test
  void theFilesOfOneTraceAreNeverReadInTwoUnits() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                read(Units.UNNAMED, "time_s,op,lba,size~0,R,0,8", "time_s,op,lba,size~1,R,8,1024"))
        .withMessageContaining("like bytes, and the file before it like sectors: give --size-unit");
  }

  @Test
  void manyTitlesDoNotCrowdOutTheNoteOnAUnit() throws IOException {
    StringBuilder text = new StringBuilder();
    for (char letter = 'a'; letter <= 'z'; letter++) {
      text.append("Title ").append(letter).append('~');
    }
    try (Trace trace = read(Units.UNNAMED, text + "time_s,op,lba,size~0,R,0,8")) {
      assertThat(trace.notes()).anyMatch(note -> note.contains("--size-unit"));
    }
  }
}
