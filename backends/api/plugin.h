/* The boundary between hlslc and a loadable target. It is plain C, so a plugin may be written in any
 * language. C++ plugins use plugin_sdk.h.
 *
 * It grows without a new version. Each struct holds its own `sizeof` in `size`, and gains fields only at its
 * end; a field that is absent counts as zero, and one that is unknown is ignored. An array holds pointers, so
 * its elements may have any size. Constants keep their values. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HLSLC_PLUGIN_VERSION 2

/* Whether a struct from the other side has a field. Ask before using one that an older compiler may lack. */
#define HLSLC_PLUGIN_HAS(object, field)                                                                      \
  ((size_t)((const char *)(&(object)->field + 1) - (const char *)(object)) <= (object)->size)

enum { HLSLC_OPTION_FLAG, HLSLC_OPTION_JOINED, HLSLC_OPTION_SEPARATE };
enum { HLSLC_ROLE_PLAIN, HLSLC_ROLE_SELECTS_TARGET, HLSLC_ROLE_DEBUG_INFO };
enum { HLSLC_BINDINGS_REGISTERS, HLSLC_BINDINGS_DESCRIPTOR_SETS };
/* An extra warning is shown only under -Wall. A note belongs to the message before it; a remark stands alone.
 */
enum { HLSLC_ERROR, HLSLC_WARNING, HLSLC_EXTRA_WARNING, HLSLC_REMARK, HLSLC_NOTE };

/* The numbers of the bits of hlslc_plugin_capabilities. docs/plugins.md explains the features. */
enum {
  HLSLC_STAGE_PIXEL,
  HLSLC_STAGE_VERTEX,
  HLSLC_STAGE_GEOMETRY,
  HLSLC_STAGE_HULL,
  HLSLC_STAGE_DOMAIN,
  HLSLC_STAGE_COMPUTE,
  HLSLC_STAGE_LIBRARY,
  HLSLC_STAGE_RAY_GENERATION,
  HLSLC_STAGE_INTERSECTION,
  HLSLC_STAGE_ANY_HIT,
  HLSLC_STAGE_CLOSEST_HIT,
  HLSLC_STAGE_MISS,
  HLSLC_STAGE_CALLABLE,
  HLSLC_STAGE_MESH,
  HLSLC_STAGE_AMPLIFICATION,
  HLSLC_STAGE_NODE /* Also needs HLSLC_FEATURE_WORK_GRAPHS. */
};
enum {
  HLSLC_SCALAR_BOOL,
  HLSLC_SCALAR_I16,
  HLSLC_SCALAR_U16,
  HLSLC_SCALAR_I32,
  HLSLC_SCALAR_U32,
  HLSLC_SCALAR_I64,
  HLSLC_SCALAR_U64,
  HLSLC_SCALAR_MIN_I16,
  HLSLC_SCALAR_MIN_U16,
  HLSLC_SCALAR_F16,
  HLSLC_SCALAR_F32,
  HLSLC_SCALAR_F64,
  HLSLC_SCALAR_MIN_F16
};
enum {
  HLSLC_FEATURE_PRINTF,
  HLSLC_FEATURE_MESH_POINTS,
  HLSLC_FEATURE_PARTIAL_MESH_INDICES,
  HLSLC_FEATURE_BARE_PAYLOADS,
  HLSLC_FEATURE_RESOURCES_IN_EXPORTS,
  HLSLC_FEATURE_NO_LINKER,
  HLSLC_FEATURE_NO_SHADER_MODEL,
  HLSLC_FEATURE_FOREIGN_ATTRIBUTES,
  HLSLC_FEATURE_SHARED_TESSELLATION_SETTINGS,
  HLSLC_FEATURE_MATCHING_BY_LOCATION,
  HLSLC_FEATURE_NEEDS_GEOMETRY_INPUT,
  HLSLC_FEATURE_BUFFER_INITIALIZER_WARNING,
  HLSLC_FEATURE_CHOOSES_BINDINGS,
  HLSLC_FEATURE_LONG_VECTORS,
  HLSLC_FEATURE_REPLACES_DXC_DXIL,
  HLSLC_FEATURE_REPLACES_DXC_SPIRV,
  HLSLC_FEATURE_WORK_GRAPHS,
  HLSLC_FEATURE_HIT_OBJECTS,
  HLSLC_FEATURE_NO_INLINE_CALLS,
  HLSLC_FEATURE_DEBUG_CALLS,
  HLSLC_FEATURE_ALL_CALLS,
  HLSLC_FEATURE_DEBUG_STEPS,
  HLSLC_FEATURE_SOURCE_NAMES,
  HLSLC_FEATURE_LINKING,
  HLSLC_FEATURE_SCALAR_CALLS_IN_SHADERS
};

