// The program is named headway, so that a list of processes shows `headway run --tenant NAME`.
#include <stdio.h>
#include <string.h>

#include "supervisor.h"

int main(int count, char **words) {
  if (count > 1 && strcmp(words[1], "run") == 0) {
    return run_command(words + 2);
  }
  if (count > 1 && strcmp(words[1], "container") == 0) {
    return watch_container(words + 2);
  }
  (void)fputs("headway: this is only the supervisor of `headway run`: use bin/headway\n", stderr);
  return USAGE;
}
