#include "backends/dxil/translate.h"

#include "backends/dxil/debug/debug_writer.h"
#include "backends/dxil/interface/entry_points.h"
#include "backends/dxil/interface/resources.h"
#include "backends/dxil/lower/steps.h"
#include "backends/dxil/write/function_printer.h"
#include "ir/core/debug_records.h"

namespace hlslc::dxil {
namespace {

void declareFunction(const Translation &translation, Symbols &symbols, const Routine &routine) {
  const ir::Function &source = routine.function;
  bool isShader = routine.entry && !routine.isPatchConstantFunction();
  bool isMangled = isShader && ir::isRayStage(routine.stage()) && !routine.entry->mangledName.empty();
  Function *function =
      !isShader
          ? symbols.function(&source)
          : symbols.declareFunction(&source, isMangled ? routine.entry->mangledName : routine.entry->name,
                                    routine.rayPayloads());
  if (!routine.entry && !source.isExported)
    function->linkage = Linkage::Internal;
  if (!routine.entry && source.noInline)
    function->attributes.push_back({AttributeKind::NoInline});
  if (translation.isLibrary() && (!routine.entry || isMangled))
    function->attributes.push_back({AttributeKind::NoUnwind});
  if (ir::DenormalMode mode = translation.module.options.denormals; mode != ir::DenormalMode::Any) {
    translation.requireShaderModel(2, source.loc, "-denorm");
    function->attributes.push_back({.kind = AttributeKind::String,
                                    .key = "fp32-denorm-mode",
                                    .value = mode == ir::DenormalMode::Flush ? "ftz" : "preserve"});
  }
}

} // namespace

bool translate(const Translation &translation, const ir::PassControl &control, InterfaceOptions options,
               Module &output, ShaderInfo &info) {
  ir::Module &module = translation.module;
  ir::Diagnostics &diagnostics = translation.diagnostics;
  std::vector<Signatures> signatures;
  for (const ir::EntryPoint &entry : module.entryPoints)
    signatures.push_back(buildSignatures(translation, entry, options.packsTightly));
  if (!ir::runLowerings(steps(), translation, module, diagnostics, control))
    return false;

  Symbols symbols(output, translation.isLibrary());
  // Of the structs that share a name, those that other libraries see must have it.
  for (const ir::Function *function : module.functions)
    for (const ir::Value *param : function->body.params)
      symbols.type(param->type);
  std::vector<Routine> routines = translation.routines();
  for (const Routine &routine : routines)
    declareFunction(translation, symbols, routine);
  for (auto [entry, ofEntry] : llvm::zip_equal(module.entryPoints, signatures))
    info.entryPoints.push_back(describeEntryPoint(translation, symbols, entry, std::move(ofEntry)));
  declareResources(translation, symbols, info);
  std::optional<DebugWriter> debug;
  if (module.options.debugInfo && !module.files.empty()) {
    ir::settleRecords(module);
    debug.emplace(module, symbols);
  }
  for (const Routine &routine : routines)
    printFunction(module, symbols, routine, debug ? &*debug : nullptr);
  if (debug)
    debug->finish();
  for (const ir::Subobject &subobject : module.subobjects)
    info.subobjects.push_back(describeSubobject(module, subobject));
  if (options.keepsPayloadQualifiers)
    info.payloadAnnotations = std::move(symbols.payloads);
  return !diagnostics.hasErrors();
}

} // namespace hlslc::dxil
