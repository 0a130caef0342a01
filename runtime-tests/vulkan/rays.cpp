#include "runtime-tests/vulkan/rays.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <array>
#include <cstring>

namespace hlslc::runtime::vulkan {
namespace {

/// Vulkan fixes the first, and allows no device to ask for more than the second.
constexpr uint32_t GroupHandleSize = 32, RecordAlignment = 64;

struct Structure {
  VkAccelerationStructureKHR handle = VK_NULL_HANDLE;
  VkDeviceAddress address = 0;
};

Structure build(Scope &scope, VkAccelerationStructureTypeKHR level,
                llvm::ArrayRef<VkAccelerationStructureGeometryKHR> geometries,
                llvm::ArrayRef<uint32_t> counts) {
  const Device &device = scope.device;
  VkAccelerationStructureBuildGeometryInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
      .type = level,
      .geometryCount = static_cast<uint32_t>(geometries.size()),
      .pGeometries = geometries.data()};
  VkAccelerationStructureBuildSizesInfoKHR sizes{
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  DEVICE_FUNCTION(device, vkGetAccelerationStructureBuildSizesKHR)(
      device.handle, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, counts.data(), &sizes);
  info.scratchData.deviceAddress = scope.placeAligned(nullptr, sizes.buildScratchSize);
  info.dstAccelerationStructure =
      scope.create(DEVICE_FUNCTION(device, vkCreateAccelerationStructureKHR),
                   DEVICE_FUNCTION(device, vkDestroyAccelerationStructureKHR),
                   VkAccelerationStructureCreateInfoKHR{
                       .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                       .buffer = scope.createBuffer(nullptr, sizes.accelerationStructureSize).handle,
                       .size = sizes.accelerationStructureSize,
                       .type = level});
  // There is one more than is needed, so that the list is never empty.
  std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges(counts.size() + 1);
  for (auto [range, count] : llvm::zip(ranges, counts))
    range.primitiveCount = count;
  scope.execute([&](VkCommandBuffer commands) {
    const VkAccelerationStructureBuildRangeInfoKHR *first = ranges.data();
    DEVICE_FUNCTION(device, vkCmdBuildAccelerationStructuresKHR)(commands, 1, &info, &first);
  });
  if (scope.failed())
    return {};
  const VkAccelerationStructureDeviceAddressInfoKHR query{
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr,
      info.dstAccelerationStructure};
  return {info.dstAccelerationStructure,
          DEVICE_FUNCTION(device, vkGetAccelerationStructureDeviceAddressKHR)(device.handle, &query)};
}

VkDeviceAddress buildGeometries(Scope &scope, const Instance &instance) {
  std::vector<VkAccelerationStructureGeometryKHR> geometries;
  std::vector<uint32_t> counts;
  for (const Geometry &geometry : instance.geometries) {
    const auto corners = static_cast<uint32_t>(geometry.coordinates.size() / 3);
    const VkDeviceAddress data =
        scope.placeAligned(geometry.coordinates.data(), geometry.coordinates.size() * sizeof(float));
    VkAccelerationStructureGeometryKHR &made =
        geometries.emplace_back(VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR);
    made.flags = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR |
                 (geometry.isOpaque ? VK_GEOMETRY_OPAQUE_BIT_KHR : 0);
    made.geometryType = instance.holdsBoxes ? VK_GEOMETRY_TYPE_AABBS_KHR : VK_GEOMETRY_TYPE_TRIANGLES_KHR;
    if (instance.holdsBoxes)
      made.geometry.aabbs = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                             nullptr,
                             {data},
                             sizeof(VkAabbPositionsKHR)};
    else
      made.geometry.triangles = {.sType =
                                     VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                 .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                 .vertexData = {data},
                                 .vertexStride = 3 * sizeof(float),
                                 .maxVertex = corners - 1,
                                 .indexType = VK_INDEX_TYPE_NONE_KHR};
    counts.push_back(corners / (instance.holdsBoxes ? 2 : 3));
  }
  return build(scope, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, geometries, counts).address;
}

VkRayTracingShaderGroupCreateInfoKHR describeGroup(const Job &job, const ShaderRecord &record,
                                                   bool isHitGroup) {
  const auto indexOf = [&](const std::string &entry) {
    const auto found =
        llvm::find_if(job.shaders, [&](const Shader &shader) { return shader.entry == entry; });
    return found == job.shaders.end() ? VK_SHADER_UNUSED_KHR
                                      : static_cast<uint32_t>(found - job.shaders.begin());
  };
  const VkRayTracingShaderGroupTypeKHR hitType =
      record.intersection.empty() ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                                  : VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
  return {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
          .type = isHitGroup ? hitType : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
          .generalShader = isHitGroup ? VK_SHADER_UNUSED_KHR : indexOf(record.shader),
          .closestHitShader = isHitGroup ? indexOf(record.shader) : VK_SHADER_UNUSED_KHR,
          .anyHitShader = indexOf(record.anyHit),
          .intersectionShader = indexOf(record.intersection)};
}

/// The records' groups are those from `firstGroup` on.
VkStridedDeviceAddressRegionKHR createTable(Scope &scope, VkPipeline pipeline, uint32_t firstGroup,
                                            llvm::ArrayRef<ShaderRecord> records) {
  if (records.empty())
    return {};
  size_t stride = 0;
  for (const ShaderRecord &record : records)
    stride = std::max(stride, llvm::alignTo(GroupHandleSize + record.constants.size(), RecordAlignment));
  std::vector<uint8_t> bytes(stride * records.size());
  for (auto [index, record] : llvm::enumerate(records)) {
    uint8_t *start = &bytes[index * stride];
    scope.check(DEVICE_FUNCTION(scope.device, vkGetRayTracingShaderGroupHandlesKHR)(
                    scope.device.handle, pipeline, firstGroup + index, 1, GroupHandleSize, start),
                "filling a shader table");
    llvm::copy(record.constants, start + GroupHandleSize);
  }
  return {scope.placeAligned(bytes.data(), bytes.size()), stride, bytes.size()};
}

} // namespace

