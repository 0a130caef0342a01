#pragma once

#include "backends/spirv/features.h"
#include "ir/core/builder.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::spirv {

/// What the lowerings and the printer of one compile share.
class Context {
public:
  Context(ir::Module &module, const Options &options, ir::Diagnostics &diagnostics)
      : module(module), options(options), diagnostics(diagnostics), features(options, diagnostics) {}

  ir::Module &module;
  const Options &options;
  ir::Diagnostics &diagnostics;
  Features features;

  /// Reports an error at `instruction`, and gives a stand-in for its result.
  ir::Value *refuse(const ir::Value *instruction, std::string message);

  /// The Input variable of a built-in, made on first use. An entry point may have only one for each.
  ir::Global *builtinInput(spv::BuiltIn builtin, const ir::Type *type, ir::Stage stage);
  /// Reads one, anew if its value can change while the shader runs.
  ir::Value *loadBuiltin(ir::Builder &builder, spv::BuiltIn builtin, const ir::Type *type, ir::Stage stage);

  /// The widest scope that memory is coherent in.
  spv::Scope deviceScope() const {
    return features.usesVulkanMemoryModel() ? spv::ScopeQueueFamily : spv::ScopeDevice;
  }

private:
  bool isVolatile(spv::BuiltIn builtin, ir::Stage stage) const;

  llvm::SmallDenseMap<std::pair<uint32_t, uint32_t>, ir::Global *, 8> builtins;
};

/// A function to lower, and the entry point that it is part of, if any.
struct Unit {
  ir::Function &function;
  ir::EntryPoint *entry;

  ir::Stage stage() const { return entry ? entry->stage : ir::Stage::Library; }
};

const ir::SpirvAnnotation *findAnnotation(llvm::ArrayRef<ir::SpirvAnnotation> annotations, uint32_t kind);
/// The variable in a lowered interface that is this built-in, or null.
ir::Global *findBuiltinVariable(const ir::EntryPoint &entry, spv::BuiltIn builtin);
/// Each adds nothing if there is already one of that kind.
void decorate(ir::Global &global, spv::Decoration decoration, Words literals = {});
void addExecutionMode(ir::EntryPoint &entry, spv::ExecutionMode mode, Words literals = {});

/// `type`, which is numeric within any arrays, with another scalar kind.
const ir::Type *withLeafKind(ir::Module &module, const ir::Type *type, ir::ScalarKind kind);

} // namespace hlslc::spirv
