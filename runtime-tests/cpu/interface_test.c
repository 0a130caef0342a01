#include "backends/llvm/cpu.h"

#include <stdio.h>

HLSLC_CPU_SHADER(sums);

static int check(int holds, const char *what) {
  if (!holds)
    printf("failed: %s\n", what);
  return !holds;
}

int main(void) {
  uint32_t numbers[100], results[3] = {0, 0, 7};
  for (uint32_t i = 0; i < 100; ++i)
    numbers[i] = i;
  hlslc_cpu_resource resources[] = {
      {.kind = 't', .data = numbers, .size = sizeof numbers},
      {.kind = 'u', .slot = 1, .space = 2, .data = results, .size = 2 * sizeof *results},
  };

  const char *error = hlslc_cpu_dispatch(&sums, resources, 1, 3, 1, 1);
  int failures =
      check(error && !strcmp(error, "'sums' needs a resource at u1, space 2"), "an unbound buffer is named");
  failures += check(!hlslc_cpu_dispatch(&sums, resources, 2, 3, 1, 1), "the dispatch runs");
  failures += check(results[0] == 2000000 + 2016, "two waves of 32 sum the first group");
  failures += check(results[1] == 2000000 + 2934, "reads past the end give 0");
  failures += check(results[2] == 7, "writes past the end are dropped");
  return failures;
}