/* What `edit_container` is asked for: ContainerStep and ContainerPart, in target.h. */
enum {
  HLSLC_STEP_DESCRIBE,
  HLSLC_STEP_RESTORE,
  HLSLC_STEP_ASSEMBLE,
  HLSLC_STEP_EXTRACT,
  HLSLC_STEP_STRIP,
  HLSLC_STEP_SET,
  HLSLC_STEP_WRAP_ROOT_SIGNATURE,
  HLSLC_STEP_ADD_ROOT_PARAMETERS,
  HLSLC_STEP_VERIFY_ROOT_SIGNATURE,
  HLSLC_STEP_REFLECT,
  HLSLC_STEP_READ_IR
};
enum {
  HLSLC_PART_ROOT_SIGNATURE,
  HLSLC_PART_REFLECTION,
  HLSLC_PART_HASH,
  HLSLC_PART_DEBUG,
  HLSLC_PART_PRIVATE,
  HLSLC_PART_SOURCES
};

typedef struct hlslc_plugin_option {
  size_t size;
  const char *name; /* Without the dash. */
  const char *value_name;
  const char *help;
  uint32_t form; /* HLSLC_OPTION_* */
  uint32_t role; /* HLSLC_ROLE_* */
} hlslc_plugin_option;

typedef struct hlslc_plugin_option_value {
  size_t size;
  const char *name;
  const char *value; /* Empty for a flag. */
} hlslc_plugin_option_value;

/* A limit of 0 is no limit. */
typedef struct hlslc_plugin_capabilities {
  size_t size;
  uint64_t stages;   /* 1 << HLSLC_STAGE_*, or 0 for all. */
  uint64_t scalars;  /* 1 << HLSLC_SCALAR_*, or 0 for all. */
  uint64_t features; /* 1 << HLSLC_FEATURE_* */
  uint32_t max_vector_width;
  uint32_t max_compute_threads, max_compute_depth, max_compute_shared_bytes;
  uint32_t max_amplification_threads, max_amplification_depth, max_amplification_shared_bytes;
  uint32_t max_mesh_threads, max_mesh_depth, max_mesh_shared_bytes;
  uint32_t max_mesh_outputs;
  uint32_t max_geometry_instances;
} hlslc_plugin_capabilities;

typedef struct hlslc_plugin_message {
  size_t size;
  const char *text;
  const char *group; /* A warning's name; it may be null. */
  uint32_t severity; /* HLSLC_ERROR and the rest. */
  /* As the IR gives it: `file` indexes the module's files. Line 0 is no place. */
  uint32_t file, line, column;
} hlslc_plugin_message;

typedef struct hlslc_plugin_binding {
  size_t size;
  uint32_t resource;   /* Its position among the module's resources. */
  uint32_t is_counter; /* It is for the resource's counter. */
  uint32_t slot, space;
} hlslc_plugin_binding;

/* One call from the compiler. It and all that it points to last until the call returns. The callbacks take
 * the call itself, and copy what they are given. */
