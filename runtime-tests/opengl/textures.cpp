#include "runtime-tests/opengl/textures.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

namespace hlslc::runtime::opengl {
namespace {

/// One group for each sample.
constexpr char ReadShader[] = R"(
layout(local_size_x = 1) in;
layout(binding = 0) uniform highp {prefix}sampler{shape} source;
layout(std430, binding = 0) buffer Texels {{ {prefix}vec4 texels[]; }};
void main() {{
  ivec3 id = ivec3(gl_WorkGroupID), size = ivec3(gl_NumWorkGroups), at = ivec3(id.x / {samples}, id.yz);
  texels[(id.z * size.y + id.y) * size.x + id.x] = texelFetch(source, at.{axes}, id.x % {samples});
}}
)";
constexpr char CoverShader[] = R"(
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }
)";
constexpr char FillShader[] = R"(
layout(std430, binding = 0) readonly buffer Texels {{ {prefix}vec4 texels[]; }};
layout(location = 0) uniform ivec3 shape; // The layer's first texel, the width, and the samples.
layout(location = 0) out {prefix}vec4 color;
void main() {{
  color = texels[(shape.x + int(gl_FragCoord.y) * shape.y + int(gl_FragCoord.x)) * shape.z + gl_SampleID];
  gl_FragDepth = float(color.x);
}}
)";

/// Four 32-bit channels for each texel, as shaders see them.
std::vector<uint8_t> widened(const Resource &resource) {
  const uint32_t texelBytes = resource.format.texelBytes();
  std::vector<uint8_t> wide(resource.mipOffset(1) / texelBytes * 16);
  for (size_t texel = 0; texel < wide.size() / 16; ++texel) {
    const uint8_t *source = &resource.bytes[texel * texelBytes];
    if (resource.format.type != ComponentType::Unorm8)
      std::memcpy(&wide[texel * 16], source, texelBytes);
    else
      for (uint32_t channel = 0; channel < texelBytes; ++channel) {
        const float value = source[channel] / 255.0f;
        std::memcpy(&wide[texel * 16 + channel * 4], &value, 4);
      }
  }
  return wide;
}

/// Multisampled textures can only be drawn to.
void fillSamples(Driver &driver, Objects &objects, const Resource &resource, const Texture &texture) {
  const bool isDepth = resource.format.type == ComponentType::Depth32;
  glUseProgram(driver.helper(
      {{GL_VERTEX_SHADER, CoverShader},
       {GL_FRAGMENT_SHADER, fmt::format(FillShader, fmt::arg("prefix", texelFormat(resource).prefix))}}));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, objects.buffer(widened(resource)));
  glBindVertexArray(objects.make(glGenVertexArrays, glDeleteVertexArrays));
  glBindFramebuffer(GL_FRAMEBUFFER, objects.make(glGenFramebuffers, glDeleteFramebuffers));
  glViewport(0, 0, resource.size[0], resource.size[1]);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_ALWAYS);
  const GLenum attachment = isDepth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
  for (uint32_t layer = 0; layer < resource.layers; ++layer) {
    if (texture.target == GL_TEXTURE_2D_MULTISAMPLE)
      glFramebufferTexture(GL_FRAMEBUFFER, attachment, texture.name, 0);
    else
      glFramebufferTextureLayer(GL_FRAMEBUFFER, attachment, texture.name, 0, layer);
    glUniform3i(0, layer * resource.size[0] * resource.size[1], resource.size[0], resource.samples);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
}

void fillLevels(const Resource &resource, GLenum target) {
  const auto [internal, channels, type, prefix] = texelFormat(resource);
  const bool isLayered = target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_CUBE_MAP_ARRAY;
  for (uint32_t mip = 0; mip < resource.mips; ++mip) {
    auto [width, height, depth] = resource.mipSize(mip);
    height = target == GL_TEXTURE_1D_ARRAY ? resource.layers : height;
    depth = isLayered ? resource.layers : depth;
    const uint8_t *texels = resource.bytes.data() + resource.mipOffset(mip);
    if (target == GL_TEXTURE_1D) {
      if (mip == 0)
        glTexStorage1D(target, resource.mips, internal, width);
      glTexSubImage1D(target, mip, 0, width, channels, type, texels);
    } else if (isLayered || target == GL_TEXTURE_3D) {
      if (mip == 0)
        glTexStorage3D(target, resource.mips, internal, width, height, depth);
      glTexSubImage3D(target, mip, 0, 0, 0, width, height, depth, channels, type, texels);
    } else {
      if (mip == 0)
        glTexStorage2D(target, resource.mips, internal, width, height);
      const bool isCube = target == GL_TEXTURE_CUBE_MAP;
      for (uint32_t face = 0; face < (isCube ? std::min(resource.layers, 6u) : 1); ++face)
        glTexSubImage2D(isCube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : target, mip, 0, 0, width, height,
                        channels, type, texels + face * width * height * resource.format.texelBytes());
    }
  }
  // Without a sampler object, the default filters would leave a texture of integers incomplete.
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

/// The end of its sampler type's name, and the axes that address it.
std::pair<const char *, const char *> shapeOf(GLenum target) {
  switch (target) {
  case GL_TEXTURE_1D: return {"1D", "x"};
  case GL_TEXTURE_1D_ARRAY: return {"1DArray", "xz"};
  case GL_TEXTURE_2D_ARRAY: return {"2DArray", "xyz"};
  case GL_TEXTURE_3D: return {"3D", "xyz"};
  case GL_TEXTURE_2D_MULTISAMPLE: return {"2DMS", "xy"};
  case GL_TEXTURE_2D_MULTISAMPLE_ARRAY: return {"2DMSArray", "xyz"};
  default: return {"2D", "xy"};
  }
}

} // namespace

