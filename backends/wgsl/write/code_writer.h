#pragma once

#include "backends/api/text/source_writer.h"
#include "backends/wgsl/compilation.h"

namespace hlslc::wgsl {

/// Spells types, expressions and statements. The module's writer adds the declarations.
class CodeWriter : public text::SourceWriter {
public:
  explicit CodeWriter(Compilation &compilation);

protected:
  std::string typeName(const ir::Type *type) override;
  /// The same, with atomic scalars if `isAtomic`.
  std::string memoryTypeName(const ir::Type *type, bool isAtomic);
  text::Expression scalarLiteral(const ir::Value *constant) override;
  text::Expression operation(ir::Value *instruction) override;
  text::Expression argument(ir::Value *value) override;
  std::string declaration(const ir::Value *value, const ir::Type *type, llvm::StringRef name, bool isMutable,
                          bool isInitialized) override;
  void writeStatement(const text::Statement &statement) override;
  /// Refuses an array that is too long for a variable that is no buffer.
  void checkSize(const ir::Type *type, ir::SourceLoc loc);

  Compilation &compilation;
  /// The variables for each element of a resource, and for its counters.
  llvm::DenseMap<const ir::Global *, std::vector<std::string>> resourceNames, counterNames;
  /// Of the function that makes a float from its bits, once a literal has needed it.
  std::string fromBitsName;

private:
  text::Expression shift(ir::Value *instruction);
  void writeSwitch(const text::Statement &statement);
  void writeContinuingLoop(const text::Statement &loop);

  bool isWithinStatement = false;
};

} // namespace hlslc::wgsl
