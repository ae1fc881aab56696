package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.CharBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.output.WriterOutputStream;

/**
 * Standard output and error. Names of files, arguments, settings and other machines' answers get
 * into messages, so no control character but a line's end or a tab passes, whoever prints it.
 */
final class Terminal {
  private static final String UNSEEN = "\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}";
  private static final Pattern IN_A_LINE = Pattern.compile("[" + UNSEEN + "]");
  private static final Pattern IN_TEXT = Pattern.compile("[" + UNSEEN + "&&[^\n\t]]");

  private Terminal() {}

  /** Replaces System.out and System.err. The new ones take UTF-8, and write the locale's bytes. */
  static void guard() throws IOException {
    System.setOut(guarded(FileDescriptor.out));
    System.setErr(guarded(FileDescriptor.err));
  }

  /** Text that must stay on one line, such as a row of a table. */
  static String oneLine(String line) {
    return spelledOut(IN_A_LINE, line);
  }

  private static PrintStream guarded(FileDescriptor descriptor) throws IOException {
    Writer raw =
        new OutputStreamWriter(
            new FileOutputStream(descriptor), System.getProperty("native.encoding"));
    Writer visible =
        new Writer() {
          @Override
          public void write(char[] text, int start, int length) throws IOException {
            raw.write(spelledOut(IN_TEXT, CharBuffer.wrap(text, start, length)));
          }

          @Override
          public void flush() throws IOException {
            raw.flush();
          }

          @Override
          public void close() throws IOException {
            raw.close();
          }
        };
    return new PrintStream(
        WriterOutputStream.builder().setWriter(visible).setCharset(UTF_8).get(), true, UTF_8);
  }

  private static String spelledOut(Pattern unseen, CharSequence text) {
    return unseen
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement("\\u%04x".formatted(found.group().codePointAt(0))));
  }
}
