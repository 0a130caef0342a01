#include "backends/spirv/write/module_printer.h"

#include "backends/spirv/write/function_printer.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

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

bool holdsRayQuery(const Type *type) {
  type = (type->isRef() ? type->element : type)->withoutArrays();
  if (type->isStruct() && type->hasHandles)
    return llvm::any_of(type->members(),
                        [](const StructMember &member) { return holdsRayQuery(member.type); });
  return type->kind == TypeKind::RayQuery;
}

class ModulePrinter {
public:
  ModulePrinter(Context &context, BufferViews &views)
      : context(context), module(context.module), options(context.options), tables(context, views),
        writer(tables.writer), uses(module.functionCount()) {}

  std::vector<uint32_t> run() {
    printSources();
    printFunctions();
    preserveUnused();
    for (const EntryPoint &entry : module.entryPoints)
      printEntryPoint(entry);
    tables.variables.decorateAliases();

    const Features &features = context.features;
    if (features.has(spv::CapabilityPhysicalStorageBufferAddresses))
      writer.addressing = spv::AddressingModelPhysicalStorageBuffer64;
    if (features.usesVulkanMemoryModel())
      writer.memoryModel = spv::MemoryModelVulkan;
    if (writer.overflowed())
      context.diagnostics.error(mainLoc(),
                                "a constant table, struct or string exceeds SPIR-V's limit of 65535 words "
                                "for one instruction");
    if (writer.idBound() > options.maxId)
      context.diagnostics.error(
          mainLoc(), fmt::format("the module needs {} ids, more than the limit of {} (-fspv-max-id)",
                                 writer.idBound(), options.maxId));
    return writer.finish(options.version(), features.capabilities(), features.extensions());
  }

private:
  SourceLoc mainLoc() const {
    return module.entryPoints.empty() ? SourceLoc{1, 1} : module.entryPoints[0].loc;
  }

  void printSourceText(Words head, const std::string &original) {
    std::string valid = llvm::json::isUTF8(original) ? original : llvm::json::fixUTF8(original);
    llvm::erase(valid, '\0');
    constexpr size_t maxBytes = (Section::maxWords - 8) * 4;
    spv::Op opcode = spv::OpSource;
    for (llvm::StringRef rest = valid; opcode == spv::OpSource || !rest.empty();
         opcode = spv::OpSourceContinued) {
      size_t length = std::min(rest.size(), maxBytes);
      while (length < rest.size() && (rest[length] & 0xC0) == 0x80)
        --length;
      writer.sources.addText(opcode, opcode == spv::OpSource ? head : Words(), rest.take_front(length));
      rest = rest.drop_front(length);
    }
  }

  void printSources() {
    uint32_t shaderModel = 600 + 10 * module.options.shaderModelMinor;
    if (!options.debugFile || module.files.empty())
      writer.sources.add(spv::OpSource, {spv::SourceLanguageHLSL, shaderModel});
    for (const SourceFile &file :
         llvm::ArrayRef(module.files).take_front(options.debugFile ? module.files.size() : 0)) {
      uint32_t head[] = {spv::SourceLanguageHLSL, shaderModel, writer.string(file.name)};
      if (options.debugSource && !file.text.empty())
        printSourceText(head, file.text);
      else
        writer.sources.add(spv::OpSource, head);
    }
    if (options.debugTool && options.version() > Version::V1_0)
      writer.processes.addText(spv::OpModuleProcessed, {},
                               "hlslc " + llvm::join(module.options.targetOptions, " "));
  }

  void link(const Function &function) {
    if (options.environment->isVulkan)
      context.diagnostics.error(function.loc,
                                fmt::format("Vulkan cannot link '{}' with another module; that needs "
                                            "-fspv-target-env=universal1.5",
                                            function.name));
    if (holdsRayQuery(function.returnType) ||
        llvm::any_of(function.body.params, [](const Value *param) { return holdsRayQuery(param->type); }))
      context.diagnostics.error(
          function.loc,
          fmt::format("'{}' is not inlined, so it cannot take or return a ray query", function.name));
    context.features.require(spv::CapabilityLinkage, function.loc);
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
    if (!module.entryPoints.empty() || context.features.has(spv::CapabilityLinkage))
      return;
    if (options.environment->isVulkan)
      context.diagnostics.error(mainLoc(),
                                "a library for Vulkan needs an entry point: a function with [shader(...)]");
    context.features.require(spv::CapabilityLinkage, {});
  }

  /// Whether declaring a resource asks for more than the shader does, so that -Od alone should not.
  bool needsFeature(const Global &resource) const {
    const ResourceAttributes &attributes = resource.attributes();
    bool isForRays = attributes.dimension == Dimension::AccelerationStructure ||
                     resource.resource.blockKind == BlockKind::ShaderRecord;
    return attributes.feedback != Feedback::None || (isForRays && !context.features.tracesRays()) ||
           (resource.descriptorCount() == 0 && !context.features.has(spv::CapabilityRuntimeDescriptorArray));
  }

  void preserveUnused() {
    bool isUnoptimized = module.options.optimizationLevel == 0;
    for (const Global *global : module.globals) {
      if (global->space() == Space::Resource &&
          (options.preserveBindings || (isUnoptimized && !needsFeature(*global))))
        tables.variables.preserve(*global, preserved);
      else if (global->space() == Space::SpecConstant)
        tables.types.constant(global);
    }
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
    llvm::SmallSetVector<const Function *, 4> reached;
    reached.insert(entry.function);
    for (size_t index = 0; index < reached.size(); ++index) {
      const FunctionUses &used = uses[reached[index]->id];
      for (auto [id, storage] : used.variables)
        list(id, storage);
      reached.insert_range(used.callees);
    }
    if (options.preserveBindings)
      for (const Variable &variable : preserved)
        list(variable.id, variable.storage);

    Id function = tables.functionId(*entry.function);
    bool isRenamed = !options.entryPointName.empty() && module.options.stage != Stage::Library;
    writer.entryPoints.addText(spv::OpEntryPoint, {executionModel(entry.stage, context.features), function},
                               isRenamed ? options.entryPointName : entry.name, interface.getArrayRef());
    for (const SpirvAnnotation &mode : entry.spirvExecutionModes)
      tables.types.annotate(writer.executionModes, {function}, mode, spv::OpExecutionMode,
                            spv::OpExecutionModeId, spv::OpExecutionMode);
  }

  Context &context;
  Module &module;
  const Options &options;

  ModuleTables tables;
  ModuleWriter &writer;
  std::vector<FunctionUses> uses;
  llvm::SmallVector<Variable, 0> preserved;
};

} // namespace

std::vector<uint32_t> printModule(Context &context, BufferViews &views) {
  return ModulePrinter(context, views).run();
}

} // namespace hlslc::spirv
