// Finds uses of values that nothing has written, by walking each function once in the order of its flow.
//
// Each slot of a variable that starts with no value gets a mark. Marks go where the value goes: through
// copies, component-wise arithmetic and calls. Writing a real value removes one. A warning is given when a
// mark reaches something that needs the value, so filling a struct by halves is no fault:
//
//   float4 c;  c.rgb = tint;  c *= 2;   // c.a is marked
//   Out[0] = c.rgb;                     // nothing
//   Out[1] = c;                         // 'c.w' is uninitialized
//
// In doubt it is silent. A write with an unknown index sets every element; what a loop writes is taken as
// set after it; and a value that one arm of a branch leaves unset is reported only where no further test
// stands between that branch and the use, as the two tests may be related.
#pragma once

#include "frontend/sema/checks/slots.h"
#include "frontend/sema/reporter.h"

namespace hlslc::sema::unset {

/// What is known of one slot.
struct Cell {
  /// 0 if it has a value. Marks are numbered through the unit; see `Origin`.
  uint32_t mark = 0;
  /// 0 if no path has set it. Otherwise the `Branch` after which it is unset.
  uint32_t branch = 0;

  bool isNeverSet() const { return mark != 0 && branch == 0; }
  bool operator==(const Cell &) const = default;
};

/// Of a value, or of all variables. Those beyond the end have values.
using Cells = SmallVector<Cell, 4>;

inline Cell cellAt(ArrayRef<Cell> cells, size_t slot) { return slot < cells.size() ? cells[slot] : Cell(); }

/// Where a run of marks comes from: one for each slot of `type`.
struct Origin {
  enum class Kind : uint8_t {
    Local,
    Output,
    Input,           ///< Stands for whatever a caller passes.
    IncomingPayload, ///< Fields that the shader's stage may not read.
    TracedPayload,   ///< Fields that the caller may not read after `TraceRay`.
  };
  Kind kind;
  uint32_t firstMark;
  const Type *type;
  /// Null for `this`.
  const VarDecl *var;
  Loc loc;
  bool isReported = false;
};

/// One way out of a statement that has several.
struct Branch {
  Loc loc;
  /// As in "this condition is false". Empty if the way may well be impossible.
  StringRef when;
  const Expr *condition = nullptr;
};

enum class Need : uint8_t { Read, Stored, Passed, Returned, Output, Traced, LeftInPayload, LeftInParameter };

/// A place that needs values, and the marks that reach it.
struct Use {
  Need need;
  Cells cells;
  /// If null, `loc` says where.
  const Expr *expr;
  Loc loc;
  /// The arms around it, and the jumps before it. With neither, every call of the function gets here.
  unsigned depth, jumps;
  /// DXC finds it too.
  bool isPlain;
};

/// What a call gives back unset, whatever it is given.
struct Results {
  Cells value;
  /// For each parameter.
  std::vector<Cells> outputs;
};

/// What a function does with one argument, for each slot.
struct Handling {
  std::vector<bool> isRead, isKept;
};

/// What the functions of one translation unit share.
class Analysis {
public:
  Analysis(Reporter &report, const lex::LanguageOptions &options) : report(report), options(options) {}

  /// Checks the function, if that has not been done. Null if it cannot be followed.
  const Results *check(const Function &function);
  /// For each parameter, and then for `this`. Empty if it cannot be followed.
  ArrayRef<Handling> handlingOf(const Function &function);

  /// Gives the first of the marks.
  uint32_t addOrigin(Origin::Kind kind, const Type *type, const VarDecl *var, Loc loc);
  Origin &originOf(uint32_t mark);
  void warn(const Use &use);

  Reporter &report;
  const lex::LanguageOptions &options;
  /// The shaders and patch constant functions, whose results leave the program.
  llvm::DenseSet<const Function *> entries;
  /// The locals that their own initialisers name.
  llvm::DenseSet<const VarDecl *> selfInitialized;
  Slots slots;
  std::vector<Branch> branches{Branch()};
  uint32_t nextMark = 1;
  /// These bound the stack and the time. A warning is no reason to refuse a shader, so the meter is not
  /// asked.
  unsigned nesting = 0;
  uint64_t work = 0;

private:
  std::string nameOf(const Origin &origin, ArrayRef<Cell> cells);

  std::vector<Origin> origins;
  // An entry is made, empty, before its function is walked; so recursion ends.
  llvm::DenseMap<const Function *, std::unique_ptr<Results>> results;
  llvm::DenseMap<const Function *, std::vector<Handling>> handlings;
};

} // namespace hlslc::sema::unset
