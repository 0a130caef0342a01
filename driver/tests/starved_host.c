/* Compiles each file that it is given through libhlslc, with includes from a callback, and says how each
 * went. */
#include <hlslc.h>

#include <stdio.h>

static int include(void *user_data, const char *path, hlslc_bytes *contents) {
  static char text[1 << 16];
  FILE *file = fopen(path, "rb");
  if (!file)
    return 0;
  *contents = (hlslc_bytes){text, fread(text, 1, sizeof text, file)};
  fclose(file);
  return 1;
}

int main(int count, char **files) {
  for (int i = 1; i < count; ++i) {
    const char *arguments[] = {"-Tcs_6_0", files[i]};
    hlslc_request request = {.arguments = arguments, .argument_count = 2, .include = include};
    hlslc_result *result = hlslc_compile(&request);
    printf("%s: %s", files[i], hlslc_result_succeeded(result) ? "compiled\n" : hlslc_result_messages(result));
    hlslc_result_free(result);
  }
  return 0;
}
