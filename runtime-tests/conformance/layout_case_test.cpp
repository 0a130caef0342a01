#include "runtime-tests/conformance/layout_case.h"

#include "runtime-tests/conformance/junit.h"

#include <doctest/doctest.h>

using namespace hlslc::runtime;
using namespace hlslc::runtime::conformance;

namespace {

struct AcceptAll : Compiler {
  Compiled compile(llvm::StringRef, llvm::StringRef, std::vector<std::string>) override { return {true}; }
};

/// Stands for a shader that reads a float and then a bool, at these bytes.
struct ReadAt : Runner {
  ReadAt(size_t number, size_t flag) : number(number), flag(flag) {}
  llvm::StringRef target() const override { return "test"; }
  std::vector<std::string> compilerFlags() const override { return {}; }
  llvm::Error run(Job &job) override {
    const std::vector<uint8_t> input = job.at({SlotKind::ConstantBuffer}).bytes;
    std::vector<uint8_t> &output = job.at({SlotKind::Unordered}).bytes;
    output.assign(16, 0);
    std::copy_n(&input[number], 4, output.begin());
    output[8] = input[flag + 1] != 0;
    return llvm::Error::success();
  }
  size_t number, flag;
};

std::string faultsOf(ReadAt runner) {
  const LayoutCase test{"test", {}, "", {{"float", "s.a", {16}}, {"bool", "s.b", {20}}}};
  AcceptAll compiler;
  return checkLayout(test, Dx, compiler, runner, {});
}

} // namespace

TEST_CASE("a wrong read is reported with the member, the expected byte and the byte read") {
  CHECK(faultsOf({16, 20}) == "");
  CHECK(faultsOf({4, 20}) == "s.a: expected byte 16, read byte 4\n");
  CHECK(faultsOf({16, 24}) == "s.b: expected byte 20, read another\n");
}

TEST_CASE("a compiler's messages stay text in the JUnit report") {
  const std::string xml =
      junitReport({{"dxil.dx", "good", ""}, {"dxil.dx", "bad", "a<b> & \"c\"\x1b\nmore"}});
  CHECK(xml.find("tests=\"2\" failures=\"1\"") != std::string::npos);
  CHECK(xml.find("<failure message=\"a&lt;b&gt; &amp; &quot;c&quot;?\">") != std::string::npos);
}
