/* Compiles a shader that is in memory, with an include that is too, and prints its reflection. */
#include <hlslc.h>

#include <stdio.h>
#include <string.h>

static const char shader[] = "#include \"settings.hlsli\"\n"
                             "float4 main(float4 color : COLOR) : SV_Target { return color * exposure; }\n";
static const char settings[] = "cbuffer Settings { float exposure; };\n";

static int include(void *user_data, const char *path, hlslc_bytes *contents) {
  if (strcmp(path, "settings.hlsli") != 0)
    return 0;
  *contents = (hlslc_bytes){settings, strlen(settings)};
  return 1;
}

int main(void) {
  const char *arguments[] = {"expose.hlsl", "-T", "ps_6_0", "-spirv", "-reflect-json", "-"};
  hlslc_request request = {.arguments = arguments,
                           .argument_count = sizeof arguments / sizeof *arguments,
                           .source = {shader, strlen(shader)},
                           .include = include};
  hlslc_result *result = hlslc_compile(&request);
  fputs(hlslc_result_messages(result), stderr);

  int succeeded = hlslc_result_succeeded(result);
  if (succeeded) {
    printf("%zu bytes of SPIR-V\n", hlslc_result_output(result, HLSLC_OUTPUT_OBJECT).size);
    fputs(hlslc_result_output(result, HLSLC_OUTPUT_REFLECTION_JSON).data, stdout);
  }
  hlslc_result_free(result);
  return succeeded ? 0 : 1;
}