typedef struct hlslc_plugin_call hlslc_plugin_call;
struct hlslc_plugin_call {
  size_t size;
  const hlslc_plugin_option_value *const *options; /* The target's own, in command-line order. */
  size_t option_count;
  /* For `compile`: the optimised module with its bindings, as text. For `edit_container`: nothing, or a
   * module that holds only a root signature. */
  const char *ir;
  size_t ir_size;
  uint32_t want_listing;
  uint32_t validate;

  /* For `macros`: NAME or NAME=VALUE. */
  void (*define)(const hlslc_plugin_call *, const char *macro);
  /* The call has failed if it reports an error. */
  void (*report)(const hlslc_plugin_call *, const hlslc_plugin_message *);
  void (*set_binary)(const hlslc_plugin_call *, const char *bytes, size_t size);
  void (*set_listing)(const hlslc_plugin_call *, const char *text, size_t size);
  /* A file that is written to the path that the user gave the target's option `option`. */
  void (*add_output)(const hlslc_plugin_call *, const char *option, const char *bytes, size_t size);
  /* Needs HLSLC_FEATURE_CHOOSES_BINDINGS. */
  void (*set_binding)(const hlslc_plugin_call *, const hlslc_plugin_binding *);

  uint32_t want_reflection;
  /* For `edit_container`, which answers with `set_binary`. */
  uint32_t step;  /* HLSLC_STEP_* */
  uint64_t parts; /* 1 << HLSLC_PART_* */
  const char *container;
  size_t container_size;
  const char *argument;
  size_t argument_size;

  /* For `compile`. If there are any, the target runs only these passes, and gives the IR as its listing. */
  const char *const *only_passes;
  size_t only_pass_count;
  uint64_t verify_passes; /* Whether to verify the IR after each pass. */
  /* For -ftime-trace, and otherwise null. */
  void (*pass_finished)(const hlslc_plugin_call *, const char *name);
  /* For `compile`: an output for the option "reflect-json" is wanted. See PlacementsOutput, in target.h. */
  uint64_t want_placements;
  /* For `compile`: the file of debug information is wanted. See DebugFileOutput, in target.h. */
  uint64_t want_debug_file;
};

/* Its functions may be called on several threads at once. */
typedef struct hlslc_plugin_target hlslc_plugin_target;
struct hlslc_plugin_target {
  size_t size;
  const char *name;
  const char *summary;
  const char *default_rule_set; /* "dx", "relaxed", "std" or "scalar". */
  void (*compile)(const hlslc_plugin_target *, const hlslc_plugin_call *);
  /* Each field from here on may be zero. */
  void (*macros)(const hlslc_plugin_target *, const hlslc_plugin_call *);
  const void *user_data;
  const hlslc_plugin_option *const *options;
  size_t option_count;
  uint32_t binding_policy;     /* HLSLC_BINDINGS_* */
  uint16_t vulkan_features;    /* Whether the source may use `vk::`. */
  uint16_t keeps_unroll_hints; /* Whether a large [unroll] loop may be left for a driver to unroll. */
  const hlslc_plugin_capabilities *capabilities;
  const char *container_magic; /* What its containers start with. */
  void (*edit_container)(const hlslc_plugin_target *, const hlslc_plugin_call *);
  const char *const *pass_names; /* For -list-passes and -passes. */
  size_t pass_count;
};

typedef struct hlslc_plugin {
  uint32_t version; /* HLSLC_PLUGIN_VERSION. It is the first field in every version. */
  uint32_t size;
  const hlslc_plugin_target *const *targets;
  size_t target_count;
} hlslc_plugin;

#ifdef _WIN32
#define HLSLC_PLUGIN_API __declspec(dllexport)
#else
#define HLSLC_PLUGIN_API __attribute__((visibility("default")))
#endif

/* The one function that a plugin exports. What it returns lasts as long as the process. */
HLSLC_PLUGIN_API const hlslc_plugin *hlslc_plugin_entry(void);

#ifdef __cplusplus
}
#endif
