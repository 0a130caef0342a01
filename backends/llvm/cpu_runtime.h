/* The implementation of cpu.h, and what it shares with generated code. Programs use nothing here directly.

   A shader with barriers or wave operations is a coroutine that stops at each of them, and at the end of each
   loop around one. Stops are numbered in program order, and the threads at the lowest stop run next. So
   threads that took different paths through a construct meet again after it, and loops run in step. */
#ifndef HLSLC_CPU_RUNTIME_H
#define HLSLC_CPU_RUNTIME_H

#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(modernize-use-nullptr): this is also C. */

enum { HLSLC_CPU_VERSION = 1, HLSLC_CPU_MAX_WAVE_SIZE = 128, HLSLC_CPU_FINISHED = 0x7FFFFFFF };

typedef struct hlslc_cpu_texel {
  uint64_t value[4];    /* The bits of a float or an integer for each component. */
  uint32_t position[3]; /* Of a typed buffer, only the first. */
  uint32_t layer, mip, is_buffer;
} hlslc_cpu_texel;

typedef struct hlslc_cpu_group {
  hlslc_cpu_resource *(*find)(struct hlslc_cpu_group *, uint32_t kind, uint32_t space, uint32_t slot);
  uint8_t *(*locate)(const hlslc_cpu_resource *, const hlslc_cpu_texel *);
  void (*load)(const hlslc_cpu_resource *, hlslc_cpu_texel *);
  void (*store)(const hlslc_cpu_resource *, const hlslc_cpu_texel *);
  void *shared_memory;
  /* Which lanes of the running wave stopped together, and what each offered. */
  uint8_t is_active[HLSLC_CPU_MAX_WAVE_SIZE];
  uint64_t offered[HLSLC_CPU_MAX_WAVE_SIZE];
  hlslc_cpu_resource *resources;
  size_t resource_count;
  hlslc_cpu_resource unbound;
} hlslc_cpu_group;

typedef struct hlslc_cpu_thread {
  hlslc_cpu_group *group;
  void *frame; /* The coroutine's. If it is NULL, `start` only puts its size in `offer`. */
  uint64_t offer;
  uint32_t stop;
  uint32_t lane, group_index;
  uint32_t group_id[3], group_thread_id[3], dispatch_thread_id[3];
} hlslc_cpu_thread;

typedef struct hlslc_cpu_requirement {
  const char *if_unbound; /* The error. */
  uint32_t kind, space, slot, needs_format;
} hlslc_cpu_requirement;

struct hlslc_cpu_shader {
  uint32_t version, wave_size;
  uint32_t threads[3];
  uint32_t has_square_quads; /* Each four lanes are 2 by 2 threads, and not a row. */
  uint64_t shared_size, requirement_count;
  const hlslc_cpu_requirement *requirements;
  void (*start)(hlslc_cpu_thread *);
  void (*resume)(hlslc_cpu_thread *); /* NULL if the shader never stops. */
};

static inline hlslc_cpu_resource *hlslc_cpu_find(hlslc_cpu_group *group, uint32_t kind, uint32_t space,
                                                 uint32_t slot) {
  for (size_t i = 0; i < group->resource_count; ++i) {
    hlslc_cpu_resource *resource = &group->resources[i];
    if (resource->kind == kind && resource->space == space && resource->slot == slot)
      return resource;
  }
  return &group->unbound;
}

static inline uint64_t hlslc_cpu_extent(uint32_t size, uint32_t mip) { return size >> mip ? size >> mip : 1; }

static inline uint64_t hlslc_cpu_texel_size(const hlslc_cpu_resource *resource) {
  return resource->components <= 4 && (resource->format & 0xFF) <= 8
             ? (resource->format & 0xFF) * resource->components
             : 0;
}

/* NULL if the texel is out of range. */
static inline uint8_t *hlslc_cpu_locate(const hlslc_cpu_resource *resource, const hlslc_cpu_texel *texel) {
  uint64_t index = texel->position[0], size = hlslc_cpu_texel_size(resource);
  if (!texel->is_buffer) {
    uint64_t layers = hlslc_cpu_extent(resource->layers, 0), start = 0, width = 0, height = 0, depth = 0;
    if (texel->mip >= hlslc_cpu_extent(resource->mips, 0) || texel->mip >= 32 || texel->layer >= layers)
      return NULL;
    for (uint32_t mip = 0; mip <= texel->mip; ++mip) {
      start += width * height * depth * layers;
      width = hlslc_cpu_extent(resource->width, mip);
      height = hlslc_cpu_extent(resource->height, mip);
      depth = hlslc_cpu_extent(resource->depth, mip);
    }
    if (texel->position[0] >= width || texel->position[1] >= height || texel->position[2] >= depth)
      return NULL;
    index += start + ((texel->layer * depth + texel->position[2]) * height + texel->position[1]) * width;
  }
  return size && index < resource->size / size ? (uint8_t *)resource->data + index * size : NULL;
}

/* The components that the format lacks are 0, 0, 0, 1. */
static inline void hlslc_cpu_load(const hlslc_cpu_resource *resource, hlslc_cpu_texel *texel) {
  const uint8_t *bytes = hlslc_cpu_locate(resource, texel);
  size_t size = resource->format & 0xFF;
  memset(texel->value, 0, sizeof texel->value);
  if (bytes && resource->components < 4)
    texel->value[3] = resource->format >= HLSLC_CPU_INT32 ? 1 : 0x3F800000;
  for (size_t i = 0; bytes && i < resource->components; ++i)
    if (resource->format == HLSLC_CPU_UNORM8) {
      float value = (float)bytes[i] / 255;
      memcpy(&texel->value[i], &value, sizeof value);
    } else {
      memcpy(&texel->value[i], bytes + i * size, size);
    }
}

