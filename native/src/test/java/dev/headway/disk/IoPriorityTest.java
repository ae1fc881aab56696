package dev.headway.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class IoPriorityTest {
  @BeforeAll
  static void load() throws IOException {
    NativeLibrary.load(null);
  }

  @Test
  void valuesHaveTheKernelsLayout() {
    assertThat(IoPriority.realtime(0)).isEqualTo(0x2000);
    assertThat(IoPriority.realtime(7)).isEqualTo(0x2038);

    assertThatIllegalArgumentException().isThrownBy(() -> IoPriority.realtime(8));
    assertThatIllegalArgumentException().isThrownBy(() -> IoPriority.realtime(-1));
  }

  @Test
  void aPriorityBelongsToItsThreadAndCanBeRestored() throws Exception {
    assumeTrue(System.getProperty("user.name").equals("root"), "needs root");
    int before = IoPriority.current();
    FutureTask<Integer> other =
        new FutureTask<>(
            () -> {
              IoPriority.set(IoPriority.realtime(0));
              return IoPriority.current();
            });
    new Thread(other).start();
    assertThat(other.get()).isEqualTo(IoPriority.realtime(0));
    assertThat(IoPriority.current()).isEqualTo(before);
    IoPriority.set(IoPriority.realtime(3));
    IoPriority.set(before);
    assertThat(IoPriority.current()).isEqualTo(before);
  }

  @Test
  void refusesWhatIsNoPriority() {
    assertThatIOException().isThrownBy(() -> IoPriority.set(-1)).withMessageContaining("-1");
  }
}
