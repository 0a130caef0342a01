/* A target in plain C, with no SDK. Its object is the IR that it was given. */
#include "backends/api/plugin.h"

#include <stdlib.h>
#include <string.h>

#ifndef NAME
#define NAME "echo"
#endif
#ifndef VERSION
#define VERSION HLSLC_PLUGIN_VERSION
#endif
/* Initialisers for fields of the capabilities, and for one that the test adds to every struct. */
#ifndef CAPABILITIES
#define CAPABILITIES
#endif
#ifndef LATER
#define LATER
#endif
#ifndef PASSES
#define PASSES
#endif

static void macros(const hlslc_plugin_target *target, const hlslc_plugin_call *call) {
  call->define(call, "ECHO=1");
}

static void compile(const hlslc_plugin_target *target, const hlslc_plugin_call *call) {
  for (size_t i = 0; i < call->option_count; ++i) {
    const hlslc_plugin_option_value *option = call->options[i];
    if (strcmp(option->name, "echo-nothing") == 0)
      return;
    if (strcmp(option->name, "echo-complain") == 0) {
      hlslc_plugin_message message = {.size = sizeof message,
                                      .text = option->value,
                                      .severity = HLSLC_ERROR,
                                      .line = 2,
                                      .column = 28,
                                      LATER};
      call->report(call, &message);
    }
    if (strcmp(option->name, "echo-bind") == 0 && HLSLC_PLUGIN_HAS(call, set_binding)) {
      hlslc_plugin_binding binding = {
          .size = sizeof binding, .resource = atoi(option->value), .slot = 41, .space = 42, LATER};
      call->set_binding(call, &binding);
    }
  }
  if (HLSLC_PLUGIN_HAS(call, only_pass_count) && call->only_pass_count != 0)
    call->set_listing(call, call->only_passes[0], strlen(call->only_passes[0]));
  call->set_binary(call, call->ir, call->ir_size);
  call->add_output(call, "echo-note", "noted\n", 6);
}

#define OPTION(NAME_, FORM, VALUE_NAME, HELP)                                                                \
  &(const hlslc_plugin_option){.size = sizeof(hlslc_plugin_option),                                          \
                               .name = (NAME_),                                                              \
                               .value_name = (VALUE_NAME),                                                   \
                               .help = (HELP),                                                               \
                               .form = (FORM),                                                               \
                               LATER}

static const hlslc_plugin_option *const options[] = {
    OPTION("echo-complain", HLSLC_OPTION_JOINED, "TEXT", "Report an error"),
    OPTION("echo-note", HLSLC_OPTION_SEPARATE, "FILE", "Write a note"),
    OPTION("echo-bind", HLSLC_OPTION_JOINED, "N", "Choose the binding of a resource"),
    OPTION("echo-nothing", HLSLC_OPTION_FLAG, "", "Give no output"),
};

/* What follows a struct must not be taken for fields that it lacks. */
#define FOLLOWED_BY_ONES(TYPE, VARIABLE, ...)                                                                \
  static const struct {                                                                                      \
    TYPE value;                                                                                              \
    int64_t ones[4];                                                                                         \
  } VARIABLE = {{.size = sizeof(TYPE), __VA_ARGS__}, {-1, -1, -1, -1}}

FOLLOWED_BY_ONES(hlslc_plugin_capabilities, capabilities, CAPABILITIES LATER);
FOLLOWED_BY_ONES(hlslc_plugin_target, target, .name = NAME, .summary = "Writes the IR",
                 .default_rule_set = "scalar", .compile = compile, .macros = macros, .options = options,
                 .option_count = sizeof options / sizeof options[0], .capabilities = &capabilities.value,
                 PASSES LATER);

const hlslc_plugin *hlslc_plugin_entry(void) {
  static const hlslc_plugin_target *const targets[] = {&target.value};
  static const hlslc_plugin plugin = {
      .version = VERSION, .size = sizeof plugin, .targets = targets, .target_count = 1, LATER};
  return &plugin;
}
