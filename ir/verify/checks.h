// The parts of the verifier.
#pragma once

#include "ir/core/module.h"
#include "ir/verify/contract.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace hlslc::ir::verify {

/// The rule that is broken, or null.
using Fault = const char *;

constexpr Fault unless(bool holds, Fault fault) { return holds ? nullptr : fault; }

/// Whether a value of type `given` may stand where `wanted` is declared. As in HLSL, handles that differ only
/// in normalization or layout are interchangeable; each keeps its own.
inline bool canHold(const Type *wanted, const Type *given) {
  if (wanted == given || !wanted->hasHandles)
    return wanted == given;
  if (wanted->isArray())
    return given->isArray() && wanted->count == given->count && canHold(wanted->element, given->element);
  if (!wanted->isResource() || !given->isResource())
    return false;
  ResourceAttributes attributes = *given->resource;
  attributes.normalization = wanted->resource->normalization;
  attributes.layout = wanted->resource->layout;
  return attributes == *wanted->resource;
}

/// Passes and targets do work for each scalar of a variable. This is the front end's limit too.
inline Fault checkVariableSize(const Type *type) {
  return unless(type->leafCount <= 1 << 22, "a variable has more than 4194304 scalars");
}

/// Whether a target has declared this input or output in its own terms, in place of signature elements.
inline bool isTargetVariable(const Global &global, Forms allowed) {
  return allowed.contains(Form::TargetInterface) && global.interface.elements.empty() &&
         (global.space() == Space::Input || global.space() == Space::Output || !global.decorations.empty());
}

/// Checks types with their layouts, and constants, each once.
class TypeChecker {
public:
  TypeChecker(const Module &module, Forms allowed) : allowed(allowed), module(module) {}

  const Forms allowed;

  Fault checkType(const Type *type);
  /// A type that memory can hold: neither void nor a ref.
  Fault checkDataType(const Type *type);
  /// A Constant, a ConstantComposite or an Undef.
  Fault checkConstant(const Value *constant);
  Fault checkAnnotations(llvm::ArrayRef<SpirvAnnotation> annotations);

private:
  /// The bytes that a layout's scalars span, and the size of the largest.
  struct Span {
    uint64_t end = 0;
    uint32_t alignment = 1;
  };

  Fault checkParts(const Type *type);
  Fault checkMember(const StructMember &member);
  Fault checkRecord(const Type *node);
  Fault checkResource(const ResourceAttributes &attributes);
  Fault checkLayout(const Type *type, const Layout *layout, Span &span);
  Fault checkLayoutParts(const Type *type, const Layout *layout, Span &span);

  const Module &module;
  /// By Type::id: how many types deep a checked type is; 0 if it is not checked yet.
  std::vector<uint32_t> heights;
  uint32_t depth = 0;
  uint32_t tallestPart = 0;
  llvm::DenseMap<std::pair<const Type *, const Layout *>, Span> spans;
  llvm::DenseSet<const Value *> checkedConstants;
};

Fault checkGlobal(const Global &global, const Module &module, TypeChecker &types);
Fault checkEntryPoint(const EntryPoint &entry, const Module &module, TypeChecker &types);
Fault checkSubobject(const Subobject &subobject, const Module &module);

/// The tables of debug information, which the next two rely on.
Fault checkDebugTables(const Module &module, TypeChecker &types);
/// That a location has no scope, or one within the function.
Fault checkScope(DebugId scope, const Function &function, const DebugInfo &debug);
/// The records before an instruction, or those of globals if `function` is null.
Fault checkRecords(llvm::ArrayRef<DebugRecord> records, const Function *function, const DebugInfo &debug);

/// The operand and result types of an instruction that is no terminator, whose types are each well formed.
Fault checkOperation(const Value &inst, Module &module, Forms allowed);
/// The part of that for ops on textures and typed buffers; null for any other op.
Fault checkTextureOperation(const Value &inst);
/// The same for the ops of work graphs.
Fault checkNodeOperation(const Value &inst, Forms allowed);
Fault checkNodeInfo(const EntryPoint &entry, TypeChecker &types);

/// Whether a part of a module that is otherwise valid keeps the contract.
Fault checkContract(const Value &inst, const Module &module, const Contract &contract);
Fault checkContract(const Global &global, const Module &module, const Contract &contract);

inline bool isScalarOrVector(const Type *type) { return type->isScalar() || type->isVector(); }

/// Whether `type` is a scalar or vector of exactly `width` components of `kind`.
inline bool hasShape(const Type *type, ScalarKind kind, unsigned width = 1) {
  return isScalarOrVector(type) && type->scalar == kind && type->width() == width;
}

} // namespace hlslc::ir::verify
