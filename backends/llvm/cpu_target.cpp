// -target cpu: options, LLVM's optimiser and its code generator. The last two are reached through LLVM's C
// interface, whose headers compile in a tenth of the time.
#include "backends/llvm/cpu_translator.h"
#include "backends/llvm/targets.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/TargetParser/Host.h>

#include <bit>

namespace hlslc::native {

namespace {

constexpr uint32_t DefaultWaveSize = 8;

constexpr TargetOption Options[] = {
    {"cpu-symbol", OptionForm::Separate, "NAME",
     "Name of the shader in the object file (default: hlslc_ and the entry point)"},
    {"cpu-wave-size", OptionForm::Separate, "N",
     "Lanes in a wave: a power of two from 4 to 128 (default: what [WaveSize] asks, or 8)"},
};

template <typename T, void (*dispose)(T *)>
struct Disposer {
  void operator()(T *object) const { dispose(object); }
};
template <typename T, void (*dispose)(T *)>
using Owned = std::unique_ptr<T, Disposer<T, dispose>>;
using Machine = Owned<LLVMOpaqueTargetMachine, LLVMDisposeTargetMachine>;
using Message = Owned<char, LLVMDisposeMessage>;

uint32_t chooseWaveSize(const ir::EntryPoint &entry, const TargetRequest &request,
                        ir::Diagnostics &diagnostics) {
  uint32_t lowest = entry.waveSizeMin ? entry.waveSizeMin : 4,
           highest = entry.waveSizeMin ? std::max(entry.waveSizeMin, entry.waveSizeMax) : 128;
  uint32_t size =
      entry.waveSizePreferred ? entry.waveSizePreferred : std::clamp(DefaultWaveSize, lowest, highest);
  std::optional<llvm::StringRef> asked = request.last("cpu-wave-size");
  if (asked && (asked->getAsInteger(10, size) || !std::has_single_bit(size) || size < 4 || size > 128))
    diagnostics.error({}, "-cpu-wave-size takes a power of two from 4 to 128, not '" + asked->str() + "'");
  else if (size < lowest || size > highest)
    diagnostics.error(entry.loc,
                      "-cpu-wave-size " + std::to_string(size) + " is not a size that [WaveSize] allows");
  return size;
}

std::string chooseSymbol(const ir::EntryPoint &entry, const TargetRequest &request,
                         ir::Diagnostics &diagnostics) {
  std::optional<llvm::StringRef> asked = request.last("cpu-symbol");
  if (!asked)
    return "hlslc_" + entry.name;
  if (asked->empty() || llvm::isDigit(asked->front()) ||
      !llvm::all_of(*asked, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    diagnostics.error({}, "-cpu-symbol takes a C identifier, not '" + asked->str() + "'");
  return asked->str();
}

/// For this machine's architecture but no particular processor, so that the output does not depend on where
/// it was compiled.
Machine createMachine(bool optimizes, ir::Diagnostics &diagnostics) {
  static const bool isRegistered = !LLVMInitializeNativeTarget() && !LLVMInitializeNativeAsmPrinter();
  std::string triple = llvm::sys::getProcessTriple();
  LLVMTargetRef target = nullptr;
  if (!isRegistered || LLVMGetTargetFromTriple(triple.c_str(), &target, nullptr)) {
    diagnostics.error({}, "this LLVM has no code generator for " + triple);
    return nullptr;
  }
  return Machine(LLVMCreateTargetMachine(target, triple.c_str(), "", "",
                                         optimizes ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
                                         LLVMRelocPIC, LLVMCodeModelDefault));
}

void optimize(llvm::Module &module, const Machine &machine, uint32_t level, ir::Diagnostics &diagnostics) {
  Owned<LLVMOpaquePassBuilderOptions, LLVMDisposePassBuilderOptions> settings(LLVMCreatePassBuilderOptions());
  std::string pipeline = "default<O" + std::to_string(level) + ">";
  if (LLVMErrorRef error =
          LLVMRunPasses(llvm::wrap(&module), pipeline.c_str(), machine.get(), settings.get()))
    diagnostics.error({}, "LLVM's optimiser failed: " + llvm::toString(llvm::unwrap(error)));
}

std::string emitObject(llvm::Module &module, const Machine &machine, ir::Diagnostics &diagnostics) {
  char *error = nullptr;
  LLVMMemoryBufferRef bytes = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine.get(), llvm::wrap(&module), LLVMObjectFile, &error,
                                          &bytes)) {
    diagnostics.error({}, std::string("LLVM's code generator failed: ") + Message(error).get());
    return {};
  }
  Owned<LLVMOpaqueMemoryBuffer, LLVMDisposeMemoryBuffer> owner(bytes);
  return {LLVMGetBufferStart(bytes), LLVMGetBufferSize(bytes)};
}

class CpuTarget final : public Target {
public:
  const TargetDescription &description() const override {
    static constexpr TargetDescription Description{
        .name = "cpu",
        .summary = "A compute shader as an object file for this machine",
        .defaultRuleSet = "dx",
        .options = Options,
        // The runtime holds the state of a whole group's threads at once.
        .capabilities = {.stages = {ir::Stage::Compute},
                         .features = {Feature::DebugSteps},
                         .computeGroup = {.maxThreads = 1 << 16}}};
    return Description;
  }

  TargetOutputs compile(ir::Module &module, const TargetRequest &request,
                        ir::Diagnostics &diagnostics) const override {
    if (module.options.denormals == ir::DenormalMode::Flush)
      diagnostics.error({}, "the cpu target does not support flushing denormals");
    uint32_t waveSize = chooseWaveSize(module.entryPoints[0], request, diagnostics);
    std::string symbol = chooseSymbol(module.entryPoints[0], request, diagnostics);
    Machine machine = createMachine(module.options.optimizationLevel > 0, diagnostics);
    if (diagnostics.hasErrors())
      return {};

    llvm::LLVMContext context;
    llvm::Module output("hlslc", context);
    LLVMSetTarget(llvm::wrap(&output), Message(LLVMGetTargetMachineTriple(machine.get())).get());
    LLVMSetModuleDataLayout(
        llvm::wrap(&output),
        Owned<LLVMOpaqueTargetData, LLVMDisposeTargetData>(LLVMCreateTargetDataLayout(machine.get())).get());
    CpuTranslator translator(module, output, diagnostics, waveSize);
    translator.run(symbol);
    if (!translator.finish())
      return {};
    optimize(output, machine, module.options.optimizationLevel, diagnostics);
    TargetOutputs outputs;
    if (request.wantListing)
      llvm::raw_string_ostream(outputs.listing) << output;
    outputs.binary = emitObject(output, machine, diagnostics);
    return outputs;
  }
};

} // namespace

const Target &cpuTarget() {
  static const CpuTarget target;
  return target;
}

} // namespace hlslc::native
