// Cases with the directive `libraries`, whose code is linked from several compiles of their source.
#pragma once

#include "runtime-tests/harness/case_file.h"
#include "runtime-tests/harness/compiler.h"

#include <functional>

namespace hlslc::runtime {

/// Where the wrapped compilers would compile a source, it makes the case's libraries and links them.
class LinkingCompiler : public Compiler {
public:
  /// `linker` also makes the libraries whose numbers have the parity `ownParity`, and `other` the rest.
  LinkingCompiler(const Case &test, Compiler &linker, Compiler &other, unsigned ownParity)
      : test(test), linker(linker), other(other), ownParity(ownParity) {}

  Compiled compile(llvm::StringRef path, llvm::StringRef source, std::vector<std::string> flags) override;
  bool hasExtras() const override { return linker.hasExtras(); }

  /// Gives a complaint about a library, or nothing.
  std::function<std::string(llvm::StringRef library)> validate;

private:
  const Case &test;
  Compiler &linker, &other;
  const unsigned ownParity;
};

} // namespace hlslc::runtime
