// IR files that an earlier release wrote still compile, and give the values that their source asks for.
#include "driver/compile.h"
#include "runtime-tests/harness/check.h"
#include "runtime-tests/harness/runners.h"

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace hlslc;
using namespace hlslc::runtime;

namespace {

/// Compiles FOLDER/PROFILE.TARGET.FORM.hir in place of the source, with the flags that the source was given.
class StoredCompiler : public Compiler {
public:
  explicit StoredCompiler(std::string pattern) : pattern(std::move(pattern)) {}

  Compiled compile(llvm::StringRef, llvm::StringRef, std::vector<std::string> flags) override {
    const std::string profile = *std::prev(std::find(flags.rbegin(), flags.rend(), "-T"));
    flags.insert(flags.end(), {"-verify-ir", fmt::format(fmt::runtime(pattern), profile)});
    const driver::Result result = driver::compile({.arguments = std::move(flags), .alwaysWantObject = true});
    const driver::Output *object = result.find(driver::OutputKind::Object);
    return {result.succeeded, result.messages, object ? object->bytes : ""};
  }

private:
  std::string pattern;
};

} // namespace

TEST_CASE("version 1") {
  const auto source = llvm::MemoryBuffer::getFile("version-1/cases.hlsl");
  const std::vector<Case> cases = llvm::cantFail(parseCaseFile((*source)->getBuffer()));
  CHECK(cases.size() == 3);
  for (const std::string target : {"dxil", "spirv"}) {
    const std::unique_ptr<Runner> runner = llvm::cantFail(createRunner(target));
    for (const std::string form : {"optimized", "unoptimized"}) {
      StoredCompiler compiler("version-1/{}." + target + "." + form + ".hir");
      for (const Case &test : cases) {
        INFO(test.name, " on ", target, ", ", form);
        const std::string fault = checkCase(test, "cases.hlsl", {compiler}, *runner, {});
        if (fault.starts_with(SkipPrefix))
          MESSAGE(fault);
        else
          CHECK(fault == "");
      }
    }
  }
}
