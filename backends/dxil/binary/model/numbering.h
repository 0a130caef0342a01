// The numbers that bitcode gives to the types, values and metadata that a module reaches.
#pragma once

#include "backends/dxil/binary/bitcode/bitcode.h"

namespace hlslc::dxil {

class Numbering {
public:
  Numbering(const Module &module, Bodies bodies);

  /// Numbers a function's arguments, results, blocks and local metadata, after those of the module.
  void enterFunction(const Function &function);

  uint32_t of(const Type *type) const { return typeNumbers[type->id] - 1; }
  uint32_t of(const Value *value) const { return valueNumbers[value->id] - 1; }
  uint32_t of(const Block *block) const { return blockNumbers[block->id]; }
  uint32_t of(const Metadata *metadata) const { return metadataNumbers[metadata->id] - 1; }
  uint32_t plusOne(const Metadata *metadata) const { return metadata ? metadataNumbers[metadata->id] : 0; }

  // Each list is in the order of the numbers, and an entry follows those it is made of, cycles aside.
  std::vector<const Type *> types;
  std::vector<const Constant *> constants; // They follow the variables and the functions.
  std::vector<const Metadata *> metadata, localMetadata;
  uint32_t moduleValueCount = 0;

private:
  void addType(const Type *type);
  void addValue(const Value *value);
  void addMetadata(const Metadata *root);
  void addBody(const Function &function);

  // By id; 0 until the object is reached, and then its number plus one.
  std::vector<uint32_t> typeNumbers, valueNumbers, metadataNumbers;
  std::vector<uint32_t> blockNumbers;
};

/// Whether a constant is written as one record of plain numbers, so that its elements need none.
bool isDataSequence(const Constant &constant);

/// Whether metadata wraps an argument or an instruction.
inline bool isLocal(const Metadata &metadata) {
  return metadata.kind == MetadataKind::Value && metadata.value->kind >= ValueKind::Argument;
}

} // namespace hlslc::dxil
