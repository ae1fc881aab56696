package dev.headway.datanode.journal.store;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What a drain did, and what it met. */
public final class Report {
  private static final int MOST_LINES = 50;

  final List<Path> logs = new ArrayList<>();
  long records;
  long replicas;
  long obsoleteRecords;
  int setAside;
  boolean drained;

  private final List<String> problems = new ArrayList<>();
  private final List<String> kept = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** Whether none of the volumes that are there depends on a log any more. */
  public boolean isDrained() {
    return drained;
  }

  /** How many replicas this drain has {@linkplain SetAside set aside}. */
  public int setAside() {
    return setAside;
  }

  /** Whether there was neither work nor anything to remark on. */
  public boolean isEmpty() {
    return logs.isEmpty() && problems.isEmpty() && notes.isEmpty();
  }

  /** What may have cost synced data. */
  public List<String> problems() {
    return Collections.unmodifiableList(problems);
  }

  /** What an operator may want to know. */
  public List<String> notes() {
    return Collections.unmodifiableList(notes);
  }

  /** The logs that were kept for a volume that is not there. */
  public List<String> kept() {
    return Collections.unmodifiableList(kept);
  }

  /** The work done, as a sentence. */
  public String summary() {
    return "Replayed "
        + records
        + " records into "
        + replicas
        + " replicas, from "
        + logs
        + ". "
        + obsoleteRecords
        + " records were for replicas that have been deleted, moved or changed since.";
  }

  void problem(String text) {
    add(problems, text);
  }

  void keep(String text) {
    add(kept, text);
  }

  void note(String text) {
    add(notes, text);
  }

  private static void add(List<String> lines, String text) {
    if (lines.size() <= MOST_LINES && !lines.contains(text)) {
      lines.add(lines.size() < MOST_LINES ? text : "there are more than these " + MOST_LINES);
    }
  }
}
