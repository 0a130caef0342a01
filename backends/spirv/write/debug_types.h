#pragma once

#include "backends/spirv/write/type_table.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

namespace hlslc::spirv {

/// Writes the instructions of NonSemantic.Shader.DebugInfo.100 that stand outside functions and describe
/// files and types, each on first use.
class DebugTypeTable {
public:
  DebugTypeTable(const Compilation &compilation, ModuleWriter &writer);

  /// An instruction of that set, whose operands are all ids.
  Id add(Section &section, NonSemanticShaderDebugInfo100Instructions instruction, Words operands);
  Id declare(NonSemanticShaderDebugInfo100Instructions instruction, Words operands) {
    return add(writer.debugDeclarations, instruction, operands);
  }
  Id number(uint32_t value) { return writer.uintConstant(value); }
  Id none();
  Id sourceOf(ir::SourceLoc loc) const { return sources[loc.file < sources.size() ? loc.file : 0]; }
  /// The operands Source, Line and Column.
  WordList place(ir::SourceLoc loc) { return {sourceOf(loc), number(loc.line), number(loc.column)}; }
  Id unit() const { return compilationUnit; }

  /// Its members, elements and rows are numbered as those of the type that holds its values.
  Id type(ir::DebugId id);

private:
  void addSource(const ir::SourceFile &file);
  Id describe(const ir::DebugType &described);
  Id basic(llvm::StringRef name, ir::ScalarKind kind);
  Id row(Id scalar, uint32_t width);
  Id matrix(const ir::DebugType &described);
  Id alias(const ir::DebugType &described);
  Id enumeration(const ir::DebugType &described);
  Id member(const ir::DebugType &owner, uint32_t index, uint32_t offset);
  Id composite(const ir::DebugType &described);
  void addTemplate(const ir::DebugType &described, Id instance);
  uint32_t bitsOf(const ir::Type *type);

  const Compilation &compilation;
  const ir::DebugInfo &debug;
  ModuleWriter &writer;
  const Id set, voidType;
  Id noneId = 0, compilationUnit = 0;
  std::vector<Id> sources, types;
  llvm::DenseMap<const ir::Type *, uint32_t> structSizes;
};

/// `text` as valid UTF-8 without nulls, in pieces that each fit one instruction. There is at least one.
std::vector<std::string> splitForInstructions(llvm::StringRef text);

} // namespace hlslc::spirv
