/* The boundary between hlslc and a loadable target. It is plain C, so a plugin may be written in any
 * language, and keeps working with every compiler that has the same HLSLC_PLUGIN_VERSION. C++ plugins use
 * plugin_sdk.h. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HLSLC_PLUGIN_VERSION 1

enum { HLSLC_OPTION_FLAG, HLSLC_OPTION_JOINED, HLSLC_OPTION_SEPARATE };
enum { HLSLC_BINDINGS_REGISTERS, HLSLC_BINDINGS_DESCRIPTOR_SETS };
/* An extra warning is shown only under -Wall. A note belongs to the message before it; a remark stands alone.
 */
enum { HLSLC_ERROR, HLSLC_WARNING, HLSLC_EXTRA_WARNING, HLSLC_REMARK, HLSLC_NOTE };

typedef struct hlslc_plugin_option {
  const char *name; /* Without the dash. */
  uint32_t form;    /* HLSLC_OPTION_* */
  const char *value_name;
  const char *help;
} hlslc_plugin_option;

typedef struct hlslc_plugin_option_value {
  const char *name;
  const char *value; /* Empty for a flag. */
} hlslc_plugin_option_value;

/* A place as the IR gives it: `file` indexes the module's files. Line 0 is no place. */
typedef struct hlslc_plugin_location {
  uint32_t file, line, column;
} hlslc_plugin_location;

/* One call from the compiler. It and all that it points to last until the call returns. The callbacks take
 * the call itself, and copy what they are given. */
typedef struct hlslc_plugin_call hlslc_plugin_call;
struct hlslc_plugin_call {
  const hlslc_plugin_option_value *options; /* The target's own, in command-line order. */
  size_t option_count;
  const char *ir; /* For `compile`: the optimised module with its bindings, as text. */
  size_t ir_size;
  uint32_t want_listing;
  uint32_t validate;

  /* For `macros`: NAME or NAME=VALUE. */
  void (*define)(const hlslc_plugin_call *, const char *macro);
  /* For `compile`, which has failed if it reports an error. `group` names a warning, and may be null. */
  void (*report)(const hlslc_plugin_call *, uint32_t severity, hlslc_plugin_location location,
                 const char *group, const char *message);
  void (*set_binary)(const hlslc_plugin_call *, const char *bytes, size_t size);
  void (*set_listing)(const hlslc_plugin_call *, const char *text, size_t size);
  /* A file that is written to the path that the user gave the target's option `option`. */
  void (*add_output)(const hlslc_plugin_call *, const char *option, const char *bytes, size_t size);
};

/* Its functions may be called on several threads at once. */
typedef struct hlslc_plugin_target hlslc_plugin_target;
struct hlslc_plugin_target {
  const char *name;
  const char *summary;
  const char *default_rule_set; /* "dx", "relaxed", "std" or "scalar". */
  uint32_t binding_policy;      /* HLSLC_BINDINGS_* */
  uint32_t vulkan_features;     /* Whether the source may use `vk::`. */
  uint32_t keeps_unroll_hints;  /* Whether a large [unroll] loop may be left for a driver to unroll. */
  const hlslc_plugin_option *options;
  size_t option_count;
  const void *user_data;
  void (*macros)(const hlslc_plugin_target *, const hlslc_plugin_call *); /* May be null. */
  void (*compile)(const hlslc_plugin_target *, const hlslc_plugin_call *);
};

typedef struct hlslc_plugin {
  uint32_t version; /* HLSLC_PLUGIN_VERSION. It is the first field in every version. */
  const hlslc_plugin_target *targets;
  size_t target_count;
} hlslc_plugin;

/* The one function that a plugin exports. What it returns lasts as long as the process. */
__attribute__((visibility("default"))) const hlslc_plugin *hlslc_plugin_entry(void);

#ifdef __cplusplus
}
#endif
