#include "runtime-tests/opengl/run_job.h"

#include "runtime-tests/opengl/textures.h"
#include "runtime-tests/runner/job_json.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <map>

namespace hlslc::runtime::opengl {
namespace {

using llvm::StringRef;
using llvm::json::Object;

/// Indexed by Stage.
constexpr GLenum ShaderTypes[] = {GL_COMPUTE_SHADER,         GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER,
                                  GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER};

uint32_t numberIn(const Object *owner, StringRef key) {
  return owner ? owner->getInteger(key).value_or(0) : 0;
}

uint32_t scalarsIn(const Object *type) {
  const uint32_t count = std::max(numberIn(type, "count"), 1u);
  return type && type->getObject("element") ? count * scalarsIn(type->getObject("element")) : count;
}

bool isEssl(const Shader &shader) { return StringRef(shader.code).split('\n').first.ends_with(" es"); }

GLenum primitiveOf(const Draw &draw) {
  switch (draw.topology) {
  case Topology::Points: return GL_POINTS;
  case Topology::Lines: return draw.hasAdjacency ? GL_LINES_ADJACENCY : GL_LINES;
  case Topology::Patches: return GL_PATCHES;
  case Topology::Triangles: break;
  }
  return draw.hasAdjacency ? GL_TRIANGLES_ADJACENCY : GL_TRIANGLES;
}

class Execution {
public:
  Execution(Driver &driver, Job &job) : driver(driver), job(job) {}

  llvm::Error run() {
    for (const Shader &shader : job.shaders) {
      llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(shader.reflection);
      if (!parsed)
        return parsed.takeError();
      reflections.push_back(parsed->getAsObject() ? std::move(*parsed->getAsObject()) : Object());
    }
    if (const std::string missing = lacks(); !missing.empty())
      return lack(missing);
    std::vector<ShaderText> sources;
    for (const Shader &shader : job.shaders)
      sources.push_back({ShaderTypes[static_cast<size_t>(shader.stage)], shader.code});
    if (!job.runs) {
      for (const ShaderText &source : sources)
        objects.shader(source);
      return status();
    }
    if (!job.isCompute() && job.shaders.back().stage != Stage::Pixel)
      sources.push_back(
          {GL_FRAGMENT_SHADER, StringRef(sources[0].text).split('\n').first.str() + "\nvoid main() {}\n"});
    program = objects.program(sources);
    // HLSL lets the pixel shader alone say how a value is interpolated.
    if (driver.isEs && StringRef(objects.fault).contains("interpolation qualifier, but"))
      return lack("stages that differ in their interpolation qualifiers");
    if (objects.fault.empty())
      execute();
    return status();
  }

private:
  llvm::Error status() {
    objects.fail(driver.takeError());
    return objects.fault.empty() ? llvm::Error::success() : failure(objects.fault);
  }

  std::string lacks() const {
    for (auto [shader, reflection] : llvm::zip(job.shaders, reflections)) {
      if (shader.stage > Stage::Pixel)
        return "mesh shaders";
      if (driver.isEs && !isEssl(shader))
        return "desktop GLSL";
      for (const std::string &extension : stringsIn(reflection, "requiredExtensions"))
        // The driver lists one name for all the parts of this extension.
        if (!driver.extensions.contains(
                extension.starts_with("GL_KHR_shader_subgroup") ? "GL_KHR_shader_subgroup" : extension))
          return extension;
    }
    for (const Resource &resource : job.resources)
      if (!texelFormat(resource).internal)
        return "the format " + resource.format.name();
    return job.draw.views > 1 ? "multiple views" : "";
  }

  void execute() {
    // Filling a multisampled texture disturbs the bindings, so all textures are made first.
    for (const Object &reflection : reflections)
      for (const Object *resource : objectsIn(reflection, "resources"))
        if (resource->getString("bindingKind") == "Texture" || resource->getString("bindingKind") == "Image")
          for (Resource *bound : boundTo(*resource))
            createOnce(*bound, targetOf(*resource), resource->getBoolean("depth") == true);
    for (Resource &resource : job.resources)
      if (attachmentOf(resource.slot))
        createOnce(resource, resource.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_ARRAY,
                   false);
    glUseProgram(program);
    for (const Object &reflection : reflections) {
      for (const Object *resource : objectsIn(reflection, "resources"))
        bindResource(*resource);
      for (const Object *combined : objectsIn(reflection, "combinedSamplers"))
        bindCombined(*combined, objectsIn(reflection, "resources"));
    }
    if (job.isCompute())
      glDispatchCompute(job.groups[0], job.groups[1], job.groups[2]);
    else
      draw();
    readBack();
  }

  std::vector<Resource *> boundTo(const Object &resource) {
    std::vector<Resource *> bound;
    for (const std::string &name : stringsIn(resource, "slots"))
      if (Resource *found = job.find(Slot::parse(name).value_or(Slot())))
        bound.push_back(found);
    return bound;
  }

