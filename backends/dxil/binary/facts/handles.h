// Traces a handle back to the resource that it was made from.
#pragma once

#include "backends/dxil/binary/model/shader_info.h"

#include <map>
#include <tuple>

namespace hlslc::dxil {

/// An integer constant's value.
inline std::optional<uint32_t> constantOf(const Value *value) {
  return value->kind == ValueKind::Integer ? std::optional<uint32_t>(value->as<Constant>()->bits)
                                           : std::nullopt;
}

/// A member of a constant struct of integers; 0 if there is none.
uint32_t constantMember(const Value *aggregate, size_t index);

/// The variable, allocation or parameter that a pointer points into.
const Value *rootOfPointer(const Value *pointer);

/// The call that made a handle. Where handles merge, the first is followed.
const Instruction *originOfHandle(const Value *handle);

struct ResourceId {
  ResourceClass resourceClass;
  uint32_t index;
};

class ResourceFinder {
public:
  explicit ResourceFinder(const ShaderInfo &info);

  /// Nothing for a handle from a heap or a parameter.
  std::optional<ResourceId> ofHandle(const Value *handle) const;
  /// The resource that a library's variable stands for.
  std::optional<ResourceId> ofSymbol(const Value *symbol) const;

private:
  const ShaderInfo &info;
  llvm::DenseMap<const Value *, ResourceId> bySymbol;
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, ResourceId> byBinding; // Class, space and register.
};

/// The resource's own type, without the pointer and the arrays around it.
const Type *declaredType(const Resource &resource);

inline uint32_t upperBound(const Resource &resource) {
  return resource.rangeSize == Resource::Unbounded ? ~0U : resource.lowerBound + resource.rangeSize - 1;
}

/// PSV0, RDAT and listings give resources in this order.
constexpr ResourceClass PartOrder[] = {ResourceClass::CBuffer, ResourceClass::Sampler, ResourceClass::Srv,
                                       ResourceClass::Uav};

} // namespace hlslc::dxil
