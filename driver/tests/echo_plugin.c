/* A target in plain C, with no SDK. Its object is the IR that it was given. */
#include "backends/api/plugin.h"

#include <string.h>

#ifndef NAME
#define NAME "echo"
#endif
#ifndef VERSION
#define VERSION HLSLC_PLUGIN_VERSION
#endif

static void macros(const hlslc_plugin_target *target, const hlslc_plugin_call *call) {
  call->define(call, "ECHO=1");
}

static void compile(const hlslc_plugin_target *target, const hlslc_plugin_call *call) {
  for (size_t i = 0; i < call->option_count; ++i) {
    if (strcmp(call->options[i].name, "echo-complain") == 0)
      call->report(call, HLSLC_ERROR, (hlslc_plugin_location){0, 2, 28}, NULL, call->options[i].value);
  }
  call->set_binary(call, call->ir, call->ir_size);
  call->add_output(call, "echo-note", "noted\n", 6);
}

static const hlslc_plugin_option options[] = {
    {"echo-complain", HLSLC_OPTION_JOINED, "TEXT", "Report an error"},
    {"echo-note", HLSLC_OPTION_SEPARATE, "FILE", "Write a note"},
};

static const hlslc_plugin_target target = {.name = NAME,
                                           .summary = "Writes the IR",
                                           .default_rule_set = "scalar",
                                           .options = options,
                                           .option_count = 2,
                                           .macros = macros,
                                           .compile = compile};

const hlslc_plugin *hlslc_plugin_entry(void) {
  static const hlslc_plugin plugin = {VERSION, &target, 1};
  return &plugin;
}
