#pragma once

#include "backends/api/text/names.h"
#include "backends/api/text/statements.h"

namespace hlslc::text {

/// From the loosest to the tightest. Shifts and bitwise operators always get parentheses around other
/// operators, and && and || around each other, as WGSL demands and readers like.
enum class Precedence : uint8_t { Choice, Or, And, Relation, Bits, Sum, Product, Unary, Primary };

struct Expression {
  std::string text;
  Precedence precedence = Precedence::Primary;
  llvm::StringRef symbol; ///< Of its outermost operator, if `binary` made it.

  /// The text, in parentheses if it binds more loosely than `least`.
  std::string atLeast(Precedence least) const { return precedence < least ? "(" + text + ")" : text; }
};

/// Prints functions in a language of C's family. A target derives from it, overrides what its language spells
/// otherwise, and prints its own declarations with `line`.
///
/// An HLSL matrix of R rows is a matrix of R columns in the output, so that m[i] keeps its meaning; products
/// are written the other way round.
class SourceWriter {
public:
  SourceWriter(Translation &translation, const ReservedWords &reserved, LoopLanguage loops = {});
  virtual ~SourceWriter() = default;

protected:
  // What a language must say.

  virtual std::string typeName(const ir::Type *type) = 0;
  /// A scalar Constant. See literals.h.
  virtual Expression scalarLiteral(const ir::Value *constant) = 0;

  // What it may say otherwise.

  /// Any instruction that gives a value or a ref, or a call with no result. This one writes the operators
  /// (+ - * / % & | ^ ~ ! << >> && || ?: and comparisons, with no regard to types), MatMul, Convert as a
  /// constructor, composites, refs, Load, Handle, Call and the kit's ops. It refuses the rest. An override
  /// should write each operand once at most: lower to a pattern what needs one twice.
  virtual Expression operation(ir::Value *instruction) { return plainOperation(instruction); }
  /// Makes a `type` from its parts, or from one scalar for all of a vector: "TYPE(a, b)".
  virtual Expression constructor(const ir::Type *type, llvm::ArrayRef<Expression> parts) {
    return call(typeName(type), parts);
  }
  /// A constant of any type; also Undef, which is written as zero.
  virtual Expression literal(ir::Value *constant) { return plainLiteral(constant); }
  /// Whether the struct that `ref` points at can be read as one value. If not, it is made from its members.
  virtual bool canReadWhole(const ir::Value *ref) const { return true; }
  /// An argument of a Call, which may be a ref.
  virtual Expression argument(ir::Value *value) { return expression(value); }
  /// The start of a local's declaration: "TYPE name". `value` is the instruction or Var that it names, or the
  /// first value of its Variable.
  virtual std::string declaration(const ir::Value *value, const ir::Type *type, llvm::StringRef name,
                                  bool isMutable, bool isInitialized) {
    return typeName(type) + " " + name.str();
  }
  /// This one writes C's. An override may hand it the kinds that need no change.
  virtual void writeStatement(const Statement &statement) { writePlainStatement(statement); }

  // Names.

  /// Of a global, a function's parameter or a named value; a global claims its own name when first asked.
  /// The text given to `setName` may be any primary expression, such as "input.color", or "*pointer".
  std::string nameOf(const ir::Value *value);
  void setName(const ir::Value *value, std::string text) { valueNames[value] = std::move(text); }
  std::string nameOf(const ir::Function *function);
  /// A name for a declaration of the target's own, outside any function.
  std::string claimGlobal(llvm::StringRef wish);
  /// Of a struct. Asking puts it in `structs`, after the structs that it holds.
  std::string structName(const ir::Type *type);
  std::string memberName(const ir::Type *type, unsigned index);

  // Expressions.

  /// A use of `value`: its name, its literal or its operation. A ref is written as what it refers to.
  Expression expression(ir::Value *value);
  /// `value` if it has this op and is written where it is used; otherwise null.
  ir::Value *inlined(ir::Value *value, ir::Op op) const;
  /// A use of a bool, or its opposite.
  Expression condition(ir::Value *value, bool isNegated);
  Expression call(llvm::StringRef function, llvm::ArrayRef<Expression> arguments);
  Expression call(llvm::StringRef function, llvm::ArrayRef<ir::Value *> arguments);
  /// The scalar that a splat is made of, or null.
  ir::Value *scalarWithin(ir::Value *value) const;
  /// An index, with no suffix if it is a constant.
  std::string subscript(ir::Value *index);
  /// `left symbol right`, for an operator that groups from the left.
  static Expression binary(const Expression &left, llvm::StringRef symbol, Precedence precedence,
                           const Expression &right);

  // Statements.

  /// Starts a function's scope, and names its parameters. Write its header next.
  void beginFunction(ir::Function &function);
  void writeBody(ir::Function &function);
  void writeStatements(const Statements &statements);
  /// A Let, Declare, Assign or Effect, without its semicolon.
  std::string simpleStatement(const Statement &statement);

  // Text.

  void line(const llvm::Twine &content);
  /// Writes "header {", and indents what follows.
  void open(const llvm::Twine &header);
  void close(const llvm::Twine &closing = "}");

  Translation &translation;
  ir::Module &module;
  std::string text;
  Names globalNames;
  std::optional<Names> localNames; ///< Of the function that was last begun.
  std::vector<const ir::Type *> structs;
  unsigned deepestNesting = 0; ///< Of braces, in all that was written.

private:
  // No virtual function is defined in the library, which has no RTTI: a plugin that has it then still links.
  Expression plainOperation(ir::Value *instruction);
  Expression plainLiteral(ir::Value *constant);
  void writePlainStatement(const Statement &statement);

  Expression arithmetic(ir::Value *instruction, llvm::StringRef symbol, Precedence precedence);
  Expression kitOperation(ir::Value *instruction);
  Expression patterned(ir::Value *instruction, llvm::StringRef pattern);
  std::string assignment(const std::string &target, ir::Value *value,
                         llvm::function_ref<bool(ir::Value *)> isTarget);
  Expression composite(ir::Value *instruction);
  Expression access(ir::Value *instruction);
  std::string claimLocal(const ir::Value *value);
  void writeIf(const Statement &statement);
  void writeSwitch(const Statement &statement);
  void writeLoop(const Statement &statement);

  struct StructNames {
    std::string name;
    std::vector<std::string> members;
  };
  const ReservedWords &reserved;
  LoopLanguage loops;
  FunctionBody body;
  unsigned nesting = 0;
  unsigned unnamedLocals = 0;
  llvm::DenseMap<const ir::Value *, std::string> valueNames;
  llvm::DenseMap<const ir::Function *, std::string> functionNames;
  llvm::DenseMap<const ir::Type *, StructNames> structNames;
};

} // namespace hlslc::text
