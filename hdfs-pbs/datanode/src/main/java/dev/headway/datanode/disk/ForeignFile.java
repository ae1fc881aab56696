package dev.headway.datanode.disk;

import dev.headway.local.Answer;
import dev.headway.local.Ask;
import java.io.Closeable;
import java.io.IOException;

/** Another process's file, which takes turns. For one thread. */
public interface ForeignFile extends Closeable {
  /** Returns when the process may go on, with its {@link Answer}. */
  long await(Ask ask) throws IOException;
}
