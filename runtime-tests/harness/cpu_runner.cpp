#include "runtime-tests/harness/cpu_runner.h"

#include <dlfcn.h>

#include "backends/llvm/cpu.h"
#include "runtime-tests/harness/compiler.h"

namespace hlslc::runtime {
namespace {

constexpr const char *Symbol = "shader_under_test";

uint32_t formatOf(ComponentType type) {
  switch (type) {
  case ComponentType::Float32:
  case ComponentType::Depth32: return HLSLC_CPU_FLOAT32;
  case ComponentType::Int32:
  case ComponentType::Uint32: return HLSLC_CPU_INT32;
  case ComponentType::Int64:
  case ComponentType::Uint64: return HLSLC_CPU_INT64;
  case ComponentType::Unorm8: return HLSLC_CPU_UNORM8;
  }
  return 0;
}

hlslc_cpu_resource bind(Resource &resource) {
  return {.kind = uint32_t(resource.slot.name()[0]),
          .slot = resource.slot.index,
          .space = resource.slot.space,
          .data = resource.bytes.data(),
          .size = resource.bytes.size(),
          .counter = resource.counter,
          .format = formatOf(resource.format.type),
          .components = resource.format.components,
          .width = resource.size[0],
          .height = resource.size[1],
          .depth = resource.size[2],
          .layers = resource.layers,
          .mips = resource.mips};
}

llvm::Error dispatch(const hlslc_cpu_shader &shader, Job &job) {
  std::vector<hlslc_cpu_resource> bound;
  bound.reserve(job.resources.size());
  for (Resource &resource : job.resources)
    bound.push_back(bind(resource));
  if (const char *error = hlslc_cpu_dispatch(&shader, bound.data(), bound.size(), job.groups[0],
                                             job.groups[1], job.groups[2]))
    return failure(error);
  for (size_t index = 0; index < bound.size(); ++index)
    job.resources[index].counter = bound[index].counter;
  return llvm::Error::success();
}

class CpuRunner final : public Runner {
public:
  llvm::StringRef target() const override { return "cpu"; }
  std::vector<std::string> compilerFlags() const override {
    return {"-target", "cpu", "-cpu-symbol", Symbol};
  }

  llvm::Error run(Job &job) override {
    const TemporaryFile object(job.shaders[0].code, "o"), library({}, "so");
    const ProgramResult link = runProgram("cc", {"-shared", "-o", library.path(), object.path(), "-lm"});
    if (!link.succeeded)
      return failure("the object file does not link: " + link.output);
    const std::unique_ptr<void, int (*)(void *)> loaded(dlopen(library.path().c_str(), RTLD_NOW), dlclose);
    const void *shader = loaded ? dlsym(loaded.get(), Symbol) : nullptr;
    if (!shader)
      return failure(llvm::Twine("the shader does not load: ") + dlerror());
    return dispatch(*static_cast<const hlslc_cpu_shader *>(shader), job);
  }
};

} // namespace

std::unique_ptr<Runner> createCpuRunner() { return std::make_unique<CpuRunner>(); }

} // namespace hlslc::runtime
