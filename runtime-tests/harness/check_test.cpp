// No case may pass without running, if it could run.
#include "runtime-tests/harness/check.h"

#include <doctest/doctest.h>

using namespace hlslc::runtime;

namespace {

/// Its output is its name.
struct NamedCompiler : Compiler {
  explicit NamedCompiler(std::string name) : name(std::move(name)) {}
  Compiled compile(llvm::StringRef, llvm::StringRef, std::vector<std::string>) override {
    return {true, "", name};
  }
  std::string name;
};

/// Writes the first letter of each shader's code to `u0`.
struct EchoRunner : Runner {
  llvm::StringRef target() const override { return "dxil"; }
  std::vector<std::string> compilerFlags() const override { return {}; }
  std::string lacks(const Job &) const override { return missing; }
  llvm::Error run(Job &job) override {
    for (size_t index = 0; index < job.shaders.size(); ++index)
      job.at({SlotKind::Unordered}).bytes[index] = job.shaders[index].code[0];
    return llvm::Error::success();
  }
  std::string missing;
};

std::string check(llvm::StringRef text, const std::string &missing = "") {
  NamedCompiler own("\1"), outside("\2");
  EchoRunner runner;
  runner.missing = missing;
  return checkCase(llvm::cantFail(parseCaseFile(text)).front(), "case.hlsl", {own, &outside}, runner, {});
}

bool says(llvm::StringRef result, llvm::StringRef text) { return result.contains(text); }

} // namespace

TEST_CASE("each stage comes from the compiler that the case names") {
  CHECK(check("//! stage vs_6_0 a //! stage ps_6_0 b //! outside b //! expect u0 byte 1 2") == "");
  CHECK(check("//! raygen a //! miss b //! callable c //! outside b //! expect u0 byte 1 2 1") == "");
  CHECK(check("//! raygen a //! miss b //! expect u0 byte 2 2") == "");
}

TEST_CASE("a case that could run may not merely validate") {
  CHECK(says(check("//! validates"), "can run it"));
  CHECK(says(check("[shader(\"miss\")] //! flags -T lib_6_3 //! validates"), "can run it"));
  CHECK(check("[shader(\"pixel\")] //! flags -T lib_6_3 //! validates") == "");
  CHECK(check("//! validates", "meshes") == "");
}

TEST_CASE("expected values are never dropped in silence") {
  CHECK(check("//! expect u0 byte 2", "meshes") == SkipPrefix.str() + "the driver lacks meshes");
  CHECK(says(check("//! flags -T lib_6_3 //! expect u0 byte 2"), "no directive says"));
}
