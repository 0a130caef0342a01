#pragma once

#include "backends/api/text/translation.h"

#include <set>

namespace hlslc::wgsl {

/// A parameter of the entry point, or a member of its result.
struct StageVariable {
  ir::Global *global = nullptr; ///< Holds one scalar or vector, or the clip distances.
  llvm::StringRef builtin;      ///< Empty if it has a location.
  uint32_t location = 0;
  std::string attributes; ///< Those beside @builtin or @location, each with a space after it.
};

/// The locations that one of the source's inputs or outputs was given, whether or not it is declared.
struct LocatedElement {
  ir::SignatureElement element;
  bool isInput;
  uint32_t first, count;
};

/// What the code does with a texture or a buffer, which decides how it is declared.
struct ResourceUse {
  bool isRead = false;
  bool isWritten = false;
  bool isSampled = false;
  bool cannotFilter = false; ///< A sampler that is used with integers, or to read depths as they are.
  bool isDepth = false;
  bool isTypedBuffer = false; ///< It has become a structured buffer of its texels.
};

/// What the lowerings and the writer of one compile share.
class Compilation : public text::Translation {
public:
  Compilation(ir::Module &module, const TargetDescription &target, const TargetRequest &request,
              ir::Diagnostics &diagnostics)
      : Translation(module, target, diagnostics), request(request), entry(module.entryPoints.front()) {}

  const TargetRequest &request;
  ir::EntryPoint &entry;
  bool avoidsJumps = false;        ///< See text::LoopLanguage.
  bool hasUnprovenBarrier = false; ///< That is why it was refused.
  std::string entryName;           ///< Set by the writer.

  std::vector<ChosenBinding> chosenBindings;
  llvm::DenseMap<const ir::Global *, ResourceUse> uses;
  std::vector<StageVariable> inputs, outputs;
  std::vector<LocatedElement> located;
  /// Groupshared variables whose scalars are atomic.
  llvm::DenseSet<const ir::Value *> atomicVariables;
  std::set<llvm::StringRef> extensions;    ///< For `enable`.
  std::set<llvm::StringRef> silencedRules; ///< For `diagnostic(off, ...)`.

  /// Reads a built-in input from any function. The entry point gets a parameter for it if it has none.
  ir::Value *loadBuiltin(ir::Builder &builder, llvm::StringRef name, const ir::Type *type);
  /// Makes an Input or Output global of the entry point.
  ir::Global *createStageGlobal(llvm::StringRef name, const ir::Type *type, ir::Space space,
                                ir::SourceLoc loc);

  ir::Value *pureCall(ir::Builder &builder, llvm::StringRef function, const ir::Type *type,
                      llvm::ArrayRef<ir::Value *> operands) {
    return call(builder, function, ir::Effect::Pure, type, operands);
  }

private:
  llvm::StringMap<ir::Global *> builtinCopies;
};

/// A vertex shader must declare a UAV as read-only, so a pixel shader that only reads one does so too.
inline bool isWritableBuffer(const Compilation &compilation, const ir::Global &buffer) {
  return buffer.attributes().isWritable() &&
         (compilation.entry.stage == ir::Stage::Compute || compilation.uses.lookup(&buffer).isWritten);
}

/// The kind that stands for a min-precision one; any other itself.
ir::ScalarKind declaredKind(ir::ScalarKind kind);

} // namespace hlslc::wgsl
