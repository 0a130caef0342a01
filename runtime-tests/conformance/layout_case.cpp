#include "runtime-tests/conformance/layout_case.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace hlslc::runtime::conformance {
namespace {

/// The 16-bit word at byte `2 * n` holds this plus n. Every float of every width is then a normal number.
constexpr uint16_t FirstWord = 0x2000;
constexpr uint32_t BufferBytes = 0x4000;
constexpr Slot outputSlot{SlotKind::Unordered};

uint32_t bytesOf(llvm::StringRef type) {
  if (type.ends_with("16_t"))
    return 2;
  return type == "double" || type.ends_with("64_t") ? 8 : 4;
}

/// Writes the leaf's bits to the eight bytes at `address`.
std::string copyStatement(const Leaf &leaf, size_t address) {
  if (leaf.type == "double")
    return fmt::format("{{ uint2 bits; asuint({}, bits.x, bits.y); Out.Store2({}, bits); }}", leaf.path,
                       address);
  if (bytesOf(leaf.type) == 8)
    return fmt::format("Out.Store2({1}, uint2({0}, {0} >> 32));", leaf.path, address);
  const char *bits = leaf.type == "float" ? "asuint" : leaf.type == "float16_t" ? "asuint16" : "uint";
  return fmt::format("Out.Store({}, {}({}));", address, bits, leaf.path);
}

std::string shaderOf(const LayoutCase &test) {
  std::string text = test.declarations + "\nRWByteAddressBuffer Out : register(u0);\n"
                                         "[numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {\n";
  for (auto [index, leaf] : llvm::enumerate(test.leaves))
    text += "  " + copyStatement(leaf, 8 * index) + "\n";
  return text + "}\n";
}

std::vector<std::string> ruleFlags(RuleSet rules, llvm::StringRef target) {
  constexpr const char *vulkanFlags[] = {"-fvk-use-dx-layout", nullptr, "-fvk-use-gl-layout",
                                         "-fvk-use-scalar-layout"};
  if (target == "spirv" && vulkanFlags[rules])
    return {"-fspv-target-env=vulkan1.3", vulkanFlags[rules]};
  if (target == "spirv")
    return {"-fspv-target-env=vulkan1.3"};
  if (target == "dxil" && rules == Dx)
    return {};
  return {"-layout=" + RuleSetNames[rules].str()};
}

/// A bool shows only whether it read zero. So each gets a run in which it is zero and its neighbours are not.
bool isZeroIn(unsigned run, const Leaf &leaf, size_t index) {
  return leaf.type == "bool" && index % 2 == run;
}

std::vector<uint8_t> fill(const LayoutCase &test, RuleSet rules, unsigned run) {
  std::vector<uint8_t> bytes;
  for (uint16_t word = FirstWord; bytes.size() < BufferBytes; ++word)
    bytes.insert(bytes.end(), {static_cast<uint8_t>(word), static_cast<uint8_t>(word >> 8)});
  for (auto [index, leaf] : llvm::enumerate(test.leaves))
    if (isZeroIn(run, leaf, index))
      std::memset(&bytes[*leaf.offsets[rules]], 0, 4);
  return bytes;
}

std::string compare(const Leaf &leaf, uint32_t offset, llvm::ArrayRef<uint8_t> input, const uint8_t *output) {
  uint64_t wanted = 0, found = 0;
  std::memcpy(&wanted, &input[offset], bytesOf(leaf.type));
  std::memcpy(&found, output, bytesOf(leaf.type));
  if (found == (leaf.type == "bool" ? wanted != 0 : wanted))
    return "";
  std::string read = fmt::format("the value {:#x}", found);
  if (const uint32_t byte = 2 * static_cast<uint16_t>(found - FirstWord);
      byte < BufferBytes && byte != offset)
    read = fmt::format("byte {}", byte);
  return fmt::format("{}: expected byte {}, read {}\n", leaf.path, offset,
                     leaf.type == "bool" ? "another" : read);
}

} // namespace

std::string checkLayout(const LayoutCase &test, RuleSet rules, Compiler &compiler, Runner &runner,
                        const Validators &validators) {
  std::vector<std::string> flags{"-T", "cs_6_2"};
  for (const std::vector<std::string> &more :
       {runner.compilerFlags(), ruleFlags(rules, runner.target()), test.flags})
    llvm::append_range(flags, more);
  if (runner.wantsReflection())
    flags.insert(flags.end(), {"-reflect-json", "-"});
  const Compiled compiled = compiler.compile("layout.hlsl", shaderOf(test), flags);
  if (!compiled.succeeded) {
    const std::string missing = lackIn(compiled.messages, runner);
    return missing.empty() ? "it does not compile:\n" + compiled.messages : missing;
  }
  if (std::string complaint = validate(validators, runner.target(), compiled.code, flags); !complaint.empty())
    return complaint;

  const Slot inputSlot{llvm::StringRef(test.declarations).contains("register(t0)")
                           ? SlotKind::ShaderResource
                           : SlotKind::ConstantBuffer};
  const bool hasBools = llvm::any_of(test.leaves, [](const Leaf &leaf) { return leaf.type == "bool"; });
  std::string faults;
  for (unsigned run = 0; run <= hasBools && faults.empty(); ++run) {
    Job job{.shaders = {{.code = compiled.code, .reflection = compiled.reflection}}};
    const std::vector<uint8_t> input = job.at(inputSlot).bytes = fill(test, rules, run);
    job.at(inputSlot).format = {ComponentType::Uint32, 4};
    job.at(outputSlot).bytes.assign(8 * test.leaves.size(), 0xcd);
    if (llvm::Error error = runner.run(job))
      return llvm::toString(std::move(error));
    for (auto [index, leaf] : llvm::enumerate(test.leaves))
      faults += compare(leaf, *leaf.offsets[rules], input, &job.at(outputSlot).bytes[8 * index]);
  }
  return faults;
}

} // namespace hlslc::runtime::conformance
