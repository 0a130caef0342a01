// Reads the types, constants and metadata of a listing. After a fault, each gives a harmless stand-in.
#pragma once

#include "backends/dxil/binary/listing/tokens.h"
#include "backends/dxil/binary/model/debug_info.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>

namespace hlslc::dxil {

/// What may be named before it is defined. It is read from its position when it is first needed.
template <typename T>
struct Definition {
  size_t position = 0;
  T *made = nullptr;
};

class ValueParser {
public:
  ValueParser(Tokens &tokens, Module &module) : tokens(tokens), module(module) {}

  Type *type();
  uint32_t addressSpace();
  /// A constant or a symbol.
  Value *constant(Type *type);
  Value *typedConstant() { return constant(type()); }
  /// Given as !5.
  Metadata *numberedNode();
  /// The same, or written out where it is used.
  Metadata *anyNode();
  /// A node, a string, a constant or null.
  Metadata *metadata();
  /// InstructionFlags.
  uint16_t flags();
  /// The result of a GetElementPtr, after `pointee` was stated.
  Type *elementPointer(const Type *pointee, llvm::ArrayRef<Value *> operands);
  /// As many as there are.
  void attributes(uint32_t slot, std::vector<Attribute> &into);

  llvm::StringMap<Definition<Type>> structs;
  llvm::StringMap<Definition<Metadata>> nodes;
  llvm::StringMap<size_t> attributeGroups;
  llvm::StringMap<Value *> symbols;

private:
  Type *simpleType();
  Type *namedStruct();
  llvm::SmallVector<Type *> memberTypes(llvm::StringRef close);
  Value *scalar(Type *type);
  Value *aggregate(Type *type);
  Value *expression(Opcode opcode, Type *type);
  Metadata *node(Metadata *&made);
  // debug_parser.cpp
  Metadata *debugNode(Metadata *&made, bool isDistinct);
  void debugFields(Metadata &node);
  uint64_t debugNumber(const DebugField &field);
  bool isTooDeep();

  Tokens &tokens;
  Module &module;
  unsigned depth = 0;
  /// Debug nodes whose fields are still to be read, with their positions. They name each other in cycles, and
  /// in chains too long to follow by recursion.
  std::vector<std::pair<Metadata *, size_t>> unreadDebugNodes;
  bool isInDebugNode = false;
};

} // namespace hlslc::dxil
