// `-flegacy-macro-expansion`: an argument is expanded before `##` joins it to its neighbour, as FXC did.
// Private to this folder.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace hlslc::lex {

/// Clang has no such mode, and a callback can change neither the arguments of a macro nor how they are used.
/// So each macro that pastes gets a twin with more parameters, which take the expanded arguments:
///
///   #define NAME(a) #a, a##_x      becomes      #define twin(a', a) #a, a'##_x
///
/// As the macro is about to expand, its body is swapped for one token, a private macro. That one expands
/// next, and its callback puts the body back and enters the twin. Meanwhile Clang holds the macro disabled,
/// so it is not expanded within itself.
class LegacyPasting {
public:
  explicit LegacyPasting(clang::Preprocessor &preprocessor);

  /// To be told of each expansion. Returns how many tokens it has added to this one.
  uint64_t macroExpands(const clang::Token &name, clang::MacroInfo &macro, clang::SourceLocation end,
                        clang::MacroArgs *arguments);

private:
  struct Twin {
    /// Null if the macro pastes no parameter.
    clang::MacroInfo *macro = nullptr;
    clang::MacroInfo *swappedBody = nullptr;
    /// For each of the parameters that it has in front, the one whose expansion that is.
    llvm::SmallVector<unsigned, 2> expanded;
  };

  Twin makeTwin(const clang::MacroInfo &macro);
  void enterTwin();

  clang::Preprocessor &preprocessor;
  clang::IdentifierInfo *const trigger;
  llvm::DenseMap<const clang::MacroInfo *, Twin> twins;
  /// The expansion whose body is swapped.
  struct {
    clang::MacroInfo *macro = nullptr;
    clang::Token name;
    clang::SourceLocation end;
    llvm::SmallVector<clang::Token, 16> arguments;
    bool areVarargsElided = false;
  } pending;
};

} // namespace hlslc::lex
