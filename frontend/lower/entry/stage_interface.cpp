#include "frontend/lower/entry/stage_interface.h"

#include "frontend/lower/entry/entry_attributes.h"
#include "frontend/lower/entry/node_interface.h"
#include "frontend/lower/entry/signature_leaves.h"

#include <fmt/core.h>

namespace hlslc::lower {
namespace {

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

} // namespace

Value *StageInterface::refuse(const ast::VarDecl *param, llvm::StringRef reason) {
  program.error(param->loc, fmt::format("parameter '{}' {}", param->name.str(), reason.str()));
  return builder.variable(program.typeOf(param));
}

ir::Global *StageInterface::createVariable(const ast::Decl &site, const ir::Type *type, Space space,
                                           ir::InterfaceInfo info) {
  ir::Global *global = module.createGlobal(site.name, type, space, program.locate(site.loc));
  global->interface = std::move(info);
  entry.interface.push_back(global);
  return global;
}

ir::Global *StageInterface::createOutput(const ast::Decl &site, const ast::Type *type, Point point) {
  ir::InterfaceInfo info{.role = point == Point::PatchConstantOut ? InterfaceRole::PatchConstant
                                                                  : InterfaceRole::Plain,
                         .arrayed = point == Point::HullPointOut,
                         .elements = signatures.elements(site, type, point)};
  const ir::Type *lowered = program.types.lower(type);
  if (info.arrayed)
    lowered = module.arrayType(lowered, std::max(entry.outputControlPoints, 1u));
  ir::Global *output = createVariable(site, lowered, Space::Output, std::move(info));
  if (point == Point::HullPointOut)
    controlPointOutputs.push_back(output);
  return output;
}

/// The index of the control point that this invocation of a hull shader makes.
Value *StageInterface::readControlPointId() {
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

/// The hull shader's variable for a system value that its patch constant function reads too.
ir::Global *StageInterface::findSystemInput(llvm::ArrayRef<ir::SignatureElement> elements,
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

Value *StageInterface::bindOrdinary(const ast::VarDecl *param, Points points) {
  const ir::Type *type = program.typeOf(param);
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
Value *StageInterface::sharedPatch(const ast::VarDecl *param, llvm::ArrayRef<ir::Global *> sources,
                                   Point point) {
  const ir::Type *type = program.typeOf(param);
  if (sources.size() == 1 && sources[0]->valueType() == type)
    return sources[0];
  if (sources.empty() || sources[0]->valueType()->count != type->count)
    return refuse(param, "must have as many control points as the hull shader's patch");
  std::vector<ir::SignatureElement> wanted =
      SignatureBuilder(program).elements(*param, param->type->args[0].type, point);
  Value *copy = builder.variable(type, param->name);
  for (unsigned vertex = 0; vertex < type->count && !program.diagnostics.hasErrors(); ++vertex) {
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
          program.diagnostics.error(leaf.element->loc,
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

Value *StageInterface::bindPatch(const ast::VarDecl *param) {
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
  return inputPatch = createVariable(*param, program.typeOf(param), Space::Input, std::move(info));
}

Value *StageInterface::bindGeometryInput(const ast::VarDecl *param, ir::Primitive primitive,
                                         uint32_t vertices) {
  if (!param->type->isArray() || param->type->count != vertices || param->has(Modifier::Out))
    return refuse(param,
                  fmt::format("must be an input array of {} vertices, to match its primitive", vertices));
  if (entry.inputPrimitive != Primitive::None && entry.inputPrimitive != primitive)
    return refuse(param, "has another primitive than the input before it");
  entry.inputPrimitive = primitive;
  return createVariable(
      *param, program.typeOf(param), Space::Input,
      {.arrayed = true,
       .elements = signatures.elements(*param, param->type->element, Point::GeometryVertexIn)});
}

Value *StageInterface::bindStream(const ast::VarDecl *param) {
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
      *param, program.typeOf(param), Space::Output,
      {.stream = stream,
       .elements = signatures.elements(*param, param->type->args[0].type, Point::GeometryOut, stream)});
}

Value *StageInterface::bindMeshOutput(const ast::VarDecl *param) {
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
  if (std::string fault = program.target.countFault(isVertices ? "mesh vertices" : "mesh primitives",
                                                    type->count, program.target.capabilities.maxMeshOutputs);
      !fault.empty())
    return refuse(param, "is too long: " + fault);
  if (!isVertices && entry.maxPrimitives != 0 && entry.maxPrimitives != type->count)
    return refuse(param, "must be as long as the other array of primitives or indices");
  (isVertices ? entry.maxVertices : entry.maxPrimitives) = type->count;

  program.hasMeshOutputs = true;
  ir::InterfaceInfo info{.arrayed = true};
  if (isIndices) {
    unsigned corners = entry.outputPrimitive == Primitive::Point  ? 1
                       : entry.outputPrimitive == Primitive::Line ? 2
                                                                  : 3;
    if (program.types.lower(type->element) != module.vectorType(ir::ScalarKind::U32, corners))
      return refuse(param, fmt::format("must be an array of uint{}, to match the output topology", corners));
    info.role = InterfaceRole::Indices;
  } else {
    info.role = isVertices ? InterfaceRole::Plain : InterfaceRole::Primitive;
    info.elements = signatures.elements(*param, type->element,
                                        isVertices ? Point::MeshVertexOut : Point::MeshPrimitiveOut);
  }
  return createVariable(*param, program.typeOf(param), Space::Output, std::move(info));
}

Value *StageInterface::bindPayload(const ast::VarDecl *param, InterfaceRole role) {
  bool isWritten = role == InterfaceRole::RayPayload || role == InterfaceRole::CallableData;
  const ir::Type *type = program.typeOf(param);
  if (!param->has(Modifier::In) || param->has(Modifier::Out) != isWritten)
    return refuse(param, isWritten ? "must be 'inout'" : "must be 'in'");
  if (type->hasHandles || type->hasOpaqueValues)
    return refuse(param, "must be a struct of numbers");
  if (!type->isStruct() && !program.target.has(Feature::BarePayloads))
    return refuse(param, "must be a struct of numbers, as " + program.target.fault("has no other payloads"));
  if (llvm::any_of(entry.interface, [&](const ir::Global *global) { return global->interface.role == role; }))
    return refuse(param, "is a second payload");
  return createVariable(*param, type, Space::Payload, {.role = role});
}

Value *StageInterface::bindRayParameter(const ast::VarDecl *param, unsigned index) {
  return bindPayload(param, entry.stage == Stage::Callable ? InterfaceRole::CallableData
                            : index == 0                   ? InterfaceRole::RayPayload
                                                           : InterfaceRole::HitAttributes);
}

Value *StageInterface::bindParameter(const ast::VarDecl *param, Points points) {
  if (param->has(Modifier::GroupShared))
    return refuse(param, "of an entry point cannot be groupshared");
  if (isRayStage(entry.stage))
    return bindRayParameter(param, llvm::find(decl->params, param) - decl->params.begin());
  if (intrinsics::isObject(param->type, ObjectKind::Node))
    return entry.stage == Stage::Node ? bindNodePort(program, decl, param, builder)
                                      : refuse(param, "is for a node; mark the function [Shader(\"node\")]");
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
    return bindGeometryInput(param, kind->primitive, kind->vertices);
  return bindOrdinary(param, points);
}

} // namespace hlslc::lower
