package dev.headway.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandleTest {
  private final List<Long> freed = new ArrayList<>();
  private final Handle handle = new Handle(42, "it", freed::add);

  @Test
  void closingAnIdleHandleFreesItOnce() throws IOException {
    handle.acquire();
    handle.release();
    assertThat(freed).isEmpty();
    handle.close();
    handle.close();
    assertThat(freed).containsExactly(42L);
  }

  @Test
  void closingDuringCallsLeavesTheFreeingToTheLast() throws IOException {
    assertThat(handle.acquire()).isEqualTo(42);
    handle.acquire();
    handle.close();
    assertThatIOException().isThrownBy(handle::acquire).withMessage("it is closed");
    handle.release();
    assertThat(freed).isEmpty();
    handle.release();
    handle.close();
    assertThat(freed).containsExactly(42L);
  }
}
