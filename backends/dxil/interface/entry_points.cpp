#include "backends/dxil/interface/entry_points.h"

#include "backends/dxil/binary/program.h"
#include "backends/dxil/interface/nodes.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/target.h"

#include <llvm/ADT/SetVector.h>

namespace hlslc::dxil {

using ir::Stage;

namespace {

static_assert(uint8_t(Stage::Node) == uint8_t(ShaderKind::Node));
static_assert(uint8_t(ir::TessDomain::Quad) == uint8_t(TessellatorDomain::Quad));
static_assert(uint8_t(ir::TessPartitioning::FractionalEven) ==
              uint8_t(TessellatorPartitioning::FractionalEven));
static_assert(uint8_t(ir::TessOutput::TriangleCCW) == uint8_t(TessellatorOutput::TriangleCcw));

InputPrimitive inputPrimitiveOf(const ir::EntryPoint &entry) {
  switch (entry.inputPrimitive) {
  case ir::Primitive::Point: return InputPrimitive::Point;
  case ir::Primitive::Line: return InputPrimitive::Line;
  case ir::Primitive::Triangle: return InputPrimitive::Triangle;
  case ir::Primitive::LineAdjacency: return InputPrimitive::LineWithAdjacency;
  case ir::Primitive::TriangleAdjacency: return InputPrimitive::TriangleWithAdjacency;
  case ir::Primitive::None: break;
  }
  if (entry.inputControlPoints == 0)
    return InputPrimitive::Undefined;
  return InputPrimitive(uint32_t(InputPrimitive::ControlPointPatch1) + entry.inputControlPoints - 1);
}

uint64_t scalarCount(const Signature &signature) {
  uint64_t count = 0;
  for (const SignatureElement &element : signature)
    count += uint64_t(element.rows) * element.columns;
  return count;
}

class EntryDescriber {
public:
  EntryDescriber(const Translation &translation, Symbols &symbols, const ir::EntryPoint &entry)
      : translation(translation), symbols(symbols), entry(entry) {}

  EntryPoint describe(Signatures signatures) {
    result.function = symbols.function(entry.function);
    result.name = entry.name;
    result.kind = ShaderKind(entry.stage);
    result.inputs = std::move(signatures.inputs);
    result.outputs = std::move(signatures.outputs);
    result.patchConstants = std::move(signatures.patchConstants);
    if (entry.rootSignature)
      result.rootSignature = encodeRootSignature(translation.module.rootSignatures[*entry.rootSignature]);
    describePayloads();
    if (ir::hasThreadGroup(entry.stage))
      describeThreadGroup();
    switch (entry.stage) {
    case Stage::Pixel: describePixel(); break;
    case Stage::Geometry: describeGeometry(); break;
    case Stage::Hull: describeHull(); [[fallthrough]];
    case Stage::Domain: describeTessellation(); break;
    case Stage::Mesh: describeMesh(); break;
    case Stage::Node:
      translation.requireShaderModel(8, entry.loc, "a node");
      result.node = describeNode(entry.node);
      break;
    default: break;
    }
    if (entry.waveOpsIncludeHelperLanes) {
      translation.requireShaderModel(7, entry.loc, "[WaveOpsIncludeHelperLanes]");
      result.function->attributes.push_back(
          {.kind = AttributeKind::String, .key = "waveops-include-helper-lanes"});
    }
    return std::move(result);
  }

private:
  void checkRange(const llvm::Twine &what, uint64_t value, uint64_t least, uint64_t most) const {
    if (value < least || value > most)
      translation.error(entry.loc, what + " is " + llvm::Twine(value) + ", and must be from " +
                                       llvm::Twine(least) + " to " + llvm::Twine(most));
  }

  void describePayloads() {
    for (const ir::Global *global : entry.interface)
      if (global->space() == ir::Space::Payload)
        (global->interface.role == ir::InterfaceRole::HitAttributes ? result.attributeSize
                                                                    : result.payloadSize) =
            uint32_t(symbols.sizeOf(global->valueType()));
    if (entry.stage == Stage::Amplification)
      ir::forEachInstruction(entry.function->body, [&](ir::Value *instruction) {
        if (isCallOf(instruction, Op::DispatchMesh))
          result.payloadSize = uint32_t(symbols.sizeOf(instruction->operands.back()->type->element));
      });
  }