static inline void hlslc_cpu_store(const hlslc_cpu_resource *resource, const hlslc_cpu_texel *texel) {
  uint8_t *bytes = hlslc_cpu_locate(resource, texel);
  size_t size = resource->format & 0xFF;
  for (size_t i = 0; bytes && i < resource->components; ++i)
    if (resource->format == HLSLC_CPU_UNORM8) {
      float value;
      memcpy(&value, &texel->value[i], sizeof value);
      bytes[i] = (uint8_t)(value >= 1 ? 255 : value > 0 ? (uint32_t)(value * 510 + 1) / 2 : 0);
    } else {
      memcpy(bytes + i * size, &texel->value[i], size);
    }
}

static inline void hlslc_cpu_place(const hlslc_cpu_shader *shader, hlslc_cpu_thread *thread, uint32_t index,
                                   const uint32_t *group_id) {
  uint32_t width = shader->threads[0], height = shader->threads[1], in_slice = index % (width * height);
  uint32_t *id = thread->group_thread_id;
  id[0] = shader->has_square_quads ? in_slice / 4 * 2 % width + index % 2 : in_slice % width;
  id[1] = shader->has_square_quads ? in_slice / (2 * width) * 2 + index / 2 % 2 : in_slice / width;
  id[2] = index / (width * height);
  thread->lane = index % shader->wave_size;
  thread->group_index = (id[2] * height + id[1]) * width + id[0];
  for (size_t axis = 0; axis < 3; ++axis) {
    thread->group_id[axis] = group_id[axis];
    thread->dispatch_thread_id[axis] = group_id[axis] * shader->threads[axis] + id[axis];
  }
}

/* Takes the threads at the lowest stop to their next one. Gives 0 once all have finished. */
static inline int hlslc_cpu_step(const hlslc_cpu_shader *shader, hlslc_cpu_thread *threads, uint32_t count) {
  hlslc_cpu_group *group = threads->group;
  uint32_t stop = HLSLC_CPU_FINISHED;
  for (uint32_t i = 0; i < count; ++i)
    stop = threads[i].stop < stop ? threads[i].stop : stop;
  for (uint32_t first = 0; first < count && stop != HLSLC_CPU_FINISHED; first += shader->wave_size) {
    for (uint32_t lane = 0; lane < shader->wave_size; ++lane) {
      group->is_active[lane] = first + lane < count && threads[first + lane].stop == stop;
      group->offered[lane] = group->is_active[lane] ? threads[first + lane].offer : 0;
    }
    for (uint32_t lane = 0; lane < shader->wave_size; ++lane)
      if (group->is_active[lane])
        shader->resume(&threads[first + lane]);
  }
  return stop != HLSLC_CPU_FINISHED;
}

static inline const char *hlslc_cpu_check(const hlslc_cpu_shader *shader, hlslc_cpu_group *group) {
  if (shader->version != HLSLC_CPU_VERSION)
    return "the shader was compiled for another version of hlslc's cpu.h";
  for (uint64_t i = 0; i < shader->requirement_count; ++i) {
    const hlslc_cpu_requirement *needed = &shader->requirements[i];
    const hlslc_cpu_resource *found = hlslc_cpu_find(group, needed->kind, needed->space, needed->slot);
    if (found == &group->unbound || (needed->needs_format && !hlslc_cpu_texel_size(found)))
      return needed->if_unbound;
  }
  return NULL;
}

static inline void hlslc_cpu_run_group(const hlslc_cpu_shader *shader, hlslc_cpu_thread *threads,
                                       uint32_t count, const uint32_t *group_id) {
  memset(threads->group->shared_memory, 0, shader->shared_size);
  for (uint32_t i = 0; i < count; ++i) {
    hlslc_cpu_place(shader, &threads[i], i, group_id);
    shader->start(&threads[i]);
  }
  while (shader->resume && hlslc_cpu_step(shader, threads, count)) {
  }
}

static inline const char *hlslc_cpu_dispatch(const hlslc_cpu_shader *shader, hlslc_cpu_resource *resources,
                                             size_t resource_count, uint32_t x, uint32_t y, uint32_t z) {
  hlslc_cpu_group group;
  hlslc_cpu_thread blank;
  memset(&group, 0, sizeof group);
  memset(&blank, 0, sizeof blank);
  group.find = hlslc_cpu_find;
  group.locate = hlslc_cpu_locate;
  group.load = hlslc_cpu_load;
  group.store = hlslc_cpu_store;
  group.resources = resources;
  group.resource_count = resource_count;
  blank.group = &group;
  const char *error = hlslc_cpu_check(shader, &group);
  if (error)
    return error;

  if (shader->resume)
    shader->start(&blank);
  uint32_t count = shader->threads[0] * shader->threads[1] * shader->threads[2], id[3];
  size_t frame_size = (blank.offer + 15) / 16 * 16;
  hlslc_cpu_thread *threads = (hlslc_cpu_thread *)malloc(count * sizeof blank);
  char *memory = (char *)malloc(count * frame_size + shader->shared_size + 1);
  if (threads && memory) {
    group.shared_memory = memory + count * frame_size;
    for (uint32_t i = 0; i < count; ++i) {
      threads[i] = blank;
      threads[i].frame = memory + i * frame_size;
    }
    for (id[2] = 0; id[2] < z; ++id[2])
      for (id[1] = 0; id[1] < y; ++id[1])
        for (id[0] = 0; id[0] < x; ++id[0])
          hlslc_cpu_run_group(shader, threads, count, id);
  } else {
    error = "out of memory";
  }
  free(threads);
  free(memory);
  return error;
}

/* NOLINTEND(modernize-use-nullptr) */

#endif
