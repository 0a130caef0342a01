#include "runtime-tests/vulkan/vulkan_runner.h"

#include "runtime-tests/vulkan/draw.h"
#include "runtime-tests/vulkan/rays.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace hlslc::runtime {
namespace {

using namespace vulkan;

VkShaderStageFlagBits vulkanStage(Stage stage) {
  switch (stage) {
  case Stage::Vertex: return VK_SHADER_STAGE_VERTEX_BIT;
  case Stage::Hull: return VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
  case Stage::Domain: return VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
  case Stage::Geometry: return VK_SHADER_STAGE_GEOMETRY_BIT;
  case Stage::Pixel: return VK_SHADER_STAGE_FRAGMENT_BIT;
  case Stage::Amplification: return VK_SHADER_STAGE_TASK_BIT_EXT;
  case Stage::Mesh: return VK_SHADER_STAGE_MESH_BIT_EXT;
  case Stage::RayGeneration: return VK_SHADER_STAGE_RAYGEN_BIT_KHR;
  case Stage::Miss: return VK_SHADER_STAGE_MISS_BIT_KHR;
  case Stage::ClosestHit: return VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;
  case Stage::AnyHit: return VK_SHADER_STAGE_ANY_HIT_BIT_KHR;
  case Stage::Intersection: return VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
  case Stage::Callable: return VK_SHADER_STAGE_CALLABLE_BIT_KHR;
  case Stage::Node:
  case Stage::Compute: break;
  }
  return VK_SHADER_STAGE_COMPUTE_BIT;
}

std::vector<uint32_t> wordsOf(const Shader &shader) {
  std::vector<uint32_t> words(shader.code.size() / 4);
  std::memcpy(words.data(), shader.code.data(), words.size() * 4);
  return words;
}

/// A buffer of which only the counter is used is not in the module. It is the first that no descriptor names.
void adoptLoneCounters(std::vector<Descriptor> &descriptors, const Job &job) {
  for (Descriptor &counter : descriptors)
    for (const Resource &resource : job.resources)
      if (counter.isCounter && !counter.slot && resource.slot.kind == SlotKind::Unordered &&
          llvm::none_of(descriptors, [&](const Descriptor &other) { return other.slot == resource.slot; }))
        counter.slot = resource.slot;
}

void dispatch(Scope &scope, Job &job, DeviceResources &resources, VkPipelineLayout layout,
              const VkPipelineShaderStageCreateInfo &stage) {
  VkPipeline pipeline = scope.createComputePipeline(stage, layout);
  resources.upload();
  job.seconds = scope.execute([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    resources.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatch(commands, job.groups[0], job.groups[1], job.groups[2]);
  });
}

class VulkanRunner : public Runner {
public:
  explicit VulkanRunner(std::unique_ptr<Device> device) : device(std::move(device)) {}

  llvm::StringRef target() const override { return "spirv"; }

  std::vector<std::string> compilerFlags() const override {
    std::vector<std::string> flags = bindingFlags();
    flags.push_back("-spirv");
    return flags;
  }

  std::string lacks(const Job &job) const override {
    for (const Shader &shader : job.shaders)
      if (std::string missing = device->features.missingFor(wordsOf(shader)); !missing.empty())
        return missing;
    return "";
  }

  llvm::Error run(Job &job) override {
    if (const std::string missing = lacks(job); !missing.empty())
      return failure("the Vulkan device lacks " + missing);
    Scope scope(*device);
    std::vector<Descriptor> descriptors;
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    for (const Shader &shader : job.shaders) {
      const std::vector<uint32_t> words = wordsOf(shader);
      llvm::append_range(descriptors, findDescriptors(words));
      stages.push_back(scope.createStage(vulkanStage(shader.stage), words, shader.entry.c_str()));
    }
    adoptLoneCounters(descriptors, job);
    DeviceResources resources(scope, job);
    VkPipelineLayout layout = resources.createLayout(descriptors);
    if (job.isCompute())
      dispatch(scope, job, resources, layout, stages.front());
    else if (job.tracesRays())
      traceRays(scope, job, resources, layout, stages);
    else
      draw(scope, job, resources, layout, stages);
    resources.download();
    return scope.status();
  }

private:
  std::unique_ptr<Device> device;
};

} // namespace

llvm::Expected<std::unique_ptr<Runner>> createVulkanRunner(ValidationLayer layer) {
  llvm::Expected<std::unique_ptr<Device>> device = Device::open(layer);
  if (!device)
    return device.takeError();
  return std::make_unique<VulkanRunner>(std::move(*device));
}

} // namespace hlslc::runtime
