// What the preprocessor did, which the tokens no longer show. Only an editor asks for it.
#pragma once

#include "frontend/lex/token.h"

#include <string>
#include <vector>

namespace hlslc::lex {

struct PreprocessingRecord {
  struct Macro {
    llvm::StringRef name;
    /// Of its name, and of the last token of its definition.
    Loc loc, last;
    bool isFunctionLike = false;
    std::vector<llvm::StringRef> parameters;
    /// Where `#undef` or another definition ends it.
    Loc endedAt;
  };
  /// An expansion, or the operand of `defined`, `#ifdef` or `#undef`.
  struct MacroUse {
    llvm::StringRef name;
    Loc loc;
    /// The `loc` of its definition; invalid if it has none here.
    Loc definition;
  };
  struct Inclusion {
    /// The opening quote or angle bracket of the name.
    Loc loc;
    std::string path;
  };
  /// From the `#` of the directive whose condition fails, to the directive that ends its group.
  struct Skipped {
    Loc begin, end;
  };

  std::vector<Macro> macros;
  std::vector<MacroUse> macroUses;
  std::vector<Inclusion> inclusions;
  std::vector<Skipped> skipped;
  /// The start of a file, for each time that it is read.
  std::vector<Loc> enteredFiles;
};

} // namespace hlslc::lex