VkAccelerationStructureKHR buildScene(Scope &scope, llvm::ArrayRef<Instance> scene) {
  std::vector<VkAccelerationStructureInstanceKHR> instances;
  for (const Instance &instance : scene) {
    instances.push_back({{},
                         instance.id,
                         instance.mask,
                         instance.firstHitGroup,
                         instance.flags,
                         buildGeometries(scope, instance)});
    std::memcpy(&instances.back().transform, instance.transform.data(), sizeof instance.transform);
  }
  VkAccelerationStructureGeometryKHR geometry{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, nullptr,
                                              VK_GEOMETRY_TYPE_INSTANCES_KHR};
  geometry.geometry.instances = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
      .data = {scope.placeAligned(instances.data(), instances.size() * sizeof instances[0])}};
  return build(scope, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, geometry,
               static_cast<uint32_t>(instances.size()))
      .handle;
}

void traceRays(Scope &scope, Job &job, DeviceResources &resources, VkPipelineLayout layout,
               llvm::ArrayRef<VkPipelineShaderStageCreateInfo> stages) {
  const std::array tables{&job.tables.generation, &job.tables.misses, &job.tables.hitGroups,
                          &job.tables.callables};
  std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
  for (const std::vector<ShaderRecord> *table : tables)
    for (const ShaderRecord &record : *table)
      groups.push_back(describeGroup(job, record, table == &job.tables.hitGroups));
  const VkRayTracingPipelineCreateInfoKHR info{.sType =
                                                   VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                               .stageCount = static_cast<uint32_t>(stages.size()),
                                               .pStages = stages.data(),
                                               .groupCount = static_cast<uint32_t>(groups.size()),
                                               .pGroups = groups.data(),
                                               .maxPipelineRayRecursionDepth = MaxRayDepth,
                                               .layout = layout};
  VkPipeline pipeline = scope.createPipeline([&](VkPipeline *made) {
    return DEVICE_FUNCTION(scope.device, vkCreateRayTracingPipelinesKHR)(
        scope.device.handle, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, nullptr, made);
  });
  if (scope.failed())
    return;
  std::vector<VkStridedDeviceAddressRegionKHR> regions;
  for (uint32_t firstGroup = 0; const std::vector<ShaderRecord> *table : tables) {
    regions.push_back(createTable(scope, pipeline, firstGroup, *table));
    firstGroup += table->size();
  }
  resources.upload();
  job.seconds = scope.execute([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    resources.bind(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    DEVICE_FUNCTION(scope.device, vkCmdTraceRaysKHR)(commands, &regions[0], &regions[1], &regions[2],
                                                     &regions[3], job.groups[0], job.groups[1],
                                                     job.groups[2]);
  });
}

} // namespace hlslc::runtime::vulkan
