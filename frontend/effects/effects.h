// What evaluating code may do beside giving a value. Every answer errs towards yes.
#pragma once

#include "frontend/ast/stmt.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>

namespace hlslc::effects {

/// Whether `expr` assigns to anything, or calls a function. It needs no function's body, so Sema can ask.
bool mayHaveEffects(const ast::Expr *expr);

/// The global variable of which `resource` is all or a part; null if that takes more than a look to tell.
const ast::VarDecl *namedGlobal(const ast::Expr *resource);

/// What a function or an initialiser does itself, apart from its calls.
struct Summary {
  /// It changes something other than its own variables.
  bool hasEffect = false;
  /// It has a barrier or an atomic operation.
  bool synchronizes = false;
  /// It discards, or ends its shader.
  bool mayEndThread = false;
  bool usesGroupMemory = false;
  /// It reads or writes a writable resource, or device memory.
  bool usesDeviceMemory = false;
  /// Some of that is not through one of `variables`.
  bool usesUnnamedDeviceMemory = false;
  /// The groupshared variables and writable resources that it uses by name.
  llvm::SmallPtrSet<const ast::VarDecl *, 2> variables;
  llvm::SmallVector<const ast::FunctionDecl *, 2> callees;
};

/// Answers for code together with all that it calls. Each function is read once.
class EffectFinder {
public:
  /// Whether an initialiser must run even if nothing uses its value.
  bool hasEffect(const ast::Expr *initializer);
  bool synchronizes(const ast::FunctionDecl *function);
  bool mayEndThread(const ast::FunctionDecl *function);
  /// Whether it may reach a groupshared variable other than through a parameter. Null stands for any.
  bool usesGroupMemory(const ast::FunctionDecl *function, const ast::VarDecl *variable);
  /// The same for the contents of a writable resource. Null stands for any, and for device memory.
  bool usesDeviceMemory(const ast::FunctionDecl *function, const ast::VarDecl *resource);

private:
  /// A flag of Summary, or one of its variables, or either.
  struct Question {
    bool Summary::*flag = nullptr;
    const ast::VarDecl *variable = nullptr;
  };
  using Answers = llvm::DenseMap<const ast::FunctionDecl *, bool>;

  bool holdsForAnyReached(const ast::FunctionDecl *root, Question question, Answers &answers);
  const Summary &summaryOf(const ast::FunctionDecl *function);

  llvm::DenseMap<const ast::FunctionDecl *, Summary> summaries;
  Answers haveEffects, synchronize, endThreads, useGroupMemory, useDeviceMemory;
  llvm::DenseMap<const ast::VarDecl *, Answers> useVariable;
};

} // namespace hlslc::effects
