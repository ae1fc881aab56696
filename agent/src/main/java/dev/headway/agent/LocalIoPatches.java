package dev.headway.agent;

import static dev.headway.agent.Member.method;

import dev.headway.yarn.local.EventLoop;
import dev.headway.yarn.local.LocalIo;
import dev.headway.yarn.local.LocalStart;
import java.io.FileDescriptor;
import java.io.IOException;
import net.bytebuddy.asm.Advice;

/** What local I/O needs besides {@link JdkFilePatches}, in the JVMs that have it. */
final class LocalIoPatches {
  private LocalIoPatches() {}

  static Feature readahead() {
    return new Feature("holding back Hadoop's readahead in local files")
        .meantFor(any -> LocalStart.isOn())
        .patch(
            method("org.apache.hadoop.io.ReadaheadPool", "readaheadStream").arguments(6),
            Readahead.class);
  }

  /** {@code netty} is the root package of one of its copies. */
  static Feature shuffle(String netty) {
    String channel = netty + ".channel.nio.AbstractNioByteChannel";
    return new Feature("turns for the files that " + netty + " sends")
        .meantFor(any -> LocalStart.isOn())
        .needs(method(channel, "clearOpWrite").arguments(0))
        .needs(method(netty + ".channel.AbstractChannel", "flush").arguments(0))
        .needs(method(netty + ".channel.AbstractChannel", "eventLoop").arguments(0))
        .patch(method(channel, "doWriteInternal"), Write.class)
        .patch(method(channel, "incompleteWrite"), IncompleteWrite.class);
  }

  static final class Readahead {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.Argument(1) FileDescriptor file,
        @Advice.Argument(value = 3, readOnly = false) long bytes)
        throws IOException {
      if (LocalIo.readsAhead(file)) {
        bytes = 0;
      }
    }
  }

  static final class Write {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter() {
      EventLoop.beginWrite();
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit() {
      EventLoop.endWrite();
    }
  }

  static final class IncompleteWrite {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
    static boolean enter(@Advice.Origin Class<?> type, @Advice.This Object channel)
        throws ReflectiveOperationException {
      return EventLoop.parks(type, channel);
    }
  }
}
