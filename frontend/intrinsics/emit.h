// Turns resolved built-in calls into IR, and built-in resource types into attributes.
#pragma once

#include "frontend/intrinsics/resolve.h"
#include "ir/core/builder.h"

namespace hlslc::intrinsics {

/// What the type says, but for `contained` and `layout`, which the caller makes from `containedType`.
ir::ResourceAttributes resourceAttributes(const ast::Type *resource);
/// The struct of a block, the record of a structured buffer, or the texel. Null for other resources.
const ast::Type *containedType(const ast::Type *resource);

/// What emitting needs from the lowering around it.
class Host {
public:
  virtual const ir::Type *lowerType(const ast::Type *type) = 0;
  /// Where the bytes of `type` are in a byte-address buffer.
  virtual const ir::Layout *rawLayout(const ast::Type *type) = 0;
  /// The same, behind a 64-bit address.
  virtual const ir::Layout *deviceLayout(const ast::Type *type) = 0;
  /// Of the hull shader whose code is being lowered; None in any other.
  virtual ir::TessPartitioning partitioning() = 0;
  /// The entry point whose code is being lowered; null in an exported function.
  virtual const ir::EntryPoint *entry() = 0;
  /// From `vk::ext_execution_mode`, for the entry points that reach the call.
  virtual void addExecutionMode(ir::SpirvAnnotation mode) = 0;
  virtual void error(ast::Loc loc, const std::string &message) = 0;
  virtual const lex::LanguageOptions &language() = 0;

protected:
  ~Host() = default;
};

/// How argument `index` is passed. `In` is a value (`none` for a string), and any other is a ref.
Direction directionOf(const ast::BuiltinCallExpr &call, unsigned index);

/// The op that tells what the call does; None for one that is only arithmetic or a plain access.
ir::Op principalOp(const ast::BuiltinCallExpr &call);

/// Whether the call gives its object a new value, which `emitCall` returns.
bool replacesObject(const ast::BuiltinCallExpr &call);
/// Whether the call has no effect but its result.
bool isPure(const ast::BuiltinCallExpr &call);

/// Emits any call that is not `isTexel`, and leaves the builder in an unterminated region.
///
/// `object` is null for a function, the handle of a resource or a ray query, the uint64 of a buffer pointer,
/// a ref to the array of a patch, or a ref to the Output variable of a stream. The result is a ref if the
/// call is an lvalue, `none` if it is void, and otherwise a value.
ir::Value *emitCall(Host &host, ir::Builder &builder, const ast::BuiltinCallExpr &call, ir::Value *object,
                    llvm::ArrayRef<ir::Value *> args);

/// Whether the call is `resource[...]` on a writable texture or typed buffer: an lvalue that no ref can name.
bool isTexel(const ast::BuiltinCallExpr &call);

/// The lvalue of a call that `isTexel`. A store to some components is a load, a change and a store.
struct Texel {
  Texel(ir::Builder &builder, ir::Value *resource, llvm::ArrayRef<ir::Value *> args);

  ir::Value *load(ir::Builder &builder) const;
  void store(ir::Builder &builder, ir::Value *texel) const;
  /// For a `Direction::Ref` argument.
  ir::Value *atomicRef(ir::Builder &builder) const;

  ir::Value *resource;
  ir::Value *coordinates;
  ir::Value *sample;
};

} // namespace hlslc::intrinsics
