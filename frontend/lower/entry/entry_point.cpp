// Entry points. Each gets a wrapper with no parameters, which calls the user's function with the stage's
// inputs, and stores what it gives to the stage's outputs.
#include "frontend/lower/code/function.h"
#include "frontend/lower/entry/entry_attributes.h"
#include "frontend/lower/entry/interface_checks.h"
#include "frontend/lower/entry/node_interface.h"
#include "frontend/lower/entry/signature_leaves.h"
#include "frontend/lower/entry/stage_interface.h"

#include <fmt/core.h>

namespace hlslc::lower {
namespace {

using ast::AttrKind;
using ir::Space;
using ir::Stage;
using ir::SystemValue;
using ir::Value;

Points pointsOf(Stage stage) {
  switch (stage) {
  case Stage::Vertex: return {Point::VertexIn, Point::VertexOut};
  case Stage::Pixel: return {Point::PixelIn, Point::PixelOut};
  case Stage::Hull: return {Point::HullIn, Point::HullPointOut};
  case Stage::Domain: return {Point::DomainIn, Point::DomainOut};
  case Stage::Geometry: return {Point::GeometryIn};
  case Stage::Mesh: return {Point::MeshIn};
  case Stage::Amplification: return {Point::AmplificationIn};
  default: return {Point::ComputeIn};
  }
}

class EntryLowering {
public:
  EntryLowering(ProgramLowering &program, const ast::FunctionDecl *decl, ir::EntryPoint &entry)
      : program(program), module(program.module), decl(decl), entry(entry), builder(program.module),
        interface(program, decl, entry, builder) {}
  void run(const ast::FunctionDecl *patchConstantFunction);

private:
  using Output = StageInterface::Output;

  ir::Function *wrap(const ast::FunctionDecl *function, Points points, llvm::StringRef name);
  void storeOutputs();
  void addClipPlanes(const ast::Attr &attr, ir::Function *wrapper);
  void addPatchConstantFunction(const ast::FunctionDecl *function);

