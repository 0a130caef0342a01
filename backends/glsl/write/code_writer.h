#pragma once

#include "backends/api/text/source_writer.h"
#include "backends/glsl/compilation.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::glsl {

/// Spells types, expressions and functions.
class CodeWriter : public text::SourceWriter {
public:
  explicit CodeWriter(Compilation &compilation);

protected:
  std::string typeName(const ir::Type *type) override;
  text::Expression scalarLiteral(const ir::Value *constant) override;
  text::Expression operation(ir::Value *instruction) override;
  text::Expression constructor(const ir::Type *type, llvm::ArrayRef<text::Expression> parts) override;
  /// A block is no struct.
  bool canReadWhole(const ir::Value *ref) const override { return !text::isKitOp(ref, text::OpView); }
  std::string declaration(const ir::Value *value, const ir::Type *type, llvm::StringRef name, bool isMutable,
                          bool isInitialized) override;

  /// "TYPE name[2][3]", with any precision.
  std::string declarator(const ir::Type *type, llvm::StringRef name);
  void writeFunction(ir::Function &function);

  Compilation &compilation;
  /// The structs whose names have been written. Those of blocks are spelt out instead.
  llvm::DenseSet<const ir::Type *> namedStructs;
  /// For each buffer with a counter, the name of the counter's block.
  llvm::DenseMap<const ir::Global *, std::string> counterNames;

private:
  text::Expression callWithScalars(llvm::StringRef function, ir::Value *instruction, unsigned first,
                                   unsigned end);
  std::optional<text::Expression> vectorLogic(ir::Value *instruction);
  text::Expression bitcast(ir::Value *instruction);
  text::Expression shift(ir::Value *instruction);
  std::optional<text::Expression> reference(ir::Value *instruction);
};

} // namespace hlslc::glsl
