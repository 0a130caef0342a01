// What a work graph node declares: how it is launched, its input and its outputs.
#pragma once

#include "ir/core/annotations.h"
#include "ir/core/diagnostics.h"
#include "ir/core/types.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace hlslc::ir {

HLSLC_NAMED_ENUM(NodeLaunch, Broadcasting, Coalescing, Thread)

constexpr bool isInput(NodeKind kind) { return kind <= NodeKind::EmptyInput; }
constexpr bool isOutput(NodeKind kind) {
  return kind >= NodeKind::Output && kind <= NodeKind::EmptyOutputArray;
}
constexpr bool isOutputArray(NodeKind kind) {
  return kind == NodeKind::OutputArray || kind == NodeKind::EmptyOutputArray;
}
constexpr bool isOutputRecords(NodeKind kind) { return kind >= NodeKind::ThreadRecords; }
constexpr bool isEmpty(NodeKind kind) {
  return kind == NodeKind::EmptyInput || kind == NodeKind::EmptyOutput || kind == NodeKind::EmptyOutputArray;
}
/// Whether NodeRecordRef takes it.
constexpr bool holdsRecords(NodeKind kind) { return kind < NodeKind::EmptyInput || isOutputRecords(kind); }
constexpr Space recordSpace(NodeKind kind) {
  return kind == NodeKind::DispatchInput || kind == NodeKind::GroupInput || kind == NodeKind::ThreadInput
             ? Space::ReadOnlyRecord
             : Space::Record;
}
/// The only launch that an input of this kind belongs to.
constexpr NodeLaunch launchOf(NodeKind input) {
  return input <= NodeKind::RWDispatchInput                                   ? NodeLaunch::Broadcasting
         : input == NodeKind::ThreadInput || input == NodeKind::RWThreadInput ? NodeLaunch::Thread
                                                                              : NodeLaunch::Coalescing;
}

/// As HLSL spells it.
llvm::StringRef nameOf(NodeKind kind);

/// A node's place in its graph.
struct NodeId {
  std::string name;
  uint32_t index = 0;
};

/// An input or an output.
struct NodePort {
  static constexpr uint32_t Unbounded = UINT32_MAX;

  std::string name; ///< The parameter's.
  const Type *type = nullptr;
  uint32_t maxRecords = 0; ///< 0 where absent.
  bool coherent = false;   ///< Of an input: globallycoherent.

  // Outputs.
  NodeId target;
  std::optional<uint32_t> sharesMaxRecordsWith; ///< Index into NodeInfo::outputs.
  uint32_t arraySize = 0;
  bool allowsSparseNodes = false;

  SourceLoc loc;
};

struct NodeInfo {
  NodeLaunch launch = NodeLaunch::Broadcasting;
  NodeId id;
  bool isProgramEntry = false;
  std::optional<uint32_t> localRootIndex; ///< [NodeLocalRootArgumentsTableIndex]
  NodeId sharesInputOf;                   ///< With no name where absent.
  /// A broadcasting node has one of the two; the other is zeros.
  std::array<uint32_t, 3> dispatchGrid = {0, 0, 0};
  std::array<uint32_t, 3> maxDispatchGrid = {0, 0, 0};
  uint32_t maxRecursionDepth = 0;
  std::vector<NodePort> inputs; ///< At most one.
  std::vector<NodePort> outputs;
};

/// The SV_DispatchGrid member of a record.
struct DispatchGrid {
  uint32_t offset = 0;
  ScalarKind kind = ScalarKind::U32;
  uint32_t components = 0;
  const Layout *owner = nullptr; ///< Of the struct that it is member `member` of.
  uint32_t member = 0;
};

inline bool isDispatchGrid(llvm::StringRef semantic) {
  return semantic.equals_insensitive("SV_DispatchGrid");
}

/// Looks through base classes and nested structs, but not through arrays.
std::optional<DispatchGrid> findDispatchGrid(const Type *record, const Layout *layout);

} // namespace hlslc::ir