  ProgramLowering &program;
  ir::Module &module;
  const ast::FunctionDecl *decl;
  ir::EntryPoint &entry;
  ir::Builder builder;
  StageInterface interface;
};

void EntryLowering::storeOutputs() {
  bool makesControlPoint = entry.stage == Stage::Hull && !interface.isInPatchFunction;
  Value *controlPoint = makesControlPoint ? interface.readControlPointId() : nullptr;
  for (const Output &output : interface.outputs) {
    Value *target = controlPoint ? builder.element(output.global, controlPoint) : output.global;
    builder.store(target, builder.load(output.temporary));
  }
}

/// `[clipplanes]` adds a clip distance for each plane: its dot product with the position.
void EntryLowering::addClipPlanes(const ast::Attr &attr, ir::Function *wrapper) {
  Value *position = nullptr;
  for (const Output &output : interface.outputs) {
    for (auto [ref, leafElement, indices] :
         leavesOf(builder, output.temporary, output.global->interface.elements)) {
      const ir::SignatureElement &element = *leafElement;
      if (element.systemValue == SystemValue::Position && ref->type->element->isVector())
        position = builder.convert(builder.load(ref), ir::ScalarKind::F32);
      if (element.systemValue == SystemValue::ClipDistance && element.semanticIndices[0] < attr.args.size() &&
          !program.target.has(Feature::MatchingByLocation))
        program.diagnostics.error(element.loc, fmt::format("SV_ClipDistance{} is taken by a clip plane",
                                                           element.semanticIndices[0]));
    }
  }
  for (auto [index, argument] : llvm::enumerate(attr.args)) {
    const ast::Type *type = argument.expr->type;
    if (!position || !type->isVector() || type->columns != 4)
      return program.error(attr.loc, "clip planes must be float4 values, and need an SV_Position output");
    Value *plane =
        builder.convert(FunctionLowering(program, wrapper).value(argument.expr), ir::ScalarKind::F32);
    ir::SignatureElement element{.name = "clipPlane",
                                 .semantic = "SV_ClipDistance",
                                 .semanticIndices = {static_cast<uint32_t>(index)},
                                 .systemValue = SystemValue::ClipDistance,
                                 .loc = entry.loc};
    builder.store(interface.createVariable(*decl, module.floatType(), Space::Output, {.elements = {element}}),
                  builder.op(ir::Op::Dot, {position, plane}));
  }
}

ir::Function *EntryLowering::wrap(const ast::FunctionDecl *function, Points points, llvm::StringRef name) {
  ir::Function *wrapper = module.createFunction(name, module.voidType(), {}, program.locate(function->loc));
  if (program.debug && function->body)
    wrapper->loc.scope = program.debug->scopeOf(function);
  builder.appendTo(wrapper->body);
  builder.loc = wrapper->loc;
  callUnseen(builder, program.statics.entryInitializer());
  interface.outputs.clear();
  if (!function->result->isVoid() && (!points.output || isRayStage(entry.stage)))
    program.error(function->loc, fmt::format("the result of a {} shader goes nowhere; declare it 'void'",
                                             stageName(entry.stage).str()));
  else if (!function->result->isVoid())
    interface.outputs.push_back({interface.createOutput(*function, function->result, *points.output),
                                 builder.variable(program.types.lower(function->result))});

  ir::Values arguments;
  for (const ast::VarDecl *param : function->params) {
    Value *ref = interface.bindParameter(param, points);
    arguments.push_back(program.functions.isPassedByRef(param) ? ref : builder.load(ref));
  }
  ir::Function *callee = program.functions.get(function);
  if (program.diagnostics.hasErrors())
    return wrapper;
  Value *result = callUnseen(builder, callee, arguments);
  // A debugger goes on from the end of the function, and not back to its start.
  if (module.debug.keepsValues && function->body) {
    builder.loc = program.locate(function->body->end);
    builder.loc.scope = wrapper->loc.scope;
  }
  if (!function->result->isVoid())
    builder.store(interface.outputs.front().temporary, result);
  storeOutputs();
  if (const ast::Attr *planes = entry.stage == Stage::Vertex ? function->attr(AttrKind::ClipPlanes) : nullptr)
    addClipPlanes(*planes, wrapper);
  builder.terminate(ir::Op::Return);
  return wrapper;
}

void EntryLowering::addPatchConstantFunction(const ast::FunctionDecl *function) {
  interface.isInPatchFunction = true;
  entry.patchConstantFunction =
      wrap(function, {Point::PatchFunctionIn, Point::PatchConstantOut}, function->name);
  entry.patchConstantFunction->mangledName = mangle(program, function, function->name);
}

void EntryLowering::run(const ast::FunctionDecl *patchConstantFunction) {
  if (isRayStage(entry.stage))
    checkRayParameterCount(program, decl, entry);
  entry.function = wrap(decl, pointsOf(entry.stage), entry.name);
  if (entry.stage == Stage::Node)
    checkNodeSystemValues(program, entry);
  if (patchConstantFunction)
    addPatchConstantFunction(patchConstantFunction);
  if (!program.diagnostics.hasErrors())
    checkInterface(program, decl, entry);
}

} // namespace

void lowerEntryPoint(ProgramLowering &program, const ast::FunctionDecl *decl, Stage stage,
                     llvm::StringRef name) {
  ir::EntryPoint entry{.name = name.str(), .stage = stage, .loc = program.locate(decl->loc)};
  if (program.isLibrary())
    entry.mangledName = mangle(program, decl, name);
  else if (auto declared = declaredStage(program, decl); declared && isRayStage(*declared))
    program.error(decl->loc, "a ray-tracing shader needs a library profile, such as lib_6_3");
  else if (declared == Stage::Node)
    return program.error(decl->loc, "a node needs a library profile, such as lib_6_8");
  unsigned errors = program.diagnostics.errorCount();
  readEntryAttributes(program, decl, entry);
  const ast::FunctionDecl *patchConstantFunction =
      stage == Stage::Hull ? findPatchConstantFunction(program, decl) : nullptr;
  checkVectorWidths(program, decl);
  if (patchConstantFunction)
    checkVectorWidths(program, patchConstantFunction);
  if (program.diagnostics.errorCount() != errors)
    return;
  program.entry = &entry;
  EntryLowering(program, decl, entry).run(patchConstantFunction);
  program.functions.lowerPending();
  program.entry = nullptr;
  program.module.entryPoints.push_back(std::move(entry));
}

} // namespace hlslc::lower
