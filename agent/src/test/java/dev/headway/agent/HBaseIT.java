package dev.headway.agent;

import java.io.File;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.io.TempDir;

/** What a patched HBase sends to HDFS. The cases are nested here so that they share one cluster. */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class HBaseIT {
  @BeforeAll
  static void start(@TempDir File folder) throws Exception {
    HBaseTables.start(folder);
  }

  @AfterAll
  static void stop() throws IOException {
    HBaseTables.stop();
  }

  @BeforeEach
  void forget() {
    HBaseTables.wire.clear();
  }

  @Nested
  class Reads extends HBaseReadCases {}

  @Nested
  class Background extends HBaseBackgroundCases {}

  @Nested
  class Marks extends HBaseMarkCases {}

  /** Last, as the servers that it starts take over this JVM's status bean. */
  @Nested
  @Order(Integer.MAX_VALUE)
  class Queue extends HBaseQueueCases {}

  @Nested
  class Settings extends HBaseSettingCases {}
}
