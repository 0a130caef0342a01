#pragma once

#include "backends/spirv/write/debug_printer.h"
#include "backends/spirv/write/payload_table.h"
#include "backends/spirv/write/variable_table.h"

#include <llvm/ADT/MapVector.h>

namespace hlslc::spirv {

/// What the printers of a module's functions share.
struct ModuleTables {
  explicit ModuleTables(Compilation &compilation)
      : compilation(compilation), types(compilation, writer), variables(compilation.module, writer, types),
        valueIds(compilation.module.valueCount()), functionIds(compilation.module.functionCount()) {}

  Id functionId(const ir::Function &function) {
    Id &id = functionIds[function.id];
    return id ? id : id = writer.newId();
  }

  Compilation &compilation;
  ModuleWriter writer;
  TypeTable types;
  VariableTable variables;
  PayloadTable payloads{compilation, writer, types};
  std::vector<Id> valueIds;
  std::vector<Id> functionIds;
  std::optional<DebugPrinter> debug;
};

/// What one function refers to, which its entry points must list.
struct FunctionUses {
  llvm::SmallMapVector<Id, spv::StorageClass, 16> variables;
  llvm::SmallVector<const ir::Function *, 2> callees;
};

/// Writes the instructions within a function's blocks. Refs and handles have no instruction of their own: an
/// access chain or a load is written where one is used, unless an equal one is in scope.
class InstructionPrinter {
public:
  explicit InstructionPrinter(ModuleTables &tables)
      : tables(tables), writer(tables.writer), types(tables.types) {}

  /// Of any instruction but a construct or a terminator.
  void print(ir::Value *instruction);
  /// The id of a value, the pointer of a ref, or the descriptor of a handle.
  Id operand(ir::Value *value);
  void define(const ir::Value *value, Id id) { tables.valueIds[value->id] = id; }
  /// Adds what the flags and the type of `value` call for.
  void decorateResult(const ir::Value *value, Id id);
  void markLine(ir::SourceLoc loc);
  /// Says what variables hold just before an instruction.
  void markVariables(const ir::Value *instruction);
  void beginBlock(Id label);

  /// What is written between these two is not reused after the second.
  void openScope();
  void closeScope();

  Section locals;
  Section code;
  FunctionUses uses;

private:
  struct Pointer {
    Id id = 0;
    spv::StorageClass storage = spv::StorageClassFunction;
    bool isNonUniform = false;
  };
  /// A pointer, and indices that are yet to be applied to it.
  struct Chain {
    Pointer base;
    WordList indices;
    Id pointee = 0; ///< Set where it is not the plain type of the ref's pointee.
  };

  Id emit(uint32_t opcode, Id type, Words operands);
  /// The same, unless an equal instruction is in scope. Those of different `variant` are not equal.
  Id emitOnce(uint32_t opcode, Id type, Words operands, uint32_t variant = 0);

  /// `subject` is a handle, or a view of a buffer.
  Chain descriptorChain(ir::Value *subject);
  Chain rootChain(ir::Value *root);
  Pointer resolve(const Chain &chain);
  Pointer pointer(ir::Value *ref);
  Id loadDescriptor(ir::Value *handle);
  void markNonUniform(Id id) { writer.decorate(id, spv::DecorationNonUniform); }
  void appendOperands(WordList &words, const ir::Value *instruction, uint64_t literals);

  void printVariable(ir::Value *variable);
  void printLoad(ir::Value *load);
  void printStore(ir::Value *store);
  void printTargetOp(ir::Value *instruction);
  void printInlineSpirv(ir::Value *instruction);
  // In node_printer.cpp.
  void printNodeOp(ir::Value *instruction);
  Chain recordChain(ir::Value *root);

  struct Numbered {
    Id id = 0;
    uint32_t scope = 0;
  };

  ModuleTables &tables;
  ModuleWriter &writer;
  TypeTable &types;
  ir::SourceLoc lastLine;
  InstructionTable<Numbered> numbered;
  llvm::SmallVector<bool, 64> isScopeOpen = {true};
  llvm::SmallVector<uint32_t, 16> scopes = {0};
};

} // namespace hlslc::spirv
