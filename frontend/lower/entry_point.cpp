// Entry points. Each gets a wrapper with no parameters, which calls the user's function with the stage's
// inputs, and stores what it gives to the stage's outputs.
#include "frontend/lower/entry_attributes.h"
#include "frontend/lower/function.h"
#include "frontend/lower/signature.h"
#include "frontend/lower/signature_leaves.h"

#include <fmt/core.h>

namespace hlslc::lower {
namespace {

using ast::AttrKind;
using ast::Modifier;
using intrinsics::ObjectKind;
using ir::InterfaceRole;
using ir::Primitive;
using ir::Space;
using ir::Stage;
using ir::SystemValue;
using ir::Value;

struct PrimitiveKind {
  Modifier modifier;
  Primitive primitive;
  uint32_t vertices;
};
constexpr PrimitiveKind GeometryInputs[] = {{Modifier::Point, Primitive::Point, 1},
                                            {Modifier::Line, Primitive::Line, 2},
                                            {Modifier::Triangle, Primitive::Triangle, 3},
                                            {Modifier::LineAdj, Primitive::LineAdjacency, 4},
                                            {Modifier::TriangleAdj, Primitive::TriangleAdjacency, 6}};

const PrimitiveKind *geometryInputOf(const ast::VarDecl *param) {
  for (const PrimitiveKind &kind : GeometryInputs)
    if (param->has(kind.modifier))
      return &kind;
  return nullptr;
}

/// The points of a function's ordinary inputs and outputs.
struct Points {
  Point input;
  std::optional<Point> output;
};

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
  EntryLowering(Unit &unit, const ast::FunctionDecl *decl, ir::EntryPoint &entry)
      : unit(unit), module(unit.module), decl(decl), entry(entry), signatures(unit), builder(unit.module) {}
  void run(const ast::FunctionDecl *patchConstantFunction);

private:
  /// An output, and the variable that the user's function fills for it.
  struct Output {
    ir::Global *global;
    Value *temporary;
  };

  ir::Function *wrap(const ast::FunctionDecl *function, Points points, llvm::StringRef name);
  Value *bindParameter(const ast::VarDecl *param, Points points);
  Value *bindOrdinary(const ast::VarDecl *param, Points points);
  ir::Global *findSystemInput(llvm::ArrayRef<ir::SignatureElement> elements, const ir::Type *type);
  Value *bindRayParameter(const ast::VarDecl *param, unsigned index);
  Value *bindPatch(const ast::VarDecl *param);
  Value *sharedPatch(const ast::VarDecl *param, llvm::ArrayRef<ir::Global *> sources, Point point);
  Value *bindGeometryInput(const ast::VarDecl *param, const PrimitiveKind &kind);
  Value *bindStream(const ast::VarDecl *param);
  Value *bindMeshOutput(const ast::VarDecl *param);
  Value *bindPayload(const ast::VarDecl *param, InterfaceRole role);
  Value *refuse(const ast::VarDecl *param, llvm::StringRef reason);
  ir::Global *createVariable(const ast::Decl &site, const ir::Type *type, Space space,
                             ir::InterfaceInfo info);
  ir::Global *createOutput(const ast::Decl &site, const ast::Type *type, Point point);
  void storeOutput(const Output &output);
  Value *readControlPointId();
  void addClipPlanes(const ast::Attr &attr, ir::Function *wrapper);
  void addPatchConstantFunction(const ast::FunctionDecl *function);
  void checkRayParameterCount();
  void checkInterface();
  void checkTessFactors();
  /// The rows of the interface that have this system value.
  unsigned countRows(SystemValue systemValue, Space space) const;