  /// The scalars are known to fit, but DXIL also counts the padding of structs.
  void checkSharedMemory() const {
    auto holdsStructs = [](const ir::Global *global) {
      return global->space() == ir::Space::Workgroup && global->valueType()->withoutArrays()->isStruct();
    };
    if (llvm::none_of(translation.module.globals, holdsStructs))
      return;
    llvm::SetVector<const ir::Global *> used;
    for (const Routine &routine : translation.routines())
      if (routine.shader == &entry)
        ir::forEachInstruction(routine.function.body, [&](const ir::Value *instruction) {
          for (const ir::Value *operand : instruction->operands)
            if (const ir::Global *global = operand->asGlobal();
                global && global->space() == ir::Space::Workgroup)
              used.insert(global);
        });
    uint64_t bytes = 0;
    for (const ir::Global *global : used)
      bytes += symbols.sizeOf(global->valueType());
    checkRange("the size in bytes of the groupshared memory, with its padding,", bytes, 0,
               target().description().capabilities.group(entry.stage).maxSharedBytes);
  }

  void describeThreadGroup() {
    checkSharedMemory();
    result.threads = entry.threadGroupSize;
    if (entry.stage == Stage::Mesh || entry.stage == Stage::Amplification) {
      translation.requireShaderModel(5, entry.loc, "a mesh or amplification shader");
      checkRange("the payload's size in bytes", result.payloadSize, 0, 16384);
    }
    if (!entry.waveSizeMin)
      return;
    bool isRange = entry.waveSizeMax > entry.waveSizeMin;
    translation.requireShaderModel(isRange ? 8 : 6, entry.loc,
                                   isRange ? "a range in [WaveSize]" : "[WaveSize]");
    result.waveSize = isRange ? WaveSize{entry.waveSizeMin, entry.waveSizeMax, entry.waveSizePreferred}
                              : WaveSize{entry.waveSizeMin};
  }

  static const SignatureElement *find(const Signature &signature, SemanticKind semantic) {
    auto found = llvm::find_if(signature,
                               [&](const SignatureElement &element) { return element.semantic == semantic; });
    return found == signature.end() ? nullptr : &*found;
  }

  void describePixel() {
    result.forcesEarlyDepthStencil = entry.earlyDepthStencil;
    const SignatureElement *position = find(result.inputs, SemanticKind::Position);
    bool boundsDepth = find(result.outputs, SemanticKind::DepthLessEqual) ||
                       find(result.outputs, SemanticKind::DepthGreaterEqual);
    bool runsPerSample = find(result.inputs, SemanticKind::SampleIndex) ||
                         llvm::any_of(result.inputs, [](const SignatureElement &element) {
                           return element.interpolation >= InterpolationMode::LinearSample;
                         });
    if (position && boundsDepth && !runsPerSample &&
        position->interpolation != InterpolationMode::LinearNoperspectiveCentroid)
      translation.error(
          entry.loc,
          "SV_Position must be 'centroid' or 'sample' in a shader that writes a conservative depth");
  }

  void describeGeometry() {
    result.maxVertexCount = entry.maxVertices;
    result.inputPrimitive = inputPrimitiveOf(entry);
    checkRange("the input control point count", entry.inputControlPoints, 0, 32);
    result.streamTopology = entry.outputPrimitive == ir::Primitive::Line ? PrimitiveTopology::LineStrip
                            : entry.outputPrimitive == ir::Primitive::Triangle
                                ? PrimitiveTopology::TriangleStrip
                                : PrimitiveTopology::PointList;
    result.activeStreamMask = (1u << std::clamp(entry.streamCount, 1u, 4u)) - 1;
    result.instanceCount = entry.instances;
    checkRange("[maxvertexcount] times the output components",
               entry.maxVertices * std::max<uint64_t>(scalarCount(result.outputs), 1), 0, 1024);
    if (entry.streamCount > 1 && result.streamTopology != PrimitiveTopology::PointList)
      translation.error(entry.loc, "a geometry shader with several streams must output points");
  }

  void describeHull() {
    result.patchConstantFunction = symbols.function(entry.patchConstantFunction);
    result.outputControlPoints = entry.outputControlPoints;
    result.partitioning = TessellatorPartitioning(entry.partitioning);
    result.tessellatorOutput = TessellatorOutput(entry.tessOutput);
    result.maxTessFactor = entry.maxTessFactor;
    checkRange("the output control point count", entry.outputControlPoints, 1, 32);
    checkRange("the number of components in all output control points",
               entry.outputControlPoints * scalarCount(result.outputs), 0, 3968);
    if (!(entry.maxTessFactor >= 1 && entry.maxTessFactor <= 64))
      translation.error(entry.loc, "[maxtessfactor] must be from 1 to 64");
    bool isIsoline = entry.domain == ir::TessDomain::Isoline;
    if (entry.tessOutput != ir::TessOutput::Point && isIsoline != (entry.tessOutput == ir::TessOutput::Line))
      translation.error(entry.loc, "the output topology does not suit the domain");
  }

