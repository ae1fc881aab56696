package dev.headway.hbase.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/**
 * Finds the scans of one region that are pages of a longer one. A client starts each page with a
 * new scanner, at a row that it works out in its own way. But the page's first block in a file is
 * always at the end of what the page before has read there.
 */
final class Pages {
  static final int MOST_STRETCHES = 32;

  /** The one that was read last comes first. */
  private final Deque<Stretch> stretches = new ArrayDeque<>(1);

  /**
   * Notes that a scanner is about to read a block.
   *
   * @param scanner only tells scanners apart
   * @return how much the user's earlier scanners have read of this file, in one stretch up to here.
   *     A scanner is told so once
   */
  synchronized long before(Object scanner, String user, String file, long offset) {
    for (Iterator<Stretch> each = stretches.iterator(); each.hasNext(); ) {
      Stretch stretch = each.next();
      if (stretch.leadsTo(offset) && stretch.file.equals(file) && stretch.user.equals(user)) {
        each.remove();
        stretches.addFirst(stretch);
        return stretch.goOn(scanner, offset);
      }
    }
    if (stretches.size() == MOST_STRETCHES) {
      stretches.removeLast();
    }
    stretches.addFirst(new Stretch(scanner, user, file, offset));
    return 0;
  }

  /** Notes the length of the block that the scanner has just read. */
  synchronized void read(Object scanner, int bytes) {
    for (Stretch stretch : stretches) {
      if (stretch.scanner == scanner) {
        stretch.blockBytes = Math.max(stretch.blockBytes, bytes);
        return;
      }
    }
  }

  /** Adjacent blocks of one file. */
  private static final class Stretch {
    final String user;
    final String file;
    final long first;
    Object scanner;
    long latest;
    long blockBytes;

    Stretch(Object scanner, String user, String file, long offset) {
      this.scanner = scanner;
      this.user = user;
      this.file = file;
      this.first = offset;
      this.latest = offset;
    }

    /** HBase reads a block ahead, and index blocks lie between those of data. */
    boolean leadsTo(long offset) {
      return Math.abs(offset - latest) <= 2 * blockBytes;
    }

    long goOn(Object next, long offset) {
      long earlierBytes = next == scanner ? 0 : Math.abs(offset - first);
      scanner = next;
      latest = offset;
      return earlierBytes;
    }
  }
}
