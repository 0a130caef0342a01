/* Runs a compute shader that hlslc compiled with `-target cpu`. This header is all that a C or C++ program
   needs beside the shader's object file and the maths library. */
#ifndef HLSLC_CPU_H
#define HLSLC_CPU_H

#include <stddef.h>
#include <stdint.h>

/* Declares the shader in an object file. Its name is `hlslc_` and the entry point's, or that of -cpu-symbol.
 */
#ifdef __cplusplus
#define HLSLC_CPU_SHADER(name) extern "C" const hlslc_cpu_shader name
#else
#define HLSLC_CPU_SHADER(name) extern const hlslc_cpu_shader name
#endif

typedef struct hlslc_cpu_shader hlslc_cpu_shader;

/* The type of a texel's components. The low byte is a component's size. */
enum {
  HLSLC_CPU_FLOAT32 = 0x004,
  HLSLC_CPU_INT32 = 0x104, /* signed or unsigned, as the shader declares it */
  HLSLC_CPU_INT64 = 0x108,
  HLSLC_CPU_UNORM8 = 0x001
};

/* Memory bound to a register. Set the fields that do not apply to 0. */
typedef struct hlslc_cpu_resource {
  uint32_t kind; /* 'b', 't' or 'u'; or 'h' for element `slot` of ResourceDescriptorHeap */
  uint32_t slot, space;
  void *data;
  uint64_t size;    /* In bytes. Reads past it give 0, and writes past it are dropped. */
  uint32_t counter; /* Of a structured buffer; the shader changes it. */
  /* Textures and typed buffers. */
  uint32_t format, components;
  /* Textures; 0 counts as 1. Texels are packed mip by mip, then layer by layer, then row by row. */
  uint32_t width, height, depth, layers, mips;
} hlslc_cpu_resource;

/* Runs x * y * z thread groups, one after another, on the calling thread. Gives NULL, or else the reason why
   nothing ran. Any number of threads may dispatch at once. */
static inline const char *hlslc_cpu_dispatch(const hlslc_cpu_shader *shader, hlslc_cpu_resource *resources,
                                             size_t resource_count, uint32_t x, uint32_t y, uint32_t z);

#include "cpu_runtime.h"

#endif
