package dev.headway.bench.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.headway.bench.replay.trace.Trace;
import dev.headway.bench.replay.trace.Units;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlkparseTextTest {
  @TempDir Path folder;

  private final StringWriter out = new StringWriter();
  private final BlkparseText text = new BlkparseText(out);

  private void add(String name, int cpu, String time, String request) throws IOException {
    text.add(
        "%16s-%-7d [%03d] ..... %12s: block_bio_queue: 7,0 %s [%s]"
            .formatted(name, 4242, cpu, time, request, name));
  }

  private Trace replayed() throws IOException {
    return Trace.read(
        List.of(Files.writeString(folder.resolve("trace"), out.toString())), null, Units.UNNAMED);
  }

  @Test
  void eventsBecomeQueueLinesThatCountTimeFromTheFirst() throws IOException {
    add("DataXceiver for", 1, "100.999999", "RA 2048 + 256");
    add("kworker/u8:1", 0, "101.250000", "W 4096 + 8");
    add("jbd2/loop0-8", 1, "101.249990", "FWS 0 + 0");
    add("fstrim", 1, "103.000000", "DS 8192 + 64");

    assertThat(out.toString().lines())
        .containsExactly(
            "  7,0    1        1     0.000000000  4242  Q  RA 2048 + 256 [DataXceiver for]",
            "  7,0    0        1     0.250001000  4242  Q   W 4096 + 8 [kworker/u8:1]",
            "  7,0    1        2     0.250001000  4242  Q FWS [jbd2/loop0-8]",
            "  7,0    1        3     2.000001000  4242  Q  DS 8192 + 64 [fstrim]");
    assertThat(text.totals()).isEqualTo(new BlkparseText.Totals(2, 128 << 10, 4096, 2.000001));
    try (Trace trace = replayed()) {
      assertThat(trace.requests()).isEqualTo(2);
      assertThat(trace.leftOut()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a-1 [000] 9.0", "] W 1 + 1 [", "caf\u00e9\u0085", ""})
  void aThreadsNameIsNeverTakenForAField(String name) throws IOException {
    add(name, 0, "5.000000", "R 16 + 8");

    assertThat(out.toString()).contains(" 4242  Q   R 16 + 8 [").matches("[ -~]*\n");
    try (Trace trace = replayed()) {
      assertThat(trace.startBytes()).isEqualTo(8192);
      assertThat(trace.bytes()).isEqualTo(4096);
    }
  }

  @Test
  void aTraceWithGapsIsRefused() {
    assertThatIOException()
        .isThrownBy(() -> text.add("CPU:1 [LOST 17 EVENTS]"))
        .withMessageContaining("dropped trace events");
    assertThatIOException()
        .isThrownBy(() -> text.add("something new"))
        .withMessageContaining("cannot read this line");
  }
}
