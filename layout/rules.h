// The rule sets that decide where a buffer's bytes are. Nothing else in the compiler knows one.
#pragma once

#include "ir/core/module.h"

namespace hlslc::layout {

enum class RuleSet : uint8_t {
  Dx,      ///< Direct3D: 16-byte rows in constant buffers, and scalar alignment elsewhere.
  Relaxed, ///< Std, but a vector member needs only its scalar's alignment if it stays within one row.
  Std,     ///< std140 in constant buffers, and std430 elsewhere.
  Scalar,  ///< Scalar alignment everywhere.
  VkDx,    ///< DXC's -fvk-use-dx-layout: Dx, but push constants and vertex inputs are as in the three above.
};

/// "dx", "relaxed", "std", "scalar" or "vk-dx".
llvm::StringRef ruleSetName(RuleSet ruleSet);
std::optional<RuleSet> parseRuleSet(llvm::StringRef name);

/// Each rule set has one form for constant buffers, and one for all other memory.
enum class Usage : uint8_t { Constants, Storage };

/// Of a tbuffer.
Usage textureBufferUsage(RuleSet ruleSet);
/// Of push constants and shader records. Direct3D has them as root constants, which are constant buffers.
Usage pushConstantUsage(RuleSet ruleSet);
/// Whether the attributes that feed a matrix to a vertex shader are its rows or its columns.
ir::Orientation attributeOrientation(RuleSet ruleSet, const ir::Type *matrix, ir::Orientation declared);

/// The largest size and offset, in bytes.
constexpr uint64_t MaxSize = 0x7FFFFFFF;

/// A member that is to be placed.
struct Member {
  const ir::Layout *layout = nullptr;
  std::optional<uint32_t> offset; ///< Given by the source.
  /// The source has a struct of nothing but resources before it, which counts as an empty struct.
  bool followsEmptyStruct = false;
};

/// Where members with no given offset go.
enum class Placement : uint8_t {
  Struct, ///< After the member before.
  Block,  ///< After every member that has one: the variables of a cbuffer or of $Globals.
};

/// Why a struct has no layout.
struct Fault {
  enum Kind : uint8_t { TooLarge, Misaligned, Overlap } kind = TooLarge;
  unsigned member = 0;
  unsigned other = 0;     ///< Of an Overlap: the member that is declared first.
  uint32_t alignment = 0; ///< Of Misaligned: what the offset must be a multiple of.
};

/// Makes the annotations of one rule set, from the leaves up.
class Rules {
public:
  Rules(ir::Module &module, RuleSet ruleSet, Usage usage)
      : module(module), ruleSet(ruleSet == RuleSet::VkDx ? RuleSet::Dx : ruleSet), usage(usage) {}

  /// A scalar, vector or matrix. Only a matrix has an orientation.
  const ir::Layout *numeric(const ir::Type *type, ir::Orientation orientation) const;
  /// Null if it is too large. A count of 0 gives the records of a structured buffer.
  const ir::Layout *array(const ir::Layout *element, uint32_t count) const;
  /// `members` has one entry for each member of `type`. Null after setting `fault`.
  const ir::Layout *structure(const ir::Type *type, llvm::ArrayRef<Member> members, Placement placement,
                              Fault &fault) const;

private:
  /// Direct3D's constant buffer rows.
  bool usesRows() const { return ruleSet == RuleSet::Dx && usage == Usage::Constants; }
  bool isPacked() const { return ruleSet == RuleSet::Scalar || (ruleSet == RuleSet::Dx && !usesRows()); }
  /// The alignment of an array, a struct or a matrix whose contents need `alignment`.
  uint32_t aggregateAlignment(uint32_t alignment) const;
  uint32_t vectorAlignment(uint32_t scalarSize, unsigned width) const;
  const ir::Layout *matrix(const ir::Type *type, ir::Orientation orientation) const;
  /// The first offset from `offset` on at which a member may start.
  uint64_t place(uint64_t offset, const ir::Type *type, const ir::Layout *layout) const;

  ir::Module &module;
  RuleSet ruleSet;
  Usage usage;
};

} // namespace hlslc::layout
