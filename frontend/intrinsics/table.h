// A built-in function or method is a row of a table: its name, its signature, and how it becomes IR. Each
// table sits beside the emitters that its rows name. Of the rows with one name, the first that fits is
// called.
#pragma once

#include "frontend/intrinsics/emit.h"
#include "frontend/intrinsics/named_rows.h"
#include "frontend/intrinsics/signature.h"

namespace hlslc::intrinsics {

struct ObjectInfo {
  llvm::StringLiteral name;
  ObjectKind kind;
  /// Of a resource, before its template arguments add to them.
  ir::ResourceAttributes attributes;
  ir::NodeKind nodeKind = {};
};

/// An object of `vk::` has that prefix.
extern const NamedRows<ObjectInfo> ObjectTypes;
/// For a name that is known to be an object's.
inline const ObjectInfo &objectNamed(llvm::StringRef name) { return *ObjectTypes.find(HashedName(name)); }
/// Whether a buffer can hold `type`: it is complete, and has no resource or other opaque object in it.
bool isPlainData(const ast::Type *type);

/// The parameters of a signature, as one object has them.
struct Parameters {
  Parameters(const Signature &signature, const ObjectInfo *object);

  llvm::SmallVector<Slot, 12> slots;
  unsigned required = 0;
};

/// One call that is being emitted.
struct Site {
  Host &host;
  ir::Builder &builder;
  ir::Module &module;
  const ast::BuiltinCallExpr &call;
  ir::Op op;    ///< The row's.
  uint32_t imm; ///< The row's.
  const ir::Type *type;
  ir::Value *object;
  llvm::ArrayRef<ir::Value *> args;
  llvm::ArrayRef<Slot> slots;

  ir::Value *operator[](unsigned index) const { return args[index]; }
  /// The argument that has this role, or `none`.
  ir::Value *arg(Role role, unsigned skip = 0) const;
  /// `number` in the type of `like`.
  ir::Value *constant(const ir::Value *like, double number) const {
    return module.number(like->type, number);
  }
  /// Stores to an `out` argument, in its scalar kind.
  void give(ir::Value *ref, ir::Value *value) const;
  /// Gives the residency code of `read` to the `status` argument, which there must be.
  void giveStatus(ir::Value *read) const;
  /// Reports an error, and returns a stand-in for the result.
  ir::Value *fail(const std::string &message) const;
  /// The value of an integer argument; an error if it is no constant.
  std::optional<uint32_t> constantArg(unsigned index, llvm::StringRef what) const;
};

/// Gives the result, or null if it is void.
using Emitter = ir::Value *(*)(const Site &);

/// Emits the row's op, with the object, if there is one, and the arguments as its operands.
ir::Value *emitDirectly(const Site &site);

struct Lowering {
  Emitter emitter = emitDirectly;
  /// Its effect also tells whether the call is pure.
  ir::Op op = ir::Op::None;
  uint32_t imm = 0;

  constexpr Lowering(Emitter emitter, ir::Op op = ir::Op::None) : emitter(emitter), op(op) {}
  constexpr Lowering(ir::Op op) : op(op) {}
  constexpr Lowering(Emitter emitter, ir::Op op, auto imm) : emitter(emitter), op(op), imm(uint32_t(imm)) {}
  constexpr Lowering(ir::Op op, auto imm) : op(op), imm(uint32_t(imm)) {}
};

/// A call that fits a row's signature, for the row's own rules to refuse or to complete.
struct Candidate {
  ast::Context &context;
  llvm::StringRef name;
  const ast::Type *object;
  Arguments arguments;
  Call &call;
  Failure &failure;

  bool refuse(std::string message, std::optional<unsigned> argument = std::nullopt) const {
    failure = {std::move(message), argument};
    return false;
  }
};

struct Intrinsic {
  /// A function of `vk::` has that prefix. Subscripts are `[]`, `mips[][]` and `sample[][]`.
  llvm::StringLiteral name;
  Signature signature;
  Lowering lowering;
  /// Which objects have it as a method. Null for a function.
  bool (*isMethodOf)(const ObjectInfo &) = nullptr;
  bool (*check)(const Candidate &) = nullptr;
};

using Table = NamedRows<Intrinsic>;

extern const Table MathFunctions;
extern const Table PipelineFunctions;
extern const Table TessellationFunctions;
extern const Table BufferIntrinsics;
extern const Table TextureMethods;
extern const Table RayTracingIntrinsics;
extern const Table HitObjectIntrinsics;
extern const Table WorkGraphIntrinsics;
extern const Table VulkanIntrinsics;

/// An intrinsic's id is the number of its table and its row there.
constexpr unsigned RowBits = 8;
inline constexpr const Table *Tables[] = {&MathFunctions,     &TextureMethods,       &BufferIntrinsics,
                                          &PipelineFunctions, &RayTracingIntrinsics, &TessellationFunctions,
                                          &VulkanIntrinsics,  &HitObjectIntrinsics,  &WorkGraphIntrinsics};
inline const Intrinsic &intrinsic(uint32_t id) {
  return Tables[id >> RowBits]->rows[id & ((1U << RowBits) - 1)];
}

/// The first row of a function (for a null `object`) or of a method. The other rows of its name follow it.
std::optional<uint32_t> findIntrinsic(HashedName name, const ObjectInfo *object);

/// The value of a math function of constant scalars, all of `kind`, where DXC computes one at compile time.
std::optional<ast::ScalarValue> fold(const Intrinsic &row, ast::ScalarKind kind,
                                     llvm::ArrayRef<const ast::Expr *> args);

} // namespace hlslc::intrinsics
