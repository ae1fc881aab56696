package dev.headway.bench.replay.trace;

import java.io.IOException;
import java.io.Reader;
import org.apache.hadoop.thirdparty.com.google.common.base.CharMatcher;
import org.jspecify.annotations.Nullable;

/** Splits text at LF, CRLF or CR. Unlike a BufferedReader, it refuses a line with no end. */
final class Lines {
  private static final int MOST_CHARS = 16_384;
  private static final CharMatcher BLANK = CharMatcher.anyOf(" \t\f,;|\"\u001a");

  /**
   * A line, counted from 1.
   *
   * @param ended false for a last line with no line end
   */
  record Line(long number, String text, boolean ended) {}

  private final Reader reader;
  private final char[] buffer = new char[1 << 16];
  private final StringBuilder text = new StringBuilder();
  private int position;
  private int end;
  private boolean afterReturn;
  private long number;

  Lines(Reader reader) {
    this.reader = reader;
  }

  /** The next line that holds more than spaces and separators, or null at the end. */
  @Nullable Line next() throws IOException {
    while (read()) {
      if (!BLANK.matchesAllOf(text)) {
        return new Line(number, text.toString(), end > 0);
      }
    }
    return null;
  }

  private boolean read() throws IOException {
    text.setLength(0);
    number++;
    while (position < end || fill()) {
      char next = buffer[position++];
      boolean skip = (afterReturn && next == '\n') || next == '\ufeff';
      afterReturn = next == '\r';
      if (skip) {
        continue;
      }
      if (next == '\n' || next == '\r') {
        return true;
      }
      if (next == 0) {
        throw fault("this is binary, but not from blktrace: unpack all but gzip and bzip2 first");
      }
      if (text.length() == MOST_CHARS) {
        throw fault("it is longer than " + MOST_CHARS + " characters: give one request a line");
      }
      // Text that was copied from a web page has no-break spaces.
      text.append(next == '\u00a0' ? ' ' : next);
    }
    return !text.isEmpty();
  }

  private boolean fill() throws IOException {
    position = 0;
    end = reader.read(buffer);
    return end > 0;
  }

  private UnreadableException fault(String message) {
    return new UnreadableException("line %d: %s", number, message);
  }
}
