package dev.headway.agent;

import static dev.headway.agent.Member.constructor;
import static dev.headway.agent.Member.method;

import dev.headway.client.internal.ScopeStack;
import dev.headway.client.internal.hooks.OpenFileHooks;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.impl.FutureDataInputStreamBuilderImpl;
import org.jspecify.annotations.Nullable;

/** Takes {@code openFile().opt("headway.priority", ...)} to the stream's reads. */
final class OpenFilePatches {
  private static final String BUILDER = "org.apache.hadoop.fs.FileSystem$FSDataInputStreamBuilder";
  private static final String CONTEXT = "org.apache.hadoop.fs.FileContext$FSDataInputStreamBuilder";
  private static final String INPUT = "org.apache.hadoop.hdfs.DFSInputStream";
  private static final String MARK = "headway$mark";
  private static final int UNMARKED = -1;

  private OpenFilePatches() {}

  /** Hadoop has {@code openFile()} from 3.3 on. */
  static Feature feature() {
    return new Feature("marks in the options of openFile()")
        .meantFor(loader -> has(loader, BUILDER) && has(loader, INPUT))
        .patch(method(BUILDER, "build"), Build.class)
        .patch(method(CONTEXT, "build"), Build.class)
        .addField(INPUT, MARK)
        .patch(constructor(INPUT), NewStream.class)
        // Not readWithStrategy, whose own advice has to find the mark in place.
        .patch(method(INPUT, "read").arguments(1), Read.class)
        .patch(method(INPUT, "read").arguments(3), Read.class)
        .patch(method(INPUT, "pread"), Read.class);
  }

  private static boolean has(ClassLoader loader, String className) {
    return loader.getResource(className.replace('.', '/') + ".class") != null;
  }

  static final class Build {
    // Not suppressed: a bad option is the caller's error, thrown before anything is opened.
    @Advice.OnMethodEnter
    static @Nullable Object enter(@Advice.This FutureDataInputStreamBuilderImpl builder) {
      return OpenFileHooks.building(builder.getOptions());
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object outer) {
      OpenFileHooks.built(outer);
    }
  }

  static final class NewStream {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.FieldValue(value = MARK, readOnly = false) @Nullable Object mark) {
      mark = OpenFileHooks.opening();
    }
  }

  static final class Read {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static int enter(@Advice.FieldValue(MARK) @Nullable Object mark) {
      return mark == null ? UNMARKED : OpenFileHooks.enter(mark);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter int depth) {
      if (depth != UNMARKED) {
        ScopeStack.popTo(depth);
      }
    }
  }
}
