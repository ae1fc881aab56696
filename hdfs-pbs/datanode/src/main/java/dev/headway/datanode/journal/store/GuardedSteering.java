package dev.headway.datanode.journal.store;

import dev.headway.core.journal.Steering;
import dev.headway.core.journal.Step;
import java.util.function.Consumer;
import java.util.function.Function;

/** A steering that gives way to the SSD alone after its first fault. */
final class GuardedSteering implements Steering {
  private static final Steering SSD_ONLY = (bytes, logs, nowNanos) -> SSD;

  private final Host host;
  private Steering steering;

  GuardedSteering(Steering steering, Host host) {
    this.steering = steering;
    this.host = host;
  }

  @Override
  public int choose(int bytes, Logs logs, long nowNanos) {
    int log = ask(inner -> inner.choose(bytes, logs, nowNanos));
    return log >= 0 && log < logs.count() ? log : SSD;
  }

  @Override
  public Step next(int log, Logs logs, long nowNanos) {
    return ask(inner -> inner.next(log, logs, nowNanos));
  }

  @Override
  public long resendNanos(int log, int bytes) {
    return ask(inner -> inner.resendNanos(log, bytes));
  }

  @Override
  public boolean wakes(int log, long nowNanos) {
    return ask(inner -> inner.wakes(log, nowNanos));
  }

  @Override
  public void finished(int log, Step.Kind kind, int bytes, long tookNanos, long nowNanos) {
    tell(inner -> inner.finished(log, kind, bytes, tookNanos, nowNanos));
  }

  @Override
  public boolean isIdle(long nowNanos) {
    return ask(inner -> inner.isIdle(nowNanos));
  }

  private void tell(Consumer<Steering> news) {
    ask(
        inner -> {
          news.accept(inner);
          return true;
        });
  }

  private <T> T ask(Function<Steering, T> question) {
    try {
      return question.apply(steering);
    } catch (RuntimeException e) {
      host.fault("stopped steering syncs to hard disks", e);
      steering = SSD_ONLY;
      return question.apply(steering);
    }
  }
}