TexelFormat texelFormat(const Resource &resource) {
  using Four = std::array<GLenum, 4>;
  const size_t index = resource.format.components - 1;
  const GLenum channels = Four{GL_RED, GL_RG, GL_RGB, GL_RGBA}[index],
               integers = Four{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER}[index];
  if (resource.slot.kind == SlotKind::StencilTarget)
    return {GL_STENCIL_INDEX8, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, "u"};
  switch (resource.format.type) {
  case ComponentType::Float32:
    return {Four{GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F}[index], channels, GL_FLOAT};
  case ComponentType::Int32:
    return {Four{GL_R32I, GL_RG32I, GL_RGB32I, GL_RGBA32I}[index], integers, GL_INT, "i"};
  case ComponentType::Uint32:
    return {Four{GL_R32UI, GL_RG32UI, GL_RGB32UI, GL_RGBA32UI}[index], integers, GL_UNSIGNED_INT, "u"};
  case ComponentType::Unorm8:
    return {Four{GL_R8, GL_RG8, GL_RGB8, GL_RGBA8}[index], channels, GL_UNSIGNED_BYTE};
  case ComponentType::Depth32: return {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
  case ComponentType::Int64:
  case ComponentType::Uint64: break;
  }
  return {};
}

Texture createTexture(Driver &driver, Objects &objects, const Resource &resource, GLenum target) {
  Texture texture{objects.make(glGenTextures, glDeleteTextures), target};
  const GLenum format = texelFormat(resource).internal;
  const auto [width, height, depth] = resource.size;
  glBindTexture(target, texture.name);
  if (target == GL_TEXTURE_BUFFER) {
    glTexBuffer(target, format, texture.buffer = objects.buffer(resource.bytes));
  } else if (resource.bytes.size() < resource.mipOffset(resource.mips)) {
    objects.fail(resource.slot.name() + " has too few bytes for its texels");
  } else if (target == GL_TEXTURE_2D_MULTISAMPLE) {
    glTexStorage2DMultisample(target, resource.samples, format, width, height, GL_TRUE);
    fillSamples(driver, objects, resource, texture);
  } else if (target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
    glTexStorage3DMultisample(target, resource.samples, format, width, height, resource.layers, GL_TRUE);
    fillSamples(driver, objects, resource, texture);
  } else {
    fillLevels(resource, target);
  }
  return texture;
}

void readTexture(Driver &driver, Objects &objects, const Texture &texture, Resource &resource) {
  if (texture.buffer)
    return readBuffer(texture.buffer, resource.bytes);
  const auto [shape, axes] = shapeOf(texture.target);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  glUseProgram(driver.helper(
      {{GL_COMPUTE_SHADER,
        fmt::format(ReadShader, fmt::arg("prefix", texelFormat(resource).prefix), fmt::arg("shape", shape),
                    fmt::arg("axes", axes), fmt::arg("samples", resource.samples))}}));
  const uint32_t texelBytes = resource.format.texelBytes();
  std::vector<uint8_t> wide(resource.mipOffset(1) / texelBytes * 16);
  const GLuint buffer = objects.buffer(wide);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(texture.target, texture.name);
  glBindSampler(0, 0);
  glDispatchCompute(resource.size[0] * resource.samples, resource.size[1],
                    resource.size[2] * resource.layers);
  readBuffer(buffer, wide);

  const bool isUnorm =
      resource.format.type == ComponentType::Unorm8 && resource.slot.kind != SlotKind::StencilTarget;
  for (size_t texel = 0; texel < wide.size() / 16; ++texel) {
    std::memcpy(&resource.bytes[texel * texelBytes], &wide[texel * 16], texelBytes);
    for (uint32_t channel = 0; isUnorm && channel < texelBytes; ++channel) {
      float value = 0;
      std::memcpy(&value, &wide[texel * 16 + channel * 4], 4);
      resource.bytes[texel * texelBytes + channel] = std::lround(value * 255);
    }
  }
}

} // namespace hlslc::runtime::opengl
