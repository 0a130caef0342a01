// Moves texels between a job and OpenGL's textures.
#pragma once

#include "runtime-tests/opengl/driver.h"

namespace hlslc::runtime::opengl {

struct TexelFormat {
  GLenum internal, channels, type;
  /// Of the GLSL types that read it: nothing, "i" or "u".
  const char *prefix = "";
};

/// `internal` is 0 if OpenGL has no such format.
TexelFormat texelFormat(const Resource &resource);

struct Texture {
  GLuint name = 0;
  GLenum target = GL_TEXTURE_2D;
  /// What holds the texels of a typed buffer.
  GLuint buffer = 0;
};

/// It is left bound to the active unit.
Texture createTexture(Driver &driver, Objects &objects, const Resource &resource, GLenum target);

/// Reads through a compute shader, as ES has no other way for most kinds. It disturbs all bindings.
void readTexture(Driver &driver, Objects &objects, const Texture &texture, Resource &resource);

} // namespace hlslc::runtime::opengl