  void describeTessellation() {
    result.domain = TessellatorDomain(entry.domain);
    // Direct3D draws a hull shader that takes no patch with patches of one point.
    result.inputControlPoints = std::max<uint32_t>(entry.inputControlPoints, entry.stage == Stage::Hull);
    checkRange("the input control point count", entry.inputControlPoints, 0, 32);
    // An isoline has 2 edge factors, a triangle 3 and a quad 4; each has two fewer inside.
    uint32_t edges = uint32_t(entry.domain) + 1;
    checkFactors(SemanticKind::TessFactor, "SV_TessFactor", edges);
    checkFactors(SemanticKind::InsideTessFactor, "SV_InsideTessFactor", edges - 2);
  }

  void checkFactors(SemanticKind semantic, llvm::StringRef name, uint32_t count) const {
    const SignatureElement *factors = find(result.patchConstants, semantic);
    if (factors ? factors->rows != count || factors->columns != 1 : count != 0 && entry.stage == Stage::Hull)
      translation.error(entry.loc,
                        "in this domain, " + name + " must be an array of " + llvm::Twine(count) + " floats");
  }

  void describeMesh() {
    result.maxVertexCount = entry.maxVertices;
    result.maxPrimitiveCount = entry.maxPrimitives;
    result.meshTopology =
        entry.outputPrimitive == ir::Primitive::Line ? MeshTopology::Line : MeshTopology::Triangle;
    checkRange("the number of vertex and primitive output registers",
               rowCount(result.outputs) + rowCount(result.patchConstants), 0, 32);
    // Vertices and primitives are allocated 32 at a time.
    uint64_t bytes = 4 * (scalarCount(result.outputs) * llvm::alignTo(entry.maxVertices, 32) +
                          scalarCount(result.patchConstants) * llvm::alignTo(entry.maxPrimitives, 32));
    checkRange("the outputs' size in bytes", bytes, 0, 32768);
    checkRange("the size in bytes of the outputs and the payload", bytes + result.payloadSize, 0, 48128);
  }

  const Translation &translation;
  Symbols &symbols;
  const ir::EntryPoint &entry;
  EntryPoint result;
};

SubobjectKind subobjectKindOf(ir::SubobjectKind kind) {
  switch (kind) {
  case ir::SubobjectKind::StateObjectConfig: return SubobjectKind::StateObjectConfig;
  case ir::SubobjectKind::GlobalRootSignature: return SubobjectKind::GlobalRootSignature;
  case ir::SubobjectKind::LocalRootSignature: return SubobjectKind::LocalRootSignature;
  case ir::SubobjectKind::SubobjectToExportsAssociation: return SubobjectKind::Association;
  case ir::SubobjectKind::RaytracingShaderConfig: return SubobjectKind::ShaderConfig;
  case ir::SubobjectKind::RaytracingPipelineConfig: return SubobjectKind::PipelineConfig;
  case ir::SubobjectKind::RaytracingPipelineConfig1: return SubobjectKind::PipelineConfig1;
  case ir::SubobjectKind::TriangleHitGroup:
  case ir::SubobjectKind::ProceduralPrimitiveHitGroup: break;
  }
  return SubobjectKind::HitGroup;
}

} // namespace

EntryPoint describeEntryPoint(const Translation &translation, Symbols &symbols, const ir::EntryPoint &entry,
                              Signatures signatures) {
  return EntryDescriber(translation, symbols, entry).describe(std::move(signatures));
}

Subobject describeSubobject(const ir::Module &module, const ir::Subobject &source) {
  Subobject result;
  result.kind = subobjectKindOf(source.kind);
  result.name = source.name;
  result.flags = source.flags;
  if (source.rootSignature)
    result.rootSignature = encodeRootSignature(module.rootSignatures[*source.rootSignature]);
  result.associated = source.associatedSubobject;
  result.exports.assign(source.exports.begin(), source.exports.end());
  result.maxPayloadSize = source.maxPayloadSize;
  result.maxAttributeSize = source.maxAttributeSize;
  result.maxRecursionDepth = source.maxRecursionDepth;
  result.isProcedural = source.kind == ir::SubobjectKind::ProceduralPrimitiveHitGroup;
  result.anyHit = source.anyHit;
  result.closestHit = source.closestHit;
  result.intersection = source.intersection;
  return result;
}

} // namespace hlslc::dxil
