#include "ir/verify/verify.h"

#include "ir/text/text.h"

#include <doctest/doctest.h>
#include <llvm/Support/MemoryBuffer.h>

#include <random>

using namespace hlslc::ir;

namespace {

std::string sample() { return (*llvm::MemoryBuffer::getFile("../text/sample.hir"))->getBuffer().str(); }

/// The first complaint about a module that parses; empty if it is valid.
std::string faultIn(const std::string &text) {
  Module module;
  if (std::optional<ParseError> error = parseModule(text, module))
    return "cannot parse: " + error->message;
  Diagnostics diagnostics;
  return verifyModule(module, diagnostics) ? "" : diagnostics.all().front().message;
}

struct Damage {
  std::string from, to, complaint;
};

void checkDamage(const std::string &valid, std::initializer_list<Damage> damages) {
  CHECK(faultIn(valid) == "");
  for (const Damage &damage : damages) {
    std::string text = valid;
    const std::string fault = faultIn(text.replace(text.find(damage.from), damage.from.size(), damage.to));
    INFO(damage.to, " gave: ", fault);
    CHECK(fault.starts_with("invalid IR"));
    CHECK(fault.find(damage.complaint) != std::string::npos);
  }
}

} // namespace

TEST_CASE("scopes and terminators") {
  checkDamage(sample(), {
                            {"handle(@Out, %2)", "handle(@Out, %3)", "not in scope"},
                            {"@step(%5,", "@step(%3,", "not in scope"},
                            {"    continue ^0(undef(u32))\n", "", "terminator"},
                            {"exit ^0(%3)", "exit ^0()", "their destination"},
                            {"continue ^0(%3)", "continue ^1()", "no loop"},
                            {"continue ^0(%3)", "next ^0(%3)", "its own loop's latch"},
                            {"next_if ^0(true, %6, %6)", "return()", "a latch is left only"},
                            {"next_if ^0(true, %6, %6)", "exit ^0(%6)", "a latch is left only"},
                            {"next_if ^0(true, %6, %6)", "ignore_hit()", "a latch is left only"},
                            {"return(%2)", "return(%3)", "function's result"},
                            {"case [1, 2]", "case [1, 1]", "repeated"},
                        });
}

TEST_CASE("operand and result types") {
  checkDamage(sample(), {
                            {"lt(%3, %1)", "lt(%3, i32(1))", "an operand has the wrong type"},
                            {"lt(%3, %1)", "lt(%3)", "number of operands"},
                            {"%4: bool", "%4: boolx2", "the result has the wrong type"},
                            {"member<2>", "member<3>", "no such member"},
                            {"store(%0, f64(0.1))", "store(@id, u32(1))", "read-only"},
                            {"handle(@Out, %2)", "handle(@Out, none)", "takes a uint32 index"},
                            {"i64(-9223372036854775808)", "i32(1)", "parameter's type"},
                            {"store(%0, f64(0.1))", "target(%0)", "own lowerings"},
                        });
}

TEST_CASE("layouts and declarations") {
  checkDamage(sample(), {
                            {"offset = 40", "offset = 42", "not a multiple"},
                            {"stride = 16", "stride = 4", "overlap"},
                            {"offset = 16", "offset = 4294967280", "overflow"},
                            {"{layout = #Vector}", "{layout = #Matrix}", "shape of its type"},
                            {"class = UAV, dimension = Raw", "class = CBV, dimension = Raw", "is Block"},
                            {"semanticIndices = [0], ", "", "one semantic index for each row"},
                            {"interface = [@id], ", "", "not in its interface"},
                            {"[8, 1, 1]", "[8, 0, 1]", "thread group"},
                            {"rootSignature = 0", "rootSignature = 1", "does not exist"},
                        });
}

TEST_CASE("root signatures follow the front end's rules, and the field and value are named") {
  checkDamage(sample(), {
                            {"register = 1", "register = 0xFFFFFFFF", "register"},
                            {"space = 2", "space = 0xFFFFFFF0", "space"},
                            {"root_signature {", "root_signature {version = V1_0, ", "DATA_VOLATILE"},
                            {"kind = UAV", "kind = 9", "9"},
                        });
}

TEST_CASE("a module that says it is optimised keeps the optimiser's guarantees") {
  const std::string optimized = R"(hlslc-ir 1 module {isOptimized = true}
    resource $B {class = UAV, dimension = Buffer, contained = f32}
    global @b: ref<$B, Resource> {resource = {used = true}}
    function @main(): void {} body {
      %v: ref<array<f32, 2>, Function> = var()
      %e: ref<f32, Function> = element(%v, u32(1))
      %x: f32 = load(%e)
      %h: $B = handle(@b, none)
      texel_store(%h, u32(0), %x, none)
      return()
    }
    entry {function = @main, threadGroupSize = [1, 1, 1]} end)";
  checkDamage(optimized, {
                             {"u32(1))", "u32(2))", "out of range"},
                             {"handle(@b, none)", "load(@b)", "has become a handle"},
                             {"used = true", "", "is marked as used"},
                             {"load(%e)", "precise(f32(1))", "become a flag"},
                             {"return()", "call @main() return()", "a call is to another library"},
                             {"%h, u32(0)", "%h, u32x2(0, 0)", "does not suit the resource"},
                         });
  std::string discarding = optimized;
  CHECK(faultIn(discarding.insert(optimized.find("return()"), "discard(true) "))
            .find("not available in compute shaders") != std::string::npos);
}

TEST_CASE("whatever survives random damage prints as text that reads back the same") {
  const std::string valid = sample();
  std::mt19937 random(1);
  unsigned survivors = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string text = valid;
    text.replace(random() % text.size(), random() % 3, valid, random() % valid.size(), random() % 3);
    Module module, again;
    Diagnostics diagnostics;
    if (parseModule(text, module) || !verifyModule(module, diagnostics))
      continue;
    ++survivors;
    const std::string printed = printModule(module);
    REQUIRE(!parseModule(printed, again));
    CHECK(printModule(again) == printed);
  }
  CHECK(survivors > 50);
}