  GLenum targetOf(const Object &resource) const {
    const StringRef dimension = resource.getString("dimension").value_or("");
    const bool isArrayed = resource.getBoolean("arrayed") == true;
    if (dimension == "Buffer")
      return GL_TEXTURE_BUFFER;
    if (dimension == "Texture3D")
      return GL_TEXTURE_3D;
    if (dimension == "TextureCube")
      return isArrayed ? GL_TEXTURE_CUBE_MAP_ARRAY : GL_TEXTURE_CUBE_MAP;
    if (dimension == "Texture1D" && !isEssl(job.shaders.front()))
      return isArrayed ? GL_TEXTURE_1D_ARRAY : GL_TEXTURE_1D;
    if (resource.getBoolean("multisampled") == true)
      return isArrayed ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_MULTISAMPLE;
    return isArrayed ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
  }

  void createOnce(Resource &resource, GLenum target, bool isDepth) {
    if (isDepth && resource.format.name() == "r32f")
      resource.format.type = ComponentType::Depth32;
    if (!textures.contains(resource.slot))
      textures[resource.slot] = createTexture(driver, objects, resource, target);
  }

  GLuint bufferOf(const Resource &resource, const Object &described) {
    GLuint &buffer = buffers[resource.slot];
    std::vector<uint8_t> bytes = resource.bytes;
    if (described.getString("dimension") == "Block")
      bytes.resize(
          std::max<size_t>(bytes.size(), llvm::alignTo(numberIn(described.getObject("type"), "size"), 16)));
    return buffer = buffer ? buffer : objects.buffer(bytes);
  }

  /// The name of one element of what may be an array.
  static std::string elementName(StringRef name, const Object &resource, size_t index) {
    return numberIn(&resource, "count") == 1 ? name.str() : name.str() + "[" + std::to_string(index) + "]";
  }

  void bindResource(const Object &resource) {
    const StringRef kind = resource.getString("bindingKind").value_or("");
    for (auto [index, bound] : llvm::enumerate(boundTo(resource))) {
      const GLuint unit = numberIn(resource.getObject("binding"), "slot") + index;
      if (kind == "UniformBlock") {
        glBindBufferBase(GL_UNIFORM_BUFFER, unit, bufferOf(*bound, resource));
        const std::string name = elementName(resource.getString("glslName").value_or(""), resource, index);
        if (const GLuint block = glGetUniformBlockIndex(program, name.c_str());
            bindsByName() && block != GL_INVALID_INDEX)
          glUniformBlockBinding(program, block, unit);
      } else if (kind == "StorageBlock") {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, unit, bufferOf(*bound, resource));
      } else if (kind == "Image") {
        glBindImageTexture(unit, textures[bound->slot].name, 0, GL_TRUE, 0, GL_READ_WRITE,
                           texelFormat(*bound).internal);
      }
      if (const Object *binding = resource.getObject("counterBinding")) {
        GLuint &counter = counters[bound->slot];
        counter = counter ? counter : objects.buffer(counterOf(*bound));
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, numberIn(binding, "slot") + index, counter);
      }
    }
  }

  /// ESSL 3.00 cannot declare bindings.
  bool bindsByName() const { return job.shaders.front().code.starts_with("#version 300"); }

  static llvm::MutableArrayRef<uint8_t> counterOf(Resource &resource) {
    return {reinterpret_cast<uint8_t *>(&resource.counter), sizeof resource.counter};
  }

  GLuint createSampler(const SamplerState &state) {
    const GLuint sampler = objects.make(glGenSamplers, glDeleteSamplers);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                        state.linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, state.linear ? GL_LINEAR : GL_NEAREST);
    for (GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
      glSamplerParameteri(sampler, axis, state.address == AddressMode::Wrap ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    if (state.comparison != Comparison::None) {
      glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
      glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_FUNC,
                          state.comparison == Comparison::Less ? GL_LESS : GL_GREATER);
    }
    return sampler;
  }

  void bindCombined(const Object &combined, llvm::ArrayRef<const Object *> resources) {
    const Object &texture = *resources[numberIn(&combined, "texture")];
    GLuint sampler = 0;
    if (combined.get("sampler"))
      sampler = createSampler(
          boundTo(*resources[numberIn(&combined, "sampler")])[numberIn(&combined, "samplerElement")]
              ->sampler);
    for (auto [index, bound] : llvm::enumerate(boundTo(texture))) {
      const GLuint unit = numberIn(&combined, "binding") + index;
      glActiveTexture(GL_TEXTURE0 + unit);
      glBindTexture(textures[bound->slot].target, textures[bound->slot].name);
      glBindSampler(unit, sampler);
      if (bindsByName())
        glUniform1i(
            glGetUniformLocation(
                program, elementName(combined.getString("name").value_or(""), texture, index).c_str()),
            unit);
    }
  }

