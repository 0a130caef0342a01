// The buffers of a module and their members, as the layout tools see them.
#pragma once

#include "ir/core/module.h"

namespace hlslc::reflect {

struct Buffer {
  std::string name;
  llvm::StringRef kind; ///< "constant buffer", "structured buffer"...
  /// The block, or one record.
  const ir::Type *type = nullptr;
  const ir::Layout *layout = nullptr;
  bool hasRecords = false;
  /// Of the block, or from one record to the next.
  uint32_t size = 0;
  /// Set if it is not the module's.
  llvm::StringRef ruleSet;
};

/// Every resource that has a layout, used or not, in declaration order; then each struct that is a node's
/// record.
std::vector<Buffer> buffersOf(const ir::Module &module);
/// What the code reaches through a descriptor heap or a device address: an entry for each place that does.
std::vector<Buffer> unnamedBuffersOf(const ir::Module &module);

struct Member {
  std::string path; ///< As in HLSL. An array of structs is listed through its first element.
  const ir::Type *type = nullptr;
  const ir::Layout *layout = nullptr;
  uint32_t offset = 0; ///< From the start of the block or record.
  const ir::StructMember *declaration = nullptr;
};

/// Structs that double at each level have more members than can be listed. This is for all buffers together.
constexpr size_t MaxMembers = 250'000;
/// A longer path is listed by its end.
constexpr size_t MaxPathBytes = 256;

/// The buffer's members, depth first, with each struct before its own. It stops at `most`.
std::vector<Member> membersOf(const Buffer &buffer, size_t most);

/// The path of a member of the struct at `path`. That of a base class is the struct's own.
std::string memberPath(const std::string &path, const ir::StructMember &member);

/// The strides within an array or a matrix that have more than one step, in words. Empty if there are none.
std::string describeStrides(const ir::Type *type, const ir::Layout *layout);

} // namespace hlslc::reflect