  Unit &unit;
  ir::Module &module;
  const ast::FunctionDecl *decl;
  ir::EntryPoint &entry;
  SignatureBuilder signatures;
  ir::Builder builder;
  llvm::SmallVector<Output, 4> outputs;
  bool isInPatchFunction = false;
  ir::Global *inputPatch = nullptr;
  Value *controlPoint = nullptr;
  llvm::SmallVector<ir::Global *, 2> controlPointOutputs;
  uint32_t meshParameters = 0; ///< The Modifier bits of those seen so far.
};

Value *EntryLowering::refuse(const ast::VarDecl *param, llvm::StringRef reason) {
  unit.error(param->loc, fmt::format("parameter '{}' {}", param->name.str(), reason.str()));
  return builder.variable(unit.typeOf(param));
}

ir::Global *EntryLowering::createVariable(const ast::Decl &site, const ir::Type *type, Space space,
                                          ir::InterfaceInfo info) {
  ir::Global *global = module.createGlobal(site.name, type, space, unit.locate(site.loc));
  global->interface = std::move(info);
  entry.interface.push_back(global);
  return global;
}

ir::Global *EntryLowering::createOutput(const ast::Decl &site, const ast::Type *type, Point point) {
  ir::InterfaceInfo info{.role = point == Point::PatchConstantOut ? InterfaceRole::PatchConstant
                                                                  : InterfaceRole::Plain,
                         .arrayed = point == Point::HullPointOut,
                         .elements = signatures.elements(site, type, point)};
  const ir::Type *lowered = unit.types.lower(type);
  if (info.arrayed)
    lowered = module.arrayType(lowered, std::max(entry.outputControlPoints, 1u));
  ir::Global *output = createVariable(site, lowered, Space::Output, std::move(info));
  if (point == Point::HullPointOut)
    controlPointOutputs.push_back(output);
  return output;
}

/// The index of the control point that this invocation of a hull shader makes.
Value *EntryLowering::readControlPointId() {
  auto isId = [](const ir::SignatureElement &element) {
    return element.systemValue == SystemValue::OutputControlPointID;
  };
  Value *id = nullptr;
  for (ir::Global *global : entry.interface)
    if (llvm::any_of(global->interface.elements, isId))
      for (const Leaf &leaf : leavesOf(builder, global, global->interface.elements))
        id = isId(*leaf.element) ? leaf.ref : id;
  if (!id) {
    ir::SignatureElement element{.name = "controlPoint",
                                 .semantic = "SV_OutputControlPointID",
                                 .semanticIndices = {0},
                                 .systemValue = SystemValue::OutputControlPointID,
                                 .loc = entry.loc};
    id = createVariable(*decl, module.uintType(), Space::Input, {.elements = {element}});
  }
  Value *leaves = builder.load(id);
  while (leaves->type->isComposite())
    leaves = builder.extract(leaves, 0);
  return leaves;
}

void EntryLowering::storeOutput(const Output &output) {
  Value *target = output.global;
  if (output.global->interface.arrayed)
    target = builder.element(target, controlPoint);
  builder.store(target, builder.load(output.temporary));
}

/// The hull shader's variable for a system value that its patch constant function reads too.
ir::Global *EntryLowering::findSystemInput(llvm::ArrayRef<ir::SignatureElement> elements,
                                           const ir::Type *type) {
  auto isSame = [](const ir::SignatureElement &a, const ir::SignatureElement &b) {
    return a.systemValue == b.systemValue && a.vulkanBuiltin == b.vulkanBuiltin &&
           (a.systemValue != SystemValue::None || !a.vulkanBuiltin.empty());
  };
  for (ir::Global *global : entry.interface)
    if (global->space() == Space::Input && global->valueType() == type && !global->interface.arrayed &&
        llvm::equal(global->interface.elements, elements, isSame))
      return global;
  return nullptr;
}

Value *EntryLowering::bindOrdinary(const ast::VarDecl *param, Points points) {
  const ir::Type *type = unit.typeOf(param);
  ir::Global *input = nullptr;
  if (param->has(Modifier::In)) {
    ir::InterfaceInfo info{.elements = signatures.elements(*param, param->type, points.input)};
    if (points.input == Point::DomainIn)
      info.role = InterfaceRole::PatchConstant;
    input = isInPatchFunction ? findSystemInput(info.elements, type) : nullptr;
    if (!input)
      input = createVariable(*param, type, Space::Input, std::move(info));
  }
  if (!param->has(Modifier::Out))
    return input;
  if (!points.output)
    return refuse(param, fmt::format("cannot be an output of a {} shader", stageName(entry.stage).str()));
  Value *temporary = builder.variable(type, param->name);
  if (input)
    builder.store(temporary, builder.load(input));
  outputs.push_back({createOutput(*param, param->type, *points.output), temporary});
  return temporary;
}

/// A patch constant function reads the patches of its hull shader, and finds their parts by semantic.
Value *EntryLowering::sharedPatch(const ast::VarDecl *param, llvm::ArrayRef<ir::Global *> sources,
                                  Point point) {
  const ir::Type *type = unit.typeOf(param);
  if (sources.size() == 1 && sources[0]->valueType() == type)
    return sources[0];
  if (sources.empty() || sources[0]->valueType()->count != type->count)
    return refuse(param, "must have as many control points as the hull shader's patch");
  std::vector<ir::SignatureElement> wanted =
      SignatureBuilder(unit).elements(*param, param->type->args[0].type, point);
  Value *copy = builder.variable(type, param->name);
  for (unsigned vertex = 0; vertex < type->count && !unit.diagnostics.hasErrors(); ++vertex) {
    llvm::StringMap<Value *> available;
    for (ir::Global *source : sources)
      for (const Leaf &leaf : leavesOf(builder, builder.partRef(source, vertex), source->interface.elements))
        for (auto [row, value] : llvm::enumerate(loadRows(builder, leaf)))
          available[leaf.rowName(row)] = value;
    for (const Leaf &leaf : leavesOf(builder, builder.partRef(copy, vertex), wanted)) {
      ir::Values rows;
      for (size_t row = 0; row < leaf.semanticIndices.size(); ++row) {
        rows.push_back(available.lookup(leaf.rowName(row)));
        if (!rows.back() || rows.back()->type != leaf.rowType(module)) {
          unit.diagnostics.error(leaf.element->loc,
                                 fmt::format("the hull shader's patch has no '{}' of type '{}'",
                                             leaf.rowName(row), describe(leaf.rowType(module))));
          return copy;
        }
      }
      storeRows(builder, leaf, rows);
    }
  }
  return copy;
}

Value *EntryLowering::bindPatch(const ast::VarDecl *param) {
  bool isInput = intrinsics::isObject(param->type, ObjectKind::InputPatch);
  bool isAllowed = isInput ? entry.stage == Stage::Hull || entry.stage == Stage::Geometry
                           : entry.stage == Stage::Domain || isInPatchFunction;
  if (!isAllowed)
    return refuse(param,
                  fmt::format("cannot be this kind of patch in a {} shader", stageName(entry.stage).str()));
  if (isInPatchFunction && !isInput)
    return sharedPatch(param, controlPointOutputs, Point::HullPointOut);
  if (isInPatchFunction && inputPatch)
    return sharedPatch(param, inputPatch, Point::HullPointIn);
  if (inputPatch)
    return refuse(param, "is a second patch, and a shader can have only one");
  entry.inputControlPoints = param->type->args[1].value;
  Point point = entry.stage == Stage::Hull ? Point::HullPointIn
                : isInput                  ? Point::GeometryVertexIn
                                           : Point::DomainPointIn;
  ir::InterfaceInfo info{.arrayed = true,
                         .elements = signatures.elements(*param, param->type->args[0].type, point)};
  return inputPatch = createVariable(*param, unit.typeOf(param), Space::Input, std::move(info));
}

Value *EntryLowering::bindGeometryInput(const ast::VarDecl *param, const PrimitiveKind &kind) {
  if (!param->type->isArray() || param->type->count != kind.vertices || param->has(Modifier::Out))
    return refuse(
        param, fmt::format("must be an input array of {} vertices, to match its primitive", kind.vertices));
  if (entry.inputPrimitive != Primitive::None && entry.inputPrimitive != kind.primitive)
    return refuse(param, "has another primitive than the input before it");
  entry.inputPrimitive = kind.primitive;
  return createVariable(
      *param, unit.typeOf(param), Space::Input,
      {.arrayed = true,
       .elements = signatures.elements(*param, param->type->element, Point::GeometryVertexIn)});
}

Value *EntryLowering::bindStream(const ast::VarDecl *param) {
  if (entry.stage != Stage::Geometry)
    return refuse(param, "is a stream, which only a geometry shader can have");
  ObjectKind kind = intrinsics::objectKind(param->type);
  Primitive primitive = kind == ObjectKind::PointStream  ? Primitive::Point
                        : kind == ObjectKind::LineStream ? Primitive::Line
                                                         : Primitive::Triangle;
  uint32_t stream = entry.streamCount++;
  if (stream >= 4)
    return refuse(param, "is a fifth stream, and a geometry shader can have only four");
  if (stream > 0 && (primitive != Primitive::Point || entry.outputPrimitive != Primitive::Point))
    return refuse(param, "is one of several streams, which must all be PointStreams");
  entry.outputPrimitive = primitive;
  return createVariable(
      *param, unit.typeOf(param), Space::Output,
      {.stream = stream,
       .elements = signatures.elements(*param, param->type->args[0].type, Point::GeometryOut, stream)});
}

Value *EntryLowering::bindMeshOutput(const ast::VarDecl *param) {
  const ast::Type *type = param->type;
  bool isVertices = param->has(Modifier::Vertices), isIndices = param->has(Modifier::Indices);
  ast::Modifiers kind;
  kind.add(isVertices ? Modifier::Vertices : isIndices ? Modifier::Indices : Modifier::Primitives);
  if (entry.stage != Stage::Mesh)
    return refuse(param, "is an output that only a mesh shader can have");
  if (std::exchange(meshParameters, meshParameters | kind.bits) & kind.bits)
    return refuse(param, "repeats an output that the mesh shader already has");
  if (!type->isArray() || type->count == 0)
    return refuse(param, "must be an array with a size");
  if (std::string fault = unit.target.countFault(isVertices ? "mesh vertices" : "mesh primitives",
                                                 type->count, unit.target.capabilities.maxMeshOutputs);
      !fault.empty())
    return refuse(param, "is too long: " + fault);
  if (!isVertices && entry.maxPrimitives != 0 && entry.maxPrimitives != type->count)
    return refuse(param, "must be as long as the other array of primitives or indices");
  (isVertices ? entry.maxVertices : entry.maxPrimitives) = type->count;

  ir::InterfaceInfo info{.arrayed = true};
  if (isIndices) {
    unsigned corners = static_cast<unsigned>(entry.outputPrimitive);
    if (unit.types.lower(type->element) != module.vectorType(ir::ScalarKind::U32, corners))
      return refuse(param, fmt::format("must be an array of uint{}, to match the output topology", corners));
    info.role = InterfaceRole::Indices;
  } else {
    info.role = isVertices ? InterfaceRole::Plain : InterfaceRole::Primitive;
    info.elements = signatures.elements(*param, type->element,
                                        isVertices ? Point::MeshVertexOut : Point::MeshPrimitiveOut);
  }
  return createVariable(*param, unit.typeOf(param), Space::Output, std::move(info));
}

Value *EntryLowering::bindPayload(const ast::VarDecl *param, InterfaceRole role) {
  bool isWritten = role == InterfaceRole::RayPayload || role == InterfaceRole::CallableData;
  const ir::Type *type = unit.typeOf(param);
  if (!param->has(Modifier::In) || param->has(Modifier::Out) != isWritten)
    return refuse(param, isWritten ? "must be 'inout'" : "must be 'in'");
  if (type->hasHandles)
    return refuse(param, "must be a struct of numbers");
  if (!type->isStruct() && !unit.target.has(Feature::BarePayloads))
    return refuse(param, "must be a struct of numbers, as " + unit.target.fault("has no other payloads"));
  if (llvm::any_of(entry.interface, [&](const ir::Global *global) { return global->interface.role == role; }))
    return refuse(param, "is a second payload");
  return createVariable(*param, type, Space::Payload, {.role = role});
}

void EntryLowering::checkRayParameterCount() {
  const char *expected[] = {"no parameters", "one parameter",
                            "a payload parameter and an attributes parameter"};
  unsigned count = entry.stage == Stage::AnyHit || entry.stage == Stage::ClosestHit ? 2
                   : entry.stage == Stage::Miss || entry.stage == Stage::Callable   ? 1
                                                                                    : 0;
  if (decl->params.size() != count)
    unit.error(decl->loc, fmt::format("incorrect number of entry parameters: a {} shader takes {}",
                                      stageName(entry.stage).str(), expected[count]));
}

Value *EntryLowering::bindRayParameter(const ast::VarDecl *param, unsigned index) {
  return bindPayload(param, entry.stage == Stage::Callable ? InterfaceRole::CallableData
                            : index == 0                   ? InterfaceRole::RayPayload
                                                           : InterfaceRole::HitAttributes);
}

/// Gives a ref.
Value *EntryLowering::bindParameter(const ast::VarDecl *param, Points points) {
  if (param->has(Modifier::GroupShared))
    return refuse(param, "of an entry point cannot be groupshared");
  if (isRayStage(entry.stage))
    return bindRayParameter(param, llvm::find(decl->params, param) - decl->params.begin());
  if (isPatch(param->type))
    return bindPatch(param);
  if (isStream(param->type))
    return bindStream(param);
  if (param->has(Modifier::Vertices) || param->has(Modifier::Indices) || param->has(Modifier::Primitives))
    return bindMeshOutput(param);
  if (param->has(Modifier::Payload))
    return entry.stage == Stage::Mesh ? bindPayload(param, InterfaceRole::MeshPayload)
                                      : refuse(param, "is a payload, which only a mesh shader can take");
  if (const PrimitiveKind *kind = geometryInputOf(param); kind && entry.stage == Stage::Geometry)
    return bindGeometryInput(param, *kind);
  return bindOrdinary(param, points);
}

/// `[clipplanes]` adds a clip distance for each plane: its dot product with the position.
void EntryLowering::addClipPlanes(const ast::Attr &attr, ir::Function *wrapper) {
  Value *position = nullptr;
  for (const Output &output : outputs) {
    for (auto [ref, leafElement, indices] :
         leavesOf(builder, output.temporary, output.global->interface.elements)) {
      const ir::SignatureElement &element = *leafElement;
      if (element.systemValue == SystemValue::Position && ref->type->element->isVector())
        position = builder.convert(builder.load(ref), ir::ScalarKind::F32);
      if (element.systemValue == SystemValue::ClipDistance && element.semanticIndices[0] < attr.args.size() &&
          !unit.target.has(Feature::MatchingByLocation))
        unit.diagnostics.error(element.loc, fmt::format("SV_ClipDistance{} is taken by a clip plane",
                                                        element.semanticIndices[0]));
    }
  }
  for (auto [index, argument] : llvm::enumerate(attr.args)) {
    const ast::Type *type = argument.expr->type;
    if (!position || !type->isVector() || type->columns != 4)
      return unit.error(attr.loc, "clip planes must be float4 values, and need an SV_Position output");
    Value *plane = builder.convert(FunctionLowering(unit, wrapper).value(argument.expr), ir::ScalarKind::F32);
    ir::SignatureElement element{.name = "clipPlane",
                                 .semantic = "SV_ClipDistance",
                                 .semanticIndices = {static_cast<uint32_t>(index)},
                                 .systemValue = SystemValue::ClipDistance,
                                 .loc = entry.loc};
    builder.store(createVariable(*decl, module.floatType(), Space::Output, {.elements = {element}}),
                  builder.op(ir::Op::Dot, {position, plane}));
  }
}

ir::Function *EntryLowering::wrap(const ast::FunctionDecl *function, Points points, llvm::StringRef name) {
  ir::Function *wrapper = module.createFunction(name, module.voidType(), {}, unit.locate(function->loc));
  builder.appendTo(wrapper->body);
  builder.loc = wrapper->loc;
  builder.call(unit.staticInitializer(), {});
  outputs.clear();
  if (!function->result->isVoid() && (!points.output || isRayStage(entry.stage)))
    unit.error(function->loc, fmt::format("a {} shader must return void", stageName(entry.stage).str()));
  else if (!function->result->isVoid())
    outputs.push_back({createOutput(*function, function->result, *points.output),
                       builder.variable(unit.types.lower(function->result))});

  ir::Values arguments;
  for (const ast::VarDecl *param : function->params) {
    Value *ref = bindParameter(param, points);
    arguments.push_back(unit.isPassedByRef(param) ? ref : builder.load(ref));
  }
  ir::Function *callee = unit.function(function);
  if (unit.diagnostics.hasErrors())
    return wrapper;
  Value *result = builder.call(callee, arguments);
  if (!function->result->isVoid())
    builder.store(outputs.front().temporary, result);
  if (entry.stage == Stage::Hull && !isInPatchFunction)
    controlPoint = readControlPointId();
  for (const Output &output : outputs)
    storeOutput(output);
  if (const ast::Attr *planes = entry.stage == Stage::Vertex ? function->attr(AttrKind::ClipPlanes) : nullptr)
    addClipPlanes(*planes, wrapper);
  builder.terminate(ir::Op::Return);
  return wrapper;
}

unsigned EntryLowering::countRows(SystemValue systemValue, Space space) const {
  unsigned rows = 0;
  for (const ir::Global *global : entry.interface)
    for (const ir::SignatureElement &element : global->interface.elements)
      if (element.systemValue == systemValue && global->space() == space)
        rows += element.semanticIndices.size();
  return rows;
}

void EntryLowering::checkTessFactors() {
  constexpr unsigned Edges[] = {0, 2, 3, 4}, Insides[] = {0, 0, 1, 2};
  unsigned domain = static_cast<unsigned>(entry.domain);
  Space space = entry.stage == Stage::Hull ? Space::Output : Space::Input;
  for (auto [systemValue, expected] : {std::pair(SystemValue::TessFactor, Edges[domain]),
                                       std::pair(SystemValue::InsideTessFactor, Insides[domain])}) {
    unsigned rows = countRows(systemValue, space);
    if (rows != expected && (rows != 0 || entry.stage == Stage::Hull))
      unit.error(decl->loc, fmt::format("this domain needs an array of {} for SV_{}, not of {}", expected,
                                        ir::enumName(systemValue).str(), rows));
  }
}

void EntryLowering::checkInterface() {
  auto require = [&](bool holds, const std::string &message) {
    if (!holds)
      unit.error(decl->loc, message);
  };
  if (entry.stage == Stage::Pixel) {
    require(!countRows(SystemValue::Coverage, Space::Input) ||
                !countRows(SystemValue::InnerCoverage, Space::Input),
            "inputs SV_Coverage and SV_InnerCoverage are mutually exclusive");
    unsigned depths = 0;
    for (SystemValue depth :
         {SystemValue::Depth, SystemValue::DepthLessEqual, SystemValue::DepthGreaterEqual})
      depths += countRows(depth, Space::Output);
    require(depths <= 1, "a pixel shader can have only one depth output");
  } else if (entry.stage == Stage::Geometry && unit.target.has(Feature::NeedsGeometryInput)) {
    require(entry.inputPrimitive != Primitive::None,
            unit.target.fault("needs a geometry shader to have an input that is 'point', 'line', 'triangle', "
                              "'lineadj' or 'triangleadj'"));
  } else if ((entry.stage == Stage::Hull || entry.stage == Stage::Domain) &&
             !unit.target.has(Feature::SharedTessellationSettings)) {
    checkTessFactors();
  }
}

void EntryLowering::addPatchConstantFunction(const ast::FunctionDecl *function) {
  isInPatchFunction = true;
  entry.patchConstantFunction =
      wrap(function, {Point::PatchFunctionIn, Point::PatchConstantOut}, function->name);
  entry.patchConstantFunction->mangledName = mangle(unit, function, function->name);
}

void EntryLowering::run(const ast::FunctionDecl *patchConstantFunction) {
  if (isRayStage(entry.stage))
    checkRayParameterCount();
  entry.function = wrap(decl, pointsOf(entry.stage), entry.name);
  if (patchConstantFunction)
    addPatchConstantFunction(patchConstantFunction);
  if (!unit.diagnostics.hasErrors())
    checkInterface();
}

} // namespace

void lowerEntryPoint(Unit &unit, const ast::FunctionDecl *decl, Stage stage, llvm::StringRef name) {
  ir::EntryPoint entry{.name = name.str(), .stage = stage, .loc = unit.locate(decl->loc)};
  if (unit.isLibrary())
    entry.mangledName = mangle(unit, decl, name);
  else if (auto declared = declaredStage(unit, decl); declared && isRayStage(*declared))
    unit.error(decl->loc, "a ray-tracing shader needs a library profile, such as lib_6_3");
  unsigned errors = unit.diagnostics.errorCount();
  readEntryAttributes(unit, decl, entry);
  const ast::FunctionDecl *patchConstantFunction =
      stage == Stage::Hull ? findPatchConstantFunction(unit, decl) : nullptr;
  if (unit.diagnostics.errorCount() != errors)
    return;
  unit.entry = &entry;
  EntryLowering(unit, decl, entry).run(patchConstantFunction);
  unit.lowerPendingFunctions();
  unit.entry = nullptr;
  unit.module.entryPoints.push_back(std::move(entry));
}

} // namespace hlslc::lower
