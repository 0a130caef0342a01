// Turns a compute shader into what cpu_runtime.h runs.
#pragma once

#include "backends/llvm/translator.h"

namespace hlslc::native {

class CpuTranslator final : public Translator {
public:
  CpuTranslator(ir::Module &source, llvm::Module &output, ir::Diagnostics &diagnostics, uint32_t waveSize)
      : Translator(source, output, diagnostics), entry(source.entryPoints[0]), waveSize(waveSize) {}

  /// Defines `symbol` as an hlslc_cpu_shader.
  void run(llvm::StringRef symbol);

private:
  llvm::Value *addressOfGlobal(const ir::Global &global) override { return addresses.lookup(&global); }
  Buffer bufferOf(llvm::Value *handle) override;
  Scalars emitMachineOp(const ir::Value &value) override;
  void emitReturn(const Scalars &result) override;
  void endIteration(const ir::Construct &loop) override;

  void findStops();
  void placeGlobals();
  llvm::Value *systemValue(const ir::Global &input);
  llvm::Constant *requirements(uint64_t &count);
  Scalars unsupported(const ir::Value &value, const std::string &what);

  // Fields of the runtime's structs, by byte offset.
  llvm::Value *field(llvm::Value *object, size_t offset) {
    return builder.CreatePtrAdd(object, builder.getInt64(offset));
  }
  llvm::Value *word(llvm::Value *object, size_t offset) {
    return builder.CreateLoad(builder.getInt32Ty(), field(object, offset));
  }
  llvm::Value *pointer(llvm::Value *object, size_t offset) {
    return builder.CreateLoad(builder.getPtrTy(), field(object, offset));
  }
  llvm::CallInst *callRuntime(size_t offset, llvm::Type *result, llvm::ArrayRef<llvm::Value *> arguments);
  /// A scalar's bits in a 64-bit word, and back.
  llvm::Value *widen(llvm::Value *value);
  llvm::Value *narrow(llvm::Value *bits, ir::ScalarKind kind);

  // Resources.
  Scalars emitResourceOp(const ir::Value &value);
  llvm::Value *findResource(char kind, uint32_t space, llvm::Value *slot);
  llvm::Value *describeTexel(const ir::Value &access, const ir::Value *offset, const ir::Value *mip);
  llvm::Value *bufferSize(const ir::Value *handle);
  Scalars textureSize(const ir::Value &value);

  // Coroutines and waves; see cpu_waves.cpp.
  void beginCoroutine();
  llvm::Function *defineResume();
  llvm::Function *defineStart(llvm::Function *coroutine, llvm::Function *resume);
  void suspend();
  void stop(llvm::Value *offer = nullptr);
  using LaneStep = llvm::function_ref<llvm::Value *(llvm::Value *accumulator, llvm::Value *lane)>;
  llvm::Value *foldActiveLanes(llvm::Value *initial, LaneStep step);
  llvm::Value *offered(llvm::Value *lane, ir::ScalarKind kind);
  llvm::Value *ownLane();
  llvm::Value *firstActiveLane();
  llvm::Value *ballot(llvm::function_ref<llvm::Value *(llvm::Value *lane)> votes);
  llvm::Value *isCounted(const ir::Value &value, llvm::Value *lane);
  llvm::Value *reduce(const ir::Value &value, ir::ScalarKind kind);
  llvm::Value *waveComponent(const ir::Value &value, llvm::Value *own);
  llvm::Value *quadComponent(const ir::Value &value);
  Scalars emitWaveOp(const ir::Value &value);

  const ir::EntryPoint &entry;
  uint32_t waveSize;
  llvm::Value *thread = nullptr, *group = nullptr, *texel = nullptr;
  llvm::DenseMap<const ir::Global *, llvm::Value *> addresses;
  uint64_t sharedSize = 0;
  bool hasStops = false;
  bool needsQuadLayout = false; ///< Direct3D says which threads its quads hold.
  llvm::DenseSet<const ir::Construct *> constructsWithStops;
  uint32_t stopCount = 0;
  llvm::BasicBlock *suspended = nullptr; // Returns to the scheduler.
};

} // namespace hlslc::native
