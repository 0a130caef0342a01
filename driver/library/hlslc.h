/* libhlslc: the compiler as a C library. Any number of threads may compile at once. It never exits, prints or
 * writes a file, and needs little of the caller's stack. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN32
#define HLSLC_API
#else
#define HLSLC_API __attribute__((visibility("default")))
#endif

typedef struct hlslc_bytes {
  const char *data;
  size_t size;
} hlslc_bytes;

/* Asked for each path where an included file may be, until one exists. Returns nonzero and sets `contents` if
 * this one does. The bytes are copied before the next call. It runs on the thread that called hlslc_compile.
 */
typedef int (*hlslc_include_callback)(void *user_data, const char *path, hlslc_bytes *contents);

typedef struct hlslc_request {
  /* The flags of the hlslc program, which are DXC's. They may name the input. */
  const char *const *arguments;
  size_t argument_count;
  /* The input. If `data` is null, the file that the arguments name is read. */
  hlslc_bytes source;
  /* Null to read includes from the disk. Otherwise every file comes from it. */
  hlslc_include_callback include;
  void *user_data;
} hlslc_request;

/* A compile gives the object, and a DXIL container's parts, unasked. The others need their flag, whose file
 * name is only a label here: -reflect-json - */
typedef enum hlslc_output {
  HLSLC_OUTPUT_OBJECT,
  HLSLC_OUTPUT_LISTING,         /* -Fc, -dumpbin */
  HLSLC_OUTPUT_HEADER,          /* -Fh */
  HLSLC_OUTPUT_PREPROCESSED,    /* -P */
  HLSLC_OUTPUT_DEPENDENCIES,    /* -M, -MD */
  HLSLC_OUTPUT_REFLECTION_PART, /* as -Fre writes it */
  HLSLC_OUTPUT_REFLECTION_JSON, /* -reflect-json */
  HLSLC_OUTPUT_ROOT_SIGNATURE,  /* as -Frs writes it */
  HLSLC_OUTPUT_LAYOUT_HEADER,   /* -layout-header */
  HLSLC_OUTPUT_HASH,            /* as -Fsh writes it */
  HLSLC_OUTPUT_TIME_TRACE,      /* -ftime-trace */
  HLSLC_OUTPUT_MESSAGES,        /* -Fe */
  HLSLC_OUTPUT_REPORT,          /* -layout-report, -layout-diff, -Vi, --help */
  HLSLC_OUTPUT_TARGET_EXTRA,    /* the first file that a target's own option asks for */
  HLSLC_OUTPUT_PRIVATE_DATA,    /* -getprivate */
  HLSLC_OUTPUT_PDB              /* -Zi or -Zs, for DXIL; its name is the one that the object knows it by */
} hlslc_output;

typedef struct hlslc_result hlslc_result;

/* Never null. What the functions below return lasts until hlslc_result_free. */
HLSLC_API hlslc_result *hlslc_compile(const hlslc_request *request);
HLSLC_API int hlslc_result_succeeded(const hlslc_result *result);
/* Errors, warnings and notes as the program prints them; empty if there are none. */
HLSLC_API const char *hlslc_result_messages(const hlslc_result *result);
/* `data` is null if there is no such output. Otherwise a zero byte follows the last. */
HLSLC_API hlslc_bytes hlslc_result_output(const hlslc_result *result, hlslc_output kind);
/* The file name that the arguments gave the output; empty if they gave none. */
HLSLC_API const char *hlslc_result_output_name(const hlslc_result *result, hlslc_output kind);
HLSLC_API void hlslc_result_free(hlslc_result *result);

/* Compiles that are given one context share the work on their includes, and still give what hlslc_compile
 * gives. Files may change between them, and any number of threads may use a context at once. */
typedef struct hlslc_context hlslc_context;

/* Null if there is no memory for one. */
HLSLC_API hlslc_context *hlslc_context_create(void);
/* With a null context, this is hlslc_compile. The result may outlive the context. */
HLSLC_API hlslc_result *hlslc_context_compile(hlslc_context *context, const hlslc_request *request);
HLSLC_API void hlslc_context_free(hlslc_context *context);

/* As --version prints it. */
HLSLC_API const char *hlslc_version(void);

#ifdef __cplusplus
}
#endif
