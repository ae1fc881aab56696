// Runs the tests, or those that match the first argument, in the current folder. It must be empty.
#include "support.h"

int main(int count, char **arguments) {
  if (count > 1) {
    cmocka_set_test_filter(arguments[1]);
  }
  clean_up(NULL);
  int failed = run_ata_tests() + run_cache_tests() + run_bytes_tests() + run_file_refusal_tests() +
               run_floor_tests() + run_volume_refusal_tests();
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
