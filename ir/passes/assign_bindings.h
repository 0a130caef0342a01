#pragma once

#include "ir/core/module.h"
#include "ir/core/target_description.h"

namespace hlslc::ir {

/// -fvk-{b,t,s,u}-shift
struct BindingShift {
  ResourceClass resourceClass = ResourceClass::SRV;
  int32_t amount = 0;
  std::optional<uint32_t> space; ///< Absent for "all".
};

/// -fvk-bind-register
struct BindingOverride {
  ResourceClass resourceClass = ResourceClass::SRV;
  Binding from;
  Binding to;
};

struct BindingOptions {
  BindingPolicy policy = BindingPolicy::Registers;
  std::optional<uint32_t> autoBindingSpace;
  bool legacyReservation = false; ///< -flegacy-resource-reservation
  bool autoShift = false;         ///< -fvk-auto-shift-bindings
  bool flattenArrays = false;     ///< -fspv-flatten-resource-arrays
  bool targetChooses = false;     ///< The target will move those that collide.
  std::vector<BindingShift> shifts;
  std::vector<BindingOverride> overrides;
  std::optional<Binding> globals, resourceHeap, samplerHeap, counterHeap; ///< -fvk-bind-*
};

/// Sets ResourceInfo::binding and counterBinding, and the module's heap bindings, as DXC would. Returns false
/// after an error.
bool assignBindings(Module &module, const BindingOptions &options, Diagnostics &diagnostics);

} // namespace hlslc::ir