  static GLenum attachmentOf(Slot slot) {
    return slot.kind == SlotKind::RenderTarget    ? GL_COLOR_ATTACHMENT0 + slot.index
           : slot.kind == SlotKind::DepthTarget   ? GL_DEPTH_ATTACHMENT
           : slot.kind == SlotKind::StencilTarget ? GL_STENCIL_ATTACHMENT
                                                  : GL_NONE;
  }

  void attachTargets() {
    glBindFramebuffer(GL_FRAMEBUFFER, objects.make(glGenFramebuffers, glDeleteFramebuffers));
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, 1);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 1);
    glViewport(0, 0, 1, 1);
    std::array<GLenum, 8> colors{};
    for (const Resource &resource : job.resources) {
      if (!attachmentOf(resource.slot))
        continue;
      glFramebufferTexture(GL_FRAMEBUFFER, attachmentOf(resource.slot), textures[resource.slot].name, 0);
      glViewport(0, 0, resource.size[0], resource.size[1]);
      if (resource.slot.kind == SlotKind::RenderTarget && resource.slot.index < colors.size())
        colors[resource.slot.index] = attachmentOf(resource.slot);
    }
    glDrawBuffers(colors.size(), colors.data());
    // A test passes if its target is absent.
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
  }

  void bindVertices() {
    glBindVertexArray(objects.make(glGenVertexArrays, glDeleteVertexArrays));
    for (const Resource &resource : job.resources) {
      if (resource.slot.kind != SlotKind::VertexInput)
        continue;
      const TexelFormat format = texelFormat(resource);
      glBindBuffer(GL_ARRAY_BUFFER, objects.buffer(resource.bytes));
      glEnableVertexAttribArray(resource.slot.index);
      if (*format.prefix)
        glVertexAttribIPointer(resource.slot.index, resource.format.components, format.type, 0, nullptr);
      else
        glVertexAttribPointer(resource.slot.index, resource.format.components, format.type, GL_TRUE, 0,
                              nullptr);
    }
  }

  /// OpenGL clips only by the distances that are switched on.
  void enableClipping() {
    const Object &last = reflections[job.shaders.size() - (job.shaders.back().stage == Stage::Pixel ? 2 : 1)];
    GLenum plane = GL_CLIP_DISTANCE0;
    for (const Object *entry : objectsIn(last, "entryPoints"))
      for (const Object *output : objectsIn(*entry, "outputs"))
        if (output->getString("systemValue") == "ClipDistance")
          for (uint32_t count = scalarsIn(output->getObject("type")); count > 0; --count, ++plane) {
            glEnable(plane);
            objects.atEnd([=] { glDisable(plane); });
          }
  }

  void draw() {
    if (job.shaders.front().stage != Stage::Vertex)
      return objects.fail("a draw needs a vertex shader");
    attachTargets();
    bindVertices();
    enableClipping();
    const Draw &draw = job.draw;
    if (draw.topology == Topology::Patches)
      glPatchParameteri(GL_PATCH_VERTICES, draw.patchSize);
    if (!driver.isEs || primitiveOf(draw) != GL_TRIANGLES || job.shaders.size() != 2 ||
        job.shaders.back().stage != Stage::Pixel)
      return glDrawArraysInstanced(primitiveOf(draw), 0, draw.vertices, draw.instances);
    // ES takes flat values from a triangle's last vertex, so that is made the first.
    std::vector<uint32_t> indices;
    for (uint32_t first = 0; first + 3 <= draw.vertices; first += 3)
      indices.insert(indices.end(), {first + 1, first + 2, first});
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER,
                 objects.buffer({reinterpret_cast<const uint8_t *>(indices.data()), indices.size() * 4}));
    glDrawElementsInstanced(GL_TRIANGLES, indices.size(), GL_UNSIGNED_INT, nullptr, draw.instances);
  }

  void readBack() {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    for (Resource &resource : job.resources) {
      if (resource.slot.kind != SlotKind::Unordered && !attachmentOf(resource.slot))
        continue;
      if (buffers.contains(resource.slot))
        readBuffer(buffers[resource.slot], resource.bytes);
      if (counters.contains(resource.slot))
        readBuffer(counters[resource.slot], counterOf(resource));
      if (textures.contains(resource.slot) && objects.fault.empty())
        readTexture(driver, objects, textures[resource.slot], resource);
    }
  }

  Driver &driver;
  Job &job;
  Objects objects;
  std::vector<Object> reflections;
  GLuint program = 0;
  std::map<Slot, GLuint> buffers, counters;
  std::map<Slot, Texture> textures;
};

} // namespace

llvm::Error runJob(Driver &driver, Job &job) {
  if (job.shaders.empty())
    return failure("the job has no shader");
  return Execution(driver, job).run();
}

} // namespace hlslc::runtime::opengl
