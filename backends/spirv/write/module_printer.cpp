#include "backends/spirv/write/module_printer.h"

#include "backends/spirv/write/function_printer.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace hlslc::spirv {
namespace {

using namespace ir;

spv::ExecutionModel executionModel(Stage stage, const Features &features) {
  switch (stage) {
  case Stage::Pixel: return spv::ExecutionModelFragment;
  case Stage::Vertex: return spv::ExecutionModelVertex;
  case Stage::Geometry: return spv::ExecutionModelGeometry;
  case Stage::Hull: return spv::ExecutionModelTessellationControl;
  case Stage::Domain: return spv::ExecutionModelTessellationEvaluation;
  case Stage::Compute:
  case Stage::Node:
  case Stage::Library: break;
  case Stage::RayGeneration: return spv::ExecutionModelRayGenerationKHR;
  case Stage::Intersection: return spv::ExecutionModelIntersectionKHR;
  case Stage::AnyHit: return spv::ExecutionModelAnyHitKHR;
  case Stage::ClosestHit: return spv::ExecutionModelClosestHitKHR;
  case Stage::Miss: return spv::ExecutionModelMissKHR;
  case Stage::Callable: return spv::ExecutionModelCallableKHR;
  case Stage::Mesh:
    return features.usesNvMeshShading() ? spv::ExecutionModelMeshNV : spv::ExecutionModelMeshEXT;
  case Stage::Amplification:
    return features.usesNvMeshShading() ? spv::ExecutionModelTaskNV : spv::ExecutionModelTaskEXT;
  }
  return spv::ExecutionModelGLCompute;
}

class ModulePrinter {
public:
  explicit ModulePrinter(Compilation &compilation)
      : compilation(compilation), module(compilation.module), options(compilation.options),
        tables(compilation), writer(tables.writer), uses(module.functionCount()) {}

  std::vector<uint32_t> run() {
    printSources();
    printUnconditional();
    printFunctions();
    for (const EntryPoint &entry : module.entryPoints)
      printEntryPoint(entry);
    if (tables.debug)
      tables.debug->finish();

    const Features &features = compilation.features;
    if (features.has(spv::CapabilityPhysicalStorageBufferAddresses))
      writer.addressing = spv::AddressingModelPhysicalStorageBuffer64;
    if (features.usesVulkanMemoryModel())
      writer.memoryModel = spv::MemoryModelVulkan;
    if (writer.overflowed())
      compilation.diagnostics.error(
          mainLoc(), "a constant table, struct or string exceeds SPIR-V's limit of 65535 words "
                     "for one instruction");
    if (writer.idBound() > options.maxId)
      compilation.diagnostics.error(
          mainLoc(), fmt::format("the module needs {} ids, more than the limit of {} (-fspv-max-id)",
                                 writer.idBound(), options.maxId));
    return writer.finish(options.version(), features.capabilities(), features.extensions());
  }

private:
  SourceLoc mainLoc() const {
    return module.entryPoints.empty() ? SourceLoc{1, 1} : module.entryPoints[0].loc;
  }

  void printSourceText(Words head, llvm::StringRef text) {
    for (auto [index, piece] : llvm::enumerate(splitForInstructions(text)))
      writer.sources.addText(index ? spv::OpSourceContinued : spv::OpSource, index ? Words() : head, piece);
  }

  void printSources() {
    // A stored module may have lines alone.
    if (options.debugVariables && !module.debug.isEmpty())
      tables.debug.emplace(tables);
    uint32_t shaderModel = 600 + 10 * module.options.shaderModelMinor;
    const size_t fileCount = options.debugFile && !tables.debug ? module.files.size() : 0;
    if (fileCount == 0)
      writer.sources.add(spv::OpSource, {spv::SourceLanguageHLSL, shaderModel});
    for (const SourceFile &file : llvm::ArrayRef(module.files).take_front(fileCount)) {
      uint32_t head[] = {spv::SourceLanguageHLSL, shaderModel, writer.string(file.name)};
      if (options.debugSource && !file.text.empty())
        printSourceText(head, file.text);
      else
        writer.sources.add(spv::OpSource, head);
    }
    if (!options.debugTool)
      return;
    if (options.version() > Version::V1_0)
      writer.processes.addText(spv::OpModuleProcessed, {}, "hlslc " + commandLineOf(module));
    else
      writer.string("hlslc " + commandLineOf(module));
  }

  void link(const Function &function) {
    WordList operands;
    appendText(operands, function.name);
    operands.push_back(function.isExternal ? spv::LinkageTypeImport : spv::LinkageTypeExport);
    writer.decorate(tables.functionId(function), spv::DecorationLinkageAttributes, operands);
  }

  void printFunctions() {
    // Declarations come before definitions.
    for (bool isExternal : {true, false})
      for (const Function *function : module.functions) {
        if (function->isExternal != isExternal)
          continue;
        if (function->isExternal || function->isExported)
          link(*function);
        uses[function->id] = printFunction(tables, *function);
      }
  }

  /// What is declared whether or not code uses it.
  void printUnconditional() {
    for (const Global *global : module.globals)
      if (global->space() == Space::SpecConstant)
        tables.types.constant(global);
    for (const DescriptorVariable &variable : compilation.descriptors.variables)
      if (variable.isPreserved)
        tables.variables.descriptor(variable);
  }

  void printEntryPoint(const EntryPoint &entry) {
    llvm::SmallSetVector<Id, 16> interface;
    auto list = [&](Id id, spv::StorageClass storage) {
      if (options.version() >= Version::V1_4 || storage == spv::StorageClassInput ||
          storage == spv::StorageClassOutput)
        interface.insert(id);
    };
    for (const Global *global : entry.interface) {
      tables.types.loc = global->loc;
      Variable variable = tables.variables.memory(*global);
      list(variable.id, variable.storage);
    }
    if (!entry.node.inputs.empty())
      list(tables.payloads.input(entry), amdx::StorageClassNodePayload);
    llvm::SmallSetVector<const Function *, 4> reached;
    reached.insert(entry.function);
    for (size_t index = 0; index < reached.size(); ++index) {
      const FunctionUses &used = uses[reached[index]->id];
      for (auto [id, storage] : used.variables)
        list(id, storage);
      reached.insert(used.callees.begin(), used.callees.end());
    }
    for (const DescriptorVariable &variable : compilation.descriptors.variables)
      if (variable.isListed)
        list(tables.variables.descriptor(variable).id, variable.storage);

    Id function = tables.functionId(*entry.function);
    bool isRenamed = !options.entryPointName.empty() && module.options.stage != Stage::Library;
    writer.entryPoints.addText(spv::OpEntryPoint,
                               {executionModel(entry.stage, compilation.features), function},
                               isRenamed ? options.entryPointName : entry.name, interface.getArrayRef());
    if (entry.stage == Stage::Node)
      tables.payloads.printExecutionModes(entry, function);
    for (const SpirvAnnotation &mode : entry.spirvExecutionModes)
      tables.types.annotate(writer.executionModes, {function}, mode, spv::OpExecutionMode,
                            spv::OpExecutionModeId, spv::OpExecutionMode);
  }

  Compilation &compilation;
  Module &module;
  const Options &options;

  ModuleTables tables;
  ModuleWriter &writer;
  std::vector<FunctionUses> uses;
};

} // namespace

std::vector<uint32_t> printModule(Compilation &compilation) { return ModulePrinter(compilation).run(); }

} // namespace hlslc::spirv
