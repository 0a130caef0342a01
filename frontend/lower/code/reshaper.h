// Takes values apart and puts them together as the language does: leaf by leaf, where a bitfield is a leaf.
#pragma once

#include "frontend/lower/program.h"

namespace hlslc::lower {

/// Asks that all which computes `value` be precise.
ir::Value *markPrecise(ir::Builder &builder, ir::Value *value);

/// Whatever it puts in a `precise` member is marked. Only a store to that member gives it another value.
class Reshaper {
public:
  Reshaper(ProgramLowering &program, ir::Builder &builder) : program(program), builder(builder) {}

  struct Piece {
    ir::Value *value;
    const ast::Type *type;
  };

  /// A `type` made of the first leaves of `pieces`, each converted.
  ir::Value *assemble(const ast::Type *type, llvm::ArrayRef<Piece> pieces);
  /// A `type` with `scalar` converted into each of its leaves, and each integer that bitfields share.
  ir::Value *fill(const ast::Type *type, ir::Value *scalar);
  /// The integer that holds the first leaf of `whole`, which is a bitfield.
  ir::Value *firstStorage(Piece whole);
  /// A constant with these leaves. It emits nothing.
  ir::Value *constant(const ast::Type *type, llvm::ArrayRef<ast::ScalarValue> leaves);
  /// A scalar, vector or matrix with `scalar` in every component.
  ir::Value *constant(const ir::Type *type, ast::ScalarValue scalar);

  /// Builder::convert, but a constant stays one where that is simple.
  ir::Value *convert(ir::Value *value, ir::ScalarKind kind);
  ir::Value *readBitField(ir::Value *storage, const types::Part &part);
  /// `storage` with the bitfield replaced.
  ir::Value *writeBitField(ir::Value *storage, const types::Part &part, ir::Value *value);
  /// A struct whose parts are what `makePart` gives, in order.
  ir::Value *makeStruct(const ast::Type *type, llvm::function_ref<ir::Value *(const types::Part &)> makePart);

private:
  bool mayReshape(const ir::Type *type);
  ir::Value *makeAggregate(const ast::Type *type,
                           llvm::function_ref<ir::Value *(const ast::Type *)> makePart);
  ir::Value *take(const ast::Type *type);
  /// Replaces the next piece with its parts.
  void split();
  ir::Value *takeConstant(const ast::Type *type, llvm::ArrayRef<ast::ScalarValue> &leaves);

  ProgramLowering &program;
  ir::Builder &builder;
  /// The pieces that are left, with the next one last.
  llvm::SmallVector<Piece, 8> stack;
};

} // namespace hlslc::lower
