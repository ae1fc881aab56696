package dev.headway.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.load.BulkClient.Order;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class BulkClientTest {
  @Test
  void anOrderReachesTheClientUnchanged() throws IOException {
    Stream named = new Stream(Stream.Kind.RANDOM, "light", PatternFile.numbered("/a", 2, 1L << 33));
    Order order = new Order(List.of(named, Stream.writer()), 1L << 40, List.of("/a b"), "/log");
    ObjectMapper json = new ObjectMapper();

    assertThat(json.readValue(json.writeValueAsString(order), Order.class)).isEqualTo(order);
  }
}
