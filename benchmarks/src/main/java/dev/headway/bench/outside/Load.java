package dev.headway.bench.outside;

import java.io.IOException;

/** A row's work. It is made once, with its data, and runs in each arm. */
interface Load {
  /** Does the work, has the trial watch the part that counts, and adds the row's own figures. */
  void run(Trial trial) throws IOException;
}
