package dev.headway.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class DataNodeStatusTest {
  private static final String FORMAT_1 =
      """
    {"format": 1, "release": "0.1.0", "uptime_seconds": 1.5, "mode": "on", "mode_from": "settings",
     "mode_problem": null, "settings": {"headway.floor": "10%"}, "bad_settings": [],
     "refused_change": null, "awaiting_restart": ["headway.turns"], "placement_off": [],
     "counters": {"HighReads": 7}, "fallbacks": {"a reason": 2},
     "set_aside": [{"folder": "/a/b", "replicas": 1}], "slow_reads": ["a line"],
     "jobs": [{"name": "j", "title": "Sort", "user": "u", "queue": "root.q",
       "rank": 1, "tenant": "t", "rule": "", "size_from": "splits",
       "size_bytes": 9, "moved_bytes": 4, "moved_here_bytes": 2, "remaining_bytes": 5,
       "outrun": false}],
     "volumes": [{"folder": "/a", "disk": "sda", "read_path": "plain", "reason": "r"},
       {"folder": "/c", "disk": "sda", "read_path": "plain", "write_cache": "write back",
        "kernel_scheduler": "bfq", "reason": "r"},
       {"folder": "/b", "reason": "it is not on a hard disk"}],
     "other_datanodes": [{"disk": "sda", "pid": 12}],
     "disks": [{"name": "sda", "busy_seconds_total": 0.5, "streams": 2,
       "priorities": [{"name": "normal"}, {"name": "high", "read_bytes_total": 5000000000}],
       "tenants": [{"name": "t", "weight": 1.0}],
       "outside": [{"pid": 7, "name": "dd", "user": "root", "gives_way": false},
         {"pid": 8, "name": "tar", "user": "root", "tenant": "b", "bytes_per_second": 9,
          "gives_way": true}]}]}
    """;

  @Test
  void aDocumentIsWrittenAsItWasRead() throws IOException {
    DataNodeStatus status = DataNodeStatus.parse(FORMAT_1).orElseThrow();
    ObjectMapper json = new ObjectMapper();

    assertThat(json.readTree(status.toJson().toString())).isEqualTo(json.readTree(FORMAT_1));
    assertThat(status.count(Counter.HIGH_READS)).isEqualTo(7);
    assertThat(status.disks.get(0).high().get(Figure.READ)).isEqualTo(5e9);
  }

  @Test
  void keysOfALaterReleaseAreIgnoredAndMissingOnesAreEmpty() throws IOException {
    String later =
        """
      {"format": 1, "new": {"a": []}, "jobs": null, "volumes": [{"folder": "/a", "new": 1}],
       "disks": [{"name": "sda", "new": ["x"], "streams": 3}]}
      """;
    DataNodeStatus status = DataNodeStatus.parse(later).orElseThrow();

    assertThat(status.jobs).isEmpty();
    assertThat(status.volumes.get(0).folder).isEqualTo("/a");
    assertThat(status.disks.get(0).get(Figure.STREAMS)).isEqualTo(3);
    assertThat(status.disks.get(0).has(Figure.WAITERS)).isFalse();
  }

  @Test
  void anotherFormatIsNotRead() throws IOException {
    assertThat(DataNodeStatus.parse("{\"format\": 2, \"disks\": 1}")).isEmpty();
  }

  @Test
  void aFailureSaysNothingOfModesOrDisks() {
    DataNodeStatus status = new DataNodeStatus();
    status.failure = "no library";

    assertThat(status.toJson().fieldNames())
        .toIterable()
        .containsExactly("format", "release", "uptime_seconds", "failure");
  }
}
