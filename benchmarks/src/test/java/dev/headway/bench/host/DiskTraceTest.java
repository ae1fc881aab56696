package dev.headway.bench.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.LinuxFile.Extent;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiskTraceTest {
  // Two reads queue together and end in the other order. The disk then idles before a write. The
  // first line of each kind has an older kernel's form.
  private static final String TRACE =
      """
      # entries-in-buffer/entries-written: 8/8   #P:2
       java-1 [000] .....  5.000000: block_rq_issue: 8,0 RA 4096 () 2048 + 8 [java]
       java-2 [001] .....  5.001000: block_rq_issue: 8,0 R 8192 () 902048 + 16 be,0,4 [java]
       <idle>-0 [000] ..s1.  5.010000: block_rq_complete: 8,0 R () 902048 + 16 [0]
       <idle>-0 [001] ..s1.  5.025000: block_rq_complete: 8,0 RA () 2048 + 8 be,0,4 [0]
       jbd2-3 [000] .....  5.900000: block_rq_issue: 8,0 FF 0 () 0 + 0 none,0,0 [jbd2]
       <idle>-0 [000] ..s1.  5.900100: block_rq_complete: 8,0 FF () 18446744073709551615 + 0 none,0,0 [0]
       jbd2-3 [000] .....  6.000000: block_rq_issue: 8,0 WS 4096 () 2064 + 8 be,0,3 [jbd2]
       <idle>-0 [000] ..s1.  6.002000: block_rq_complete: 8,0 WS () 2064 + 8 be,0,3 [0]
      """;

  @Test
  void aCommandIsChargedNeitherForItsWaitInTheQueueNorForIdleTime() throws IOException {
    assertThat(DiskTrace.parse(TRACE, 2048 * 512))
        .containsExactly(
            new Command(5_010_000_000L, 9_000_000, 900_000 * 512, 8192, false, false),
            new Command(5_025_000_000L, 15_000_000, 0, 4096, false, true),
            new Command(6_002_000_000L, 2_000_000, 8192, 4096, true, false));
  }

  @Test
  void aFlushIsChargedByBytesToTheWritesSinceTheLastOne() throws IOException {
    String trace =
        """
         a-1 [000] .....  1.000000: block_rq_issue: 8,0 W 4096 () 0 + 8 [a]
         a-1 [000] .....  1.000000: block_rq_issue: 8,0 W 12288 () 8 + 24 [a]
         a-1 [000] .....  1.001000: block_rq_complete: 8,0 W () 0 + 8 [0]
         a-1 [000] .....  1.002000: block_rq_complete: 8,0 W () 8 + 24 [0]
         a-1 [000] .....  1.010000: block_rq_issue: 8,0 FF 0 () 0 + 0 [a]
         b-2 [000] .....  1.011000: block_rq_issue: 8,0 R 4096 () 64 + 8 [b]
         a-1 [000] .....  1.050000: block_rq_complete: 8,0 FF () 18446744073709551615 + 0 [0]
         a-1 [000] .....  1.050000: block_rq_complete: 8,0 WS () 0 + 0 [0]
         b-2 [000] .....  1.055000: block_rq_complete: 8,0 R () 64 + 8 [0]
         a-1 [000] .....  1.060000: block_rq_issue: 8,0 FF 0 () 0 + 0 [a]
         a-1 [000] .....  1.061000: block_rq_complete: 8,0 FF () 18446744073709551615 + 0 [0]
        """;

    assertThat(DiskTrace.parse(trace, 0))
        .extracting(Command::serviceNanos)
        .containsExactly(11_000_000L, 31_000_000L, 5_000_000L);
  }

  @Test
  void aFootprintHasOnlyTheReadsInItsExtents() throws IOException {
    List<Command> commands = DiskTrace.parse(TRACE, 2048 * 512);

    assertThat(new Footprint(List.of(new Extent(0, 900_000 * 512))).readBytes(commands))
        .isEqualTo(4096);
  }

  @Test
  void aTraceThatLostEventsIsRefused() {
    assertThatIOException()
        .isThrownBy(() -> DiskTrace.parse(TRACE.replace("8/8", "8/9"), 0))
        .withMessageContaining("lost events");
  }
}
