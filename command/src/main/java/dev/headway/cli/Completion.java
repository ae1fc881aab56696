package dev.headway.cli;

import picocli.AutoComplete;

/** Prints the script for Bash's completion, which the packages ship. */
public final class Completion {
  private Completion() {}

  /** The script knows the lab's options if the lab is on the class path. */
  public static void main(String[] arguments) {
    System.out.print(AutoComplete.bash("headway", Headway.commandLine()));
  }
}
