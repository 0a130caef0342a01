#pragma once

#include "backends/spirv/descriptors.h"
#include "backends/spirv/features.h"
#include "backends/spirv/lower/buffer_views.h"
#include "ir/core/builder.h"
#include "ir/passes/flatten_records.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::spirv {

/// A function to lower, and the entry point that it is part of, if any.
struct StagedFunction {
  ir::Function &function;
  ir::EntryPoint *entry;

  ir::Stage stage() const { return entry ? entry->stage : ir::Stage::Library; }
};

/// What the lowerings and the printer of one compile share.
class Compilation {
public:
  Compilation(ir::Module &module, const Options &options, ir::Diagnostics &diagnostics);

  ir::Module &module;
  const Options &options;
  ir::Diagnostics &diagnostics;
  Features features;
  BufferViews views;
  ir::FlatRecords records{module, true};
  Descriptors descriptors;
  /// Where inline SPIR-V is first used, if it is: only the validator can say whether such a module is right.
  std::optional<ir::SourceLoc> inlineSpirv;
  /// The inputs and outputs that were given a location, with those that were then dropped as unused.
  std::vector<std::pair<const ir::EntryPoint *, ir::Global *>> locatedVariables;

  /// The functions that have a body. It is a copy, so a lowering may add more.
  std::vector<StagedFunction> stagedFunctions() const;

  /// Reports an error at `instruction`, and gives a stand-in for its result.
  ir::Value *refuse(const ir::Value *instruction, std::string message);

  /// The Input variable of a built-in, made on first use. An entry point may have only one for each.
  ir::Global *builtinInput(spv::BuiltIn builtin, const ir::Type *type, ir::Stage stage);
  /// Adds the decorations that the stage calls for on an Input variable that is no signature element.
  void decorateInput(ir::Global &input, ir::Stage stage) const;
  /// Whether it is a built-in whose value can change while the shader runs.
  bool isVolatile(const ir::Global &input, ir::Stage stage) const;
  /// Loads from an Input variable, anew if it is volatile.
  ir::Value *loadInput(ir::Builder &builder, ir::Value *ref, ir::Stage stage) const;
  ir::Value *loadBuiltin(ir::Builder &builder, spv::BuiltIn builtin, const ir::Type *type, ir::Stage stage) {
    return loadInput(builder, builtinInput(builtin, type, stage), stage);
  }

  /// Whether `resource`, which is null for a heap, is an array whose elements each get a variable.
  bool isFlattened(const ir::Global *resource) const {
    return resource && options.flattenResourceArrays && resource->valueType()->isArray() &&
           resource->descriptorCount();
  }

  /// The widest scope that memory is coherent in.
  spv::Scope deviceScope() const {
    return features.usesVulkanMemoryModel() ? spv::ScopeQueueFamily : spv::ScopeDevice;
  }

private:
  llvm::SmallDenseMap<std::pair<uint32_t, uint32_t>, ir::Global *, 8> builtins;
};

const ir::SpirvAnnotation *findAnnotation(llvm::ArrayRef<ir::SpirvAnnotation> annotations, uint32_t kind);
std::optional<spv::BuiltIn> builtinIn(llvm::ArrayRef<ir::SpirvAnnotation> decorations);
/// The variable in a lowered interface that is this built-in, or null.
ir::Global *findBuiltinVariable(const ir::EntryPoint &entry, spv::BuiltIn builtin);
/// Each adds nothing if there is already one of that kind.
void annotate(std::vector<ir::SpirvAnnotation> &annotations, uint32_t kind, Words literals = {});
void decorate(ir::Global &global, spv::Decoration decoration, Words literals = {});
void addExecutionMode(ir::EntryPoint &entry, spv::ExecutionMode mode, Words literals = {});

/// Of any global but a resource or a specialisation constant.
spv::StorageClass storageOf(const ir::Global &global);

bool isInLoop(const ir::Value *instruction);

/// `type`, which is numeric within any arrays, with another scalar kind.
const ir::Type *withLeafKind(ir::Module &module, const ir::Type *type, ir::ScalarKind kind);

} // namespace hlslc::spirv
