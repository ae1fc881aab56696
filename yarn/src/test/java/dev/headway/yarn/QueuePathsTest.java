package dev.headway.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.util.Records;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueuePathsTest {
  @ParameterizedTest
  @CsvSource({
    "etl, root.prod.etl",
    "default, root.default",
    "dev.ml, root.dev.ml",
    "ml, ml",
    "tl, tl"
  })
  void aNameBecomesThePathOfTheOnlyLeafThatHasIt(String name, String path) {
    QueueInfo root =
        queue(
            "root",
            queue("default"),
            queue("prod", queue("etl"), queue("ml")),
            queue("root.dev", queue("root.dev.ml")));

    assertThat(QueuePaths.in(root, name)).isEqualTo(path);
  }

  private static QueueInfo queue(String name, QueueInfo... children) {
    QueueInfo queue = Records.newRecord(QueueInfo.class);
    queue.setQueueName(name);
    queue.setChildQueues(List.of(children));
    return queue;
  }
}
