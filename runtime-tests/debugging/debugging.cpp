#include "runtime-tests/debugging/debugging.h"

#include "runtime-tests/interpreter/debugger.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Endian.h>
#include <spirv/unified1/spirv.hpp>

namespace hlslc::runtime {
namespace {

using llvm::support::endian::read32le;

std::string dxilProgramIn(llvm::StringRef container) {
  constexpr size_t PartCount = 28, PartOffsets = 32;
  for (uint32_t index = 0; index < read32le(container.data() + PartCount); ++index)
    if (const llvm::StringRef part = container.substr(read32le(container.data() + PartOffsets + 4 * index));
        part.starts_with("DXIL"))
      return part.substr(8, read32le(part.data() + 4)).str();
  return "";
}

/// The opcode and length of each instruction in a function that has a meaning.
std::string spirvOpcodesIn(llvm::StringRef module) {
  constexpr size_t HeaderBytes = 20;
  std::string opcodes;
  uint32_t debugSet = 0;
  for (module = module.drop_front(HeaderBytes); !module.empty();) {
    const uint32_t head = read32le(module.data()), opcode = head & spv::OpCodeMask;
    if (opcode == spv::OpExtInstImport && module.substr(8).starts_with("NonSemantic.Shader.DebugInfo"))
      debugSet = read32le(module.data() + 4);
    const bool isDebug = opcode == spv::OpLine || opcode == spv::OpNoLine ||
                         (opcode == spv::OpExtInst && read32le(module.data() + 12) == debugSet);
    if (!isDebug && (opcode == spv::OpFunction || opcode == spv::OpCapability || opcodes.ends_with("f ")))
      opcodes += fmt::format("{:x}{} ", head, opcode == spv::OpCapability ? "c" : "f");
    module = module.drop_front(4 * (head >> spv::WordCountShift));
  }
  return opcodes;
}

bool storesToBuffer(const dxil::Instruction &inst) {
  return inst.opcode == dxil::Opcode::Call && inst.type->isVoid();
}

std::vector<std::string> debugFlagsFor(llvm::StringRef target) {
  if (target == "dxil")
    return {"-Zi", "-Qembed_debug"};
  return {target == "spirv" ? "-fspv-debug=vulkan-with-source" : "-Zi"};
}

} // namespace

Case withDebugInfo(Case test, llvm::StringRef target) {
  llvm::append_range(test.flags, debugFlagsFor(target));
  auto limitsExtensions = [](llvm::StringRef flag) { return flag.starts_with("-fspv-extension="); };
  if (target == "spirv" && llvm::any_of(test.flags, limitsExtensions))
    test.flags.emplace_back("-fspv-extension=SPV_KHR_non_semantic_info");
  test.texts.clear();
  return test;
}

std::string checkSameCode(const Case &test, llvm::StringRef path, Compiler &compiler, const Runner &runner) {
  const llvm::StringRef target = runner.target();
  if ((target != "dxil" && target != "spirv") || llvm::is_contained(test.flags, "-Od") ||
      llvm::is_contained(test.flags, "-O0"))
    return "";
  const auto instructionsIn = target == "dxil" ? dxilProgramIn : spirvOpcodesIn;
  for (const EntryPoint &entry : entryPointsOf(test)) {
    std::vector<std::string> flags = flagsFor(test, entry, runner);
    const Compiled plain = compiler.compile(path, test.source, flags);
    llvm::append_range(flags, debugFlagsFor(target));
    const Compiled described = compiler.compile(path, test.source, flags);
    if (plain.succeeded && described.succeeded && !plain.code.empty() &&
        instructionsIn(plain.code) != instructionsIn(described.code))
      return "debug information changes the optimised code";
  }
  return "";
}

std::string checkWatched(const WatchedProgram &program, Compiler &compiler, const Validators &validators) {
  std::map<unsigned, const random::Probe *> byLine;
  for (const random::Probe &probe : program.probes)
    byLine[probe.line] = &probe;
  const Case plain = llvm::cantFail(parseCaseFile(program.caseFile)).front();
  for (const bool isDebugBuild : {true, false}) {
    std::string fault;
    size_t known = 0, stops = 0;
    const auto onStop = [&](const interpreter::Stop &stop) {
      const auto probe = byLine.find(stop.line());
      if (probe == byLine.end() || !fault.empty() ||
          !(isDebugBuild ? stop.startsStatement() : storesToBuffer(stop.inst)))
        return;
      ++stops;
      const auto [x, y, z] = stop.lane.threadInGroup;
      fault = checkShown(*probe->second, stop.lane.groupId[1],
                         (z * program.rowsInSlice + y) * program.threadsInRow + x, stop.variables(),
                         isDebugBuild, known);
    };
    Case test = withDebugInfo(plain, "dxil");
    test.flags.emplace_back(isDebugBuild ? "-Od" : "-O3");
    if (std::string failure =
            checkCase(test, "random.hlsl", {compiler}, *createDxilDebugger(onStop), validators);
        !failure.empty())
      fault = failure;
    else if (stops == 0)
      fault = "no probe was reached";
    if (!fault.empty())
      return "at " + test.flags.back() + ": " + fault;
  }
  return checkSameCode(plain, "random.hlsl", compiler, *createDxilDebugger(nullptr));
}

} // namespace hlslc::runtime
