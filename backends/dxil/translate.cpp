#include "backends/dxil/translate.h"

#include "backends/dxil/interface/entry_points.h"
#include "backends/dxil/interface/resources.h"
#include "backends/dxil/lower/check_code.h"
#include "backends/dxil/lower/lowerings.h"
#include "backends/dxil/write/function_printer.h"
#include "ir/passes/optimize.h"

namespace hlslc::dxil {
namespace {

/// The ops that `simplify` may bring in, beyond those that every target has.
bool canEmit(ir::Op op) {
  using enum ir::Op;
  return llvm::is_contained({Neg, Not, Min, Max, Mad, Rem, Saturate, Sqrt, Rsqrt}, op);
}

void lowerFunction(const Context &context, const Unit &unit, const Signatures *signatures) {
  ir::Function &function = unit.function;
  SparseReads sparseReads;
  lowerMath(context, function);
  if (signatures)
    lowerInterface(context, unit, *signatures);
  lowerBuffers(context, function, sparseReads);
  lowerTextures(context, function, sparseReads);
  lowerIntrinsics(context, unit);
  if (context.diagnostics.hasErrors())
    return;
  hoistInvariants(unit);
  ir::simplify(context.module, function, canEmit);
  finishInstructions(context, function);
}

/// Every function with a body, those of entry points first.
std::vector<Unit> unitsOf(const ir::Module &module) {
  std::vector<Unit> units;
  std::vector<bool> isListed(module.functionCount());
  for (const ir::EntryPoint &entry : module.entryPoints)
    for (ir::Function *function : {entry.function, entry.patchConstantFunction})
      if (function) {
        units.push_back({*function, &entry});
        isListed[function->id] = true;
      }
  for (ir::Function *function : module.functions)
    if (!function->isExternal && !isListed[function->id])
      units.push_back({*function});
  return units;
}

void declareFunction(const Context &context, Symbols &symbols, const Unit &unit) {
  const ir::Function &source = unit.function;
  bool isShader = unit.entry && !unit.isPatchConstantFunction();
  bool isMangled = isShader && ir::isRayStage(unit.stage()) && !unit.entry->mangledName.empty();
  Function *function =
      !isShader ? symbols.function(&source)
                : symbols.declareFunction(&source, isMangled ? unit.entry->mangledName : unit.entry->name);
  if (!unit.entry && !source.isExported)
    function->linkage = Linkage::Internal;
  if (!unit.entry && source.noInline)
    function->attributes.push_back({AttributeKind::NoInline});
  if (context.isLibrary() && (!unit.entry || isMangled))
    function->attributes.push_back({AttributeKind::NoUnwind});
  if (ir::DenormalMode mode = context.module.options.denormals; mode != ir::DenormalMode::Any) {
    context.requireShaderModel(2, source.loc, "-denorm");
    function->attributes.push_back({.kind = AttributeKind::String,
                                    .key = "fp32-denorm-mode",
                                    .value = mode == ir::DenormalMode::Flush ? "ftz" : "preserve"});
  }
}

} // namespace

bool translate(const Context &context, Module &output, ShaderInfo &info) {
  ir::Module &module = context.module;
  const ir::Diagnostics &diagnostics = context.diagnostics;
  std::vector<Signatures> signatures;
  for (const ir::EntryPoint &entry : module.entryPoints)
    signatures.push_back(buildSignatures(context, entry));
  if (context.isLibrary())
    lowerCalls(context);
  if (diagnostics.hasErrors())
    return false;

  lowerMemory(context);
  std::vector<Unit> units = unitsOf(module);
  for (const Unit &unit : units)
    lowerFunction(context, unit, unit.entry ? &signatures[unit.entry - module.entryPoints.data()] : nullptr);
  if (diagnostics.hasErrors())
    return false;

  Symbols symbols(output);
  for (const ir::EntryPoint &entry : module.entryPoints)
    lowerPayloads(context, entry);
  for (const Unit &unit : units) {
    declareFunction(context, symbols, unit);
    checkCode(context, symbols, unit);
  }
  for (auto [entry, ofEntry] : llvm::zip_equal(module.entryPoints, signatures))
    info.entryPoints.push_back(describeEntryPoint(context, symbols, entry, std::move(ofEntry)));
  ResourceTable resources = declareResources(context, symbols, info);
  if (diagnostics.hasErrors())
    return false;

  guardBreaks(context);
  for (const Unit &unit : units) {
    lowerHandles(context, unit.function, resources);
    printFunction(context, symbols, unit.function);
  }
  for (const ir::Subobject &subobject : module.subobjects)
    info.subobjects.push_back(describeSubobject(module, subobject));
  if (context.options.payloadQualifiers)
    info.payloadAnnotations = std::move(symbols.payloads);
  return !diagnostics.hasErrors();
}

} // namespace hlslc::dxil
