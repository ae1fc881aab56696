package dev.headway.agent;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

/** What turns a feature off before any of it applies. */
class WeaverTest {
  private static final ClassLoader STOCK = ClassLoader.getSystemClassLoader();

  @Test
  void everyFeatureFitsTheReleasesThatItIsBuiltWith() {
    for (Feature feature : Agent.features()) {
      if (feature.isMeantFor(STOCK)) {
        assertThatCode(() -> Weaver.check(feature, STOCK))
            .as(feature.name)
            .doesNotThrowAnyException();
      }
    }
  }

  @Test
  void aMissingPatchPoint() throws IOException {
    ClassLoader release = without("org/apache/hadoop/hdfs/DFSInputStream", "readWithStrategy");

    assertThatThrownBy(() -> Weaver.check(ClientPatches.feature(), release))
        .isInstanceOf(Unsupported.class)
        .hasMessageContaining("DFSInputStream#readWithStrategy");
  }

  @Test
  void aMissingFieldThatAdviceReads() throws IOException {
    ClassLoader release = without("org/apache/hadoop/hdfs/DFSClient", "clientName");

    assertThatThrownBy(() -> Weaver.check(ClientPatches.feature(), release))
        .hasMessageContaining("clientName");
  }

  @Test
  void aMissingMethodThatOnlyAClassBehindTheAdviceCalls() throws IOException {
    ClassLoader release = without("org/apache/hadoop/hbase/client/Scan", "isGetScan");

    assertThatThrownBy(() -> Weaver.check(HBasePatches.feature(), release))
        .isInstanceOf(Unsupported.class)
        .hasMessageContaining("Scan#isGetScan");
  }

  @Test
  void aNeededMemberOfAnotherType() {
    Feature feature =
        new Feature("test").needs(Member.field("org.apache.hadoop.hdfs.DFSClient", "conf", "int"));

    assertThatThrownBy(() -> Weaver.check(feature, STOCK)).hasMessageContaining("DFSClient#conf");
  }

  @Test
  void aLoaderBelowTheAgentIfOurClassesLinkAgainstIt() {
    assertThatThrownBy(() -> Weaver.check(HBasePatches.feature(), new ClassLoader(STOCK) {}))
        .hasMessageContaining("below the agent");
  }

  @Test
  void aLoaderThatCannotSeeTheAgent() {
    ClassLoader blind =
        new ClassLoader(null) {
          @Override
          public InputStream getResourceAsStream(String name) {
            return STOCK.getResourceAsStream(name);
          }
        };

    assertThatThrownBy(() -> Weaver.check(ClientPatches.feature(), blind))
        .hasMessageContaining("cannot see dev.headway.");
  }

  private static ClassLoader without(String internalName, String member) throws IOException {
    String resource = internalName + ".class";
    byte[] changed = Releases.without(resource, member);
    return new ClassLoader(STOCK) {
      @Override
      public InputStream getResourceAsStream(String name) {
        return name.equals(resource)
            ? new ByteArrayInputStream(changed)
            : super.getResourceAsStream(name);
      }
    };
  }
}
