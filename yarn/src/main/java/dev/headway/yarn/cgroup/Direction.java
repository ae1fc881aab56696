package dev.headway.yarn.cgroup;

/** Reading or writing, each with the kernel's words for it. */
public enum Direction {
  READ("Read", "r", "read"),
  WRITE("Write", "w", "write");

  /** In the counts of cgroup v1. */
  final String capital;

  /** Before the keys of cgroup v2. */
  final String letter;

  /** In the names of v1's files, and in a process's own counts. */
  public final String word;

  Direction(String capital, String letter, String word) {
    this.capital = capital;
    this.letter = letter;
    this.word = word;
  }
}
