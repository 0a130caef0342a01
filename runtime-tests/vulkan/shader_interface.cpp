#include "runtime-tests/vulkan/shader_interface.h"

#include <spirv/unified1/spirv.h>

namespace hlslc::runtime::vulkan {
namespace {

/// Registers `b`, `t`, `u` and `s` start at 1, 2, 3 and 4 times this. Counters take the bindings below it.
constexpr uint32_t BindingsPerClass = 100;
constexpr const char *CounterPrefix = "counter.var.";
constexpr size_t HeaderWords = 5;
constexpr size_t BoundWord = 3;

struct IdInfo {
  llvm::ArrayRef<uint32_t> definition;
  llvm::StringRef name;
  std::optional<uint32_t> binding;
  uint32_t set = 0;
  bool isBufferBlock = false;
};

std::vector<IdInfo> indexModule(llvm::ArrayRef<uint32_t> words) {
  std::vector<IdInfo> ids(words[BoundWord]);
  for (llvm::ArrayRef<uint32_t> inst : instructionsOf(words)) {
    const uint32_t op = opcodeOf(inst);
    if (op == SpvOpName)
      ids[inst[1]].name = reinterpret_cast<const char *>(&inst[2]);
    else if (op == SpvOpDecorate && inst[2] == SpvDecorationBinding)
      ids[inst[1]].binding = inst[3];
    else if (op == SpvOpDecorate && inst[2] == SpvDecorationDescriptorSet)
      ids[inst[1]].set = inst[3];
    else if (op == SpvOpDecorate && inst[2] == SpvDecorationBufferBlock)
      ids[inst[1]].isBufferBlock = true;
    else if ((op >= SpvOpTypeVoid && op <= SpvOpTypePointer) || op == SpvOpTypeAccelerationStructureKHR)
      ids[inst[1]].definition = inst;
    else if (op == SpvOpConstant || op == SpvOpVariable)
      ids[inst[2]].definition = inst;
  }
  return ids;
}

void describeImage(llvm::ArrayRef<uint32_t> image, Descriptor &descriptor) {
  const uint32_t dimension = image[3];
  const bool arrayed = image[5], storage = image[7] == 2;
  descriptor.type = storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  if (dimension == SpvDimBuffer)
    descriptor.type =
        storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  else if (dimension == SpvDim1D)
    descriptor.view = arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  else if (dimension == SpvDim3D)
    descriptor.view = VK_IMAGE_VIEW_TYPE_3D;
  else if (dimension == SpvDimCube)
    descriptor.view = arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  else
    descriptor.view = arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
}

Descriptor describeVariable(const IdInfo &variable, llvm::ArrayRef<IdInfo> ids) {
  Descriptor descriptor{variable.set, *variable.binding};
  descriptor.name = variable.name;
  descriptor.isCounter = variable.name.starts_with(CounterPrefix);
  const uint32_t registerClass = descriptor.binding / BindingsPerClass;
  if (registerClass >= 1 && registerClass <= 4)
    descriptor.slot = {static_cast<SlotKind>(registerClass - 1), descriptor.binding % BindingsPerClass,
                       variable.set};
  // A heap has no register. Each type that is taken from it is a variable with its name.
  if (variable.name == "ResourceDescriptorHeap" || variable.name == "SamplerDescriptorHeap")
    descriptor.slot = {variable.name.starts_with("Sampler") ? SlotKind::SamplerHeap : SlotKind::ResourceHeap};

  const IdInfo *type = &ids[ids[variable.definition[1]].definition[3]];
  while (opcodeOf(type->definition) == SpvOpTypeArray ||
         opcodeOf(type->definition) == SpvOpTypeRuntimeArray) {
    descriptor.count *=
        opcodeOf(type->definition) == SpvOpTypeArray ? ids[type->definition[3]].definition[3] : 0;
    type = &ids[type->definition[2]];
  }
  switch (opcodeOf(type->definition)) {
  case SpvOpTypeSampler: descriptor.type = VK_DESCRIPTOR_TYPE_SAMPLER; break;
  case SpvOpTypeImage: describeImage(type->definition, descriptor); break;
  case SpvOpTypeAccelerationStructureKHR:
    descriptor.type = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    break;
  case SpvOpTypeStruct:
    if (variable.definition[3] == SpvStorageClassUniform && !type->isBufferBlock)
      descriptor.type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    break;
  default: descriptor.slot.reset(); // Nothing that a job can hold fits it.
  }
  return descriptor;
}

} // namespace

uint32_t opcodeOf(llvm::ArrayRef<uint32_t> instruction) { return instruction[0] & SpvOpCodeMask; }

std::vector<llvm::ArrayRef<uint32_t>> instructionsOf(llvm::ArrayRef<uint32_t> module) {
  std::vector<llvm::ArrayRef<uint32_t>> instructions;
  for (module = module.drop_front(HeaderWords); !module.empty();
       module = module.drop_front(instructions.back().size()))
    instructions.push_back(module.take_front(module[0] >> SpvWordCountShift));
  return instructions;
}

std::vector<std::string> bindingFlags() {
  std::vector<std::string> flags{"-fvk-bind-globals", std::to_string(BindingsPerClass), "0"};
  uint32_t shift = 0;
  for (const char *flag : {"-fvk-b-shift", "-fvk-t-shift", "-fvk-u-shift", "-fvk-s-shift"})
    flags.insert(flags.end(), {flag, std::to_string(shift += BindingsPerClass), "all"});
  return flags;
}

std::vector<Descriptor> findDescriptors(llvm::ArrayRef<uint32_t> words) {
  const std::vector<IdInfo> ids = indexModule(words);
  std::vector<Descriptor> descriptors;
  for (const IdInfo &id : ids)
    if (id.binding)
      descriptors.push_back(describeVariable(id, ids));

  // A counter has no register. Its name is the only link to its buffer.
  for (Descriptor &counter : descriptors) {
    for (const Descriptor &buffer : descriptors) {
      if (counter.name == CounterPrefix + buffer.name)
        counter.slot = buffer.slot;
    }
  }
  return descriptors;
}

} // namespace hlslc::runtime::vulkan
