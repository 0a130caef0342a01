#pragma once

#include "backends/spirv/write/instruction_table.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace hlslc::spirv {

/// A run of encoded instructions.
class Section {
public:
  /// The most words that one instruction can have.
  static constexpr size_t MaxWords = 0xFFFF;

  void add(spv::Op op, Words operands = {}, Words more = {});
  void addText(spv::Op op, Words before, llvm::StringRef text, Words after = {});
  void append(const Section &other);

  std::vector<uint32_t> words;
  /// Set once an instruction was too long to encode.
  bool overflowed = false;
};

void appendText(llvm::SmallVectorImpl<uint32_t> &words, llvm::StringRef text);

/// The sections of a module, with its types and constants interned. Knows nothing of the IR's code.
class ModuleWriter {
public:
  Id newId() { return nextId++; }
  Id idBound() const { return nextId; }

  Id instructionSet(llvm::StringRef name);
  Id string(llvm::StringRef text);

  Id type(spv::Op op, Words operands = {});
  /// Arrays that differ only in stride are distinct types. Length 0 is a runtime array, stride 0 is none.
  Id arrayType(Id element, uint32_t length, uint32_t stride = 0);
  /// Structs are never interned, as decorations tell them apart.
  Id structType(Words members);
  Id pointerType(spv::StorageClass storage, Id pointee) {
    return type(spv::OpTypePointer, {storage, pointee});
  }
  Id uintType() { return type(spv::OpTypeInt, {32, 0}); }

  Id constant(spv::Op op, Id type, Words operands = {});
  Id uintConstant(uint32_t value);
  /// Variables follow all types and constants, from the lowest rank up.
  Id variable(uint64_t rank, spv::StorageClass storage, Id pointee, Id initializer = 0);

  /// Repeating a decoration is harmless: it is written once.
  void decorate(Id target, spv::Decoration decoration, Words operands = {});
  void decorateMember(Id type, uint32_t member, spv::Decoration decoration, Words operands = {});
  void name(Id target, llvm::StringRef text);
  void memberName(Id type, uint32_t member, llvm::StringRef text);

  bool overflowed() const;
  std::vector<uint32_t> finish(Version version, Words capabilities,
                               llvm::ArrayRef<std::string> extensions) const;

  spv::AddressingModel addressing = spv::AddressingModelLogical;
  spv::MemoryModel memoryModel = spv::MemoryModelGLSL450;
  Section entryPoints, executionModes, sources, processes, annotations, globals, functions;
  Section debugDeclarations; ///< They follow the variables, which they may name.

private:
  struct RankedVariable {
    uint64_t rank;
    llvm::SmallVector<uint32_t, 4> operands;
  };

  Id nextId = 1;
  std::vector<RankedVariable> variables;
  Section imports, strings, names;
  llvm::StringMap<Id> instructionSets, stringIds;
  InstructionTable<Id> interned; ///< 0 for an instruction that is new.
  Id smallUints[16] = {};
};

} // namespace hlslc::spirv
