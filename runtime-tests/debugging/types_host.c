#include "cpu.h"

HLSLC_CPU_SHADER(hlslc_main);

int main(void) {
  float results[2];
  hlslc_cpu_resource u0 = {.kind = 'u', .data = results, .size = sizeof results};
  return hlslc_cpu_dispatch(&hlslc_main, &u0, 1, 1, 1, 1) != NULL;
}
