// The objects of work graph nodes.
#pragma once

#include "frontend/ast/decl.h"
#include "frontend/intrinsics/lookup.h"
#include "ir/core/work_graphs.h"

#include <optional>

namespace hlslc::intrinsics {

/// Nothing if the type is no object of a node.
std::optional<ir::NodeKind> nodeKindOf(const ast::Type *type);

/// A record has at most one SV_DispatchGrid, of one to three unsigned integers.
std::optional<Failure> checkDispatchGrid(const ast::StructDecl &record);

} // namespace hlslc::intrinsics
