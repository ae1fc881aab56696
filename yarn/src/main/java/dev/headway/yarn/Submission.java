package dev.headway.yarn;

import java.io.IOException;
import java.util.Optional;

/** What a job's ApplicationMaster was started with. All of it is its user's text. */
interface Submission {
  /** A variable of the master's environment. */
  Optional<String> variable(String name);

  /** A file that YARN puts in the master's folder. */
  Optional<byte[]> file(String name) throws IOException;
}
