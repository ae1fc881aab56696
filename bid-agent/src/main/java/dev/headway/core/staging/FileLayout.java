package dev.headway.core.staging;

import dev.headway.core.device.Head;

/** Where a file lies on its disk. */
public interface FileLayout {
  /** Of a file whose place is not known. */
  FileLayout UNKNOWN =
      new FileLayout() {
        @Override
        public long addressOf(long offset) {
          return Head.NOWHERE;
        }

        @Override
        public long breakAfter(long offset) {
          return Long.MAX_VALUE;
        }
      };

  /** A byte's address, or {@link Head#NOWHERE}. */
  long addressOf(long offset);

  /** The next offset at which the file may go on elsewhere, or {@link Long#MAX_VALUE}. */
  long breakAfter(long offset);
}
