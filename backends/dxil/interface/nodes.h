#pragma once

#include "backends/dxil/binary/model/shader_info.h"
#include "ir/core/work_graphs.h"

namespace hlslc::dxil {

/// The NodeFlags that name a kind of object.
uint32_t nodeFlagsOf(ir::NodeKind kind);
/// The same, with what its declaration adds.
uint32_t nodeFlagsOf(const ir::NodePort &port);

inline uint32_t recordSizeOf(const ir::Type *object) { return object->layout ? object->layout->size : 0; }

/// The result refers to the strings of `node`.
NodeInfo describeNode(const ir::NodeInfo &node);

/// The reverse, as far as it goes: inputs and outputs have no name and no type.
ir::NodeInfo declarationOf(const NodeInfo &node);
std::optional<ir::NodeKind> nodeKindOf(uint32_t flags);

} // namespace hlslc::dxil
