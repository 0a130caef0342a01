#include "frontend/lower/entry/entry_attributes.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include "frontend/lower/entry/node_interface.h"

namespace hlslc::lower {
namespace {

using ast::AttrKind;
using ir::Stage;

/// In the order of ir::Stage.
constexpr llvm::StringLiteral StageNames[] = {
    "pixel",        "vertex", "geometry",   "hull", "domain",   "compute", "library",       "raygeneration",
    "intersection", "anyhit", "closesthit", "miss", "callable", "mesh",    "amplification", "node"};

// From the SPIR-V specification.
constexpr uint32_t ExecutionModeLocalSizeId = 38;

constexpr uint32_t stageBit(Stage stage) { return 1u << static_cast<unsigned>(stage); }
constexpr uint32_t Pixel = stageBit(Stage::Pixel), Geometry = stageBit(Stage::Geometry),
                   Hull = stageBit(Stage::Hull), Domain = stageBit(Stage::Domain),
                   Mesh = stageBit(Stage::Mesh), Node = stageBit(Stage::Node);
constexpr uint32_t Grouped = stageBit(Stage::Compute) | Mesh | stageBit(Stage::Amplification);

struct AttributeRule {
  AttrKind kind;
  llvm::StringLiteral name;
  uint32_t allowedIn;
  uint32_t requiredIn = 0;
};

constexpr AttributeRule AttributeRules[] = {
    {AttrKind::NumThreads, "numthreads", Grouped | Node, Grouped},
    {AttrKind::WaveSize, "WaveSize", stageBit(Stage::Compute) | Node},
    {AttrKind::EarlyDepthStencil, "earlydepthstencil", Pixel},
    {AttrKind::ClipPlanes, "clipplanes", stageBit(Stage::Vertex)},
    {AttrKind::MaxVertexCount, "maxvertexcount", Geometry, Geometry},
    {AttrKind::Instance, "instance", Geometry},
    {AttrKind::Domain, "domain", Hull | Domain, Hull | Domain},
    {AttrKind::Partitioning, "partitioning", Hull, Hull},
    {AttrKind::OutputTopology, "outputtopology", Hull | Mesh, Hull | Mesh},
    {AttrKind::OutputControlPoints, "outputcontrolpoints", Hull, Hull},
    {AttrKind::PatchConstantFunc, "patchconstantfunc", Hull, Hull},
    {AttrKind::MaxTessFactor, "maxtessfactor", Hull},
    {AttrKind::NodeDispatchGrid, "NodeDispatchGrid", Node},
    {AttrKind::NodeId, "NodeID", Node},
    {AttrKind::NodeIsProgramEntry, "NodeIsProgramEntry", Node},
    {AttrKind::NodeLaunch, "NodeLaunch", Node},
    {AttrKind::NodeLocalRootArgumentsTableIndex, "NodeLocalRootArgumentsTableIndex", Node},
    {AttrKind::NodeMaxDispatchGrid, "NodeMaxDispatchGrid", Node},
    {AttrKind::NodeMaxRecursionDepth, "NodeMaxRecursionDepth", Node},
    {AttrKind::NodeShareInputOf, "NodeShareInputOf", Node},
};

constexpr llvm::StringLiteral Partitionings = "integer, pow2, fractional_odd, fractional_even",
                              TessOutputs = "point, line, triangle_cw, triangle_ccw";

bool hasTessFactor(const ast::Decl &decl, const ast::Type *type) {
  if (decl.annotations->semantic.starts_with_insensitive("SV_TessFactor"))
    return true;
  for (const ast::StructDecl *owner = type->structDecl; owner; owner = owner->base)
    if (llvm::any_of(owner->fields,
                     [](const ast::FieldDecl *field) { return hasTessFactor(*field, field->type); }))
      return true;
  return false;
}

bool writesTessFactor(const ast::FunctionDecl *function) {
  return hasTessFactor(*function, function->result) ||
         llvm::any_of(function->params, [](const ast::VarDecl *param) {
           return param->has(ast::Modifier::Out) && hasTessFactor(*param, param->type);
         });
}

class AttributeReader {
public:
  AttributeReader(ProgramLowering &program, const ast::FunctionDecl *decl, ir::EntryPoint &entry)
      : program(program), decl(decl), entry(entry) {}
  void run();

private:
  bool checkPresence();
  void readThreadGroup(const ast::Attr &attr);
  void readWaveSize(const ast::Attr &attr);
  void readTessellation();
  void readPixel();
  ir::ValuePromise stencilPromise(AttrKind unchanged, AttrKind greater, AttrKind less);
  /// Argument `index`, which must be from `low` to `high`.
  uint32_t number(const ast::Attr &attr, unsigned index, llvm::StringRef what, int64_t low, int64_t high);
  /// The position, from 1, of the attribute's string among the comma-separated `choices`; 0 if it is absent,
  /// or after an error.
  unsigned choice(AttrKind kind, llvm::StringRef what, llvm::StringRef choices);
  /// The same for a domain shader, with no error: its own, or else that of all the hull shaders for its
  /// domain.
  unsigned sharedChoice(AttrKind kind, llvm::StringRef choices) const;
  bool has(AttrKind kind) const { return decl->attr(kind) != nullptr; }
  void report(const ast::Attr &attr, const std::string &fault) {
    if (!fault.empty())
      program.error(attr.loc, fault);
  }

  ProgramLowering &program;
  const ast::FunctionDecl *decl;
  ir::EntryPoint &entry;
};

uint32_t AttributeReader::number(const ast::Attr &attr, unsigned index, llvm::StringRef what, int64_t low,
                                 int64_t high) {
  int64_t value = attr.args[index].integer;
  if (value >= low && value <= high)
    return value;
  program.error(attr.loc, fmt::format("{} is {}, and must be from {} to {}", what.str(), value, low, high));
  return low;
}

unsigned AttributeReader::choice(AttrKind kind, llvm::StringRef what, llvm::StringRef choices) {
  const ast::Attr *attr = decl->attr(kind);
  if (!attr)
    return 0;
  if (auto position = ir::listPosition(choices, attr->args[0].string.lower()))
    return *position + 1;
  program.error(attr->loc, fmt::format("[{}] does not know '{}' here; choose from {}", what.str(),
                                       attr->args[0].string.str(), choices.str()));
  return 0;
}

unsigned AttributeReader::sharedChoice(AttrKind kind, llvm::StringRef choices) const {
  auto textOf = [](const ast::FunctionDecl *function, AttrKind wanted) {
    const ast::Attr *attr = function->attr(wanted);
    return attr ? attr->args[0].string.lower() : "";
  };
  std::string agreed = textOf(decl, kind);
  for (const ast::FunctionDecl *hull : program.context.unit.functions) {
    if (has(kind) || !hull->attr(kind) || !hull->attr(AttrKind::PatchConstantFunc) ||
        textOf(hull, AttrKind::Domain) != textOf(decl, AttrKind::Domain))
      continue;
    if (!agreed.empty() && agreed != textOf(hull, kind))
      return 0;
    agreed = textOf(hull, kind);
  }
  const auto position = ir::listPosition(choices, agreed);
  return position ? *position + 1 : 0;
}

bool AttributeReader::checkPresence() {
  bool isComplete = true;
  std::string stage = stageName(entry.stage).str();
  for (const AttributeRule &rule : AttributeRules) {
    const ast::Attr *attr = decl->attr(rule.kind);
    if (attr && !(rule.allowedIn & stageBit(entry.stage)) && !program.target.has(Feature::ForeignAttributes))
      program.error(attr->loc,
                    fmt::format("[{}] does nothing in a {} shader; remove it", rule.name.data(), stage));
    bool isOptional = program.target.has(Feature::SharedTessellationSettings) && entry.stage == Stage::Hull &&
                      (rule.kind == AttrKind::Domain || rule.kind == AttrKind::Partitioning);
    bool isEmptyGroup = attr && rule.kind == AttrKind::NumThreads &&
                        llvm::any_of(attr->args, [](const ast::AttrArg &size) { return size.integer == 0; });
    if ((!attr || isEmptyGroup) && !isOptional && (rule.requiredIn & stageBit(entry.stage))) {
      program.error(
          decl->loc,
          fmt::format(fmt::runtime(attr ? "'{0}' is a {1} shader with no threads: no size in [{2}] may be 0"
                                        : "'{0}' is a {1} shader, so put [{2}(...)] before it"),
                      decl->name.str(), stage, rule.name.data()));
      isComplete = false;
    }
  }
  return isComplete;
}

void AttributeReader::readThreadGroup(const ast::Attr &attr) {
  auto &size = entry.threadGroupSize;
  size = {number(attr, 0, "the thread group's X size", 1, INT32_MAX),
          number(attr, 1, "the thread group's Y size", 1, INT32_MAX),
          number(attr, 2, "the thread group's Z size", 1, INT32_MAX)};
  report(attr, program.target.groupSizeFault(entry.stage, size));

  if (llvm::all_of(attr.args,
                   [&](const ast::AttrArg &arg) { return !arg.expr || program.constants.valueOf(arg.expr); }))
    return;
  ir::SpirvAnnotation mode{ExecutionModeLocalSizeId};
  for (auto [arg, given] : llvm::zip(attr.args, size)) {
    ir::Value *id = program.constants.idOf(arg.expr);
    mode.ids.push_back(id && id->asGlobal() ? id : program.module.uint32(given));
  }
  entry.spirvExecutionModes.push_back(std::move(mode));
}

void AttributeReader::readWaveSize(const ast::Attr &attr) {
  uint32_t sizes[3] = {};
  for (unsigned i = 0; i < attr.args.size(); ++i) {
    sizes[i] = attr.args[i].integer;
    if (sizes[i] < 4 || sizes[i] > 128 || !llvm::isPowerOf2_64(attr.args[i].integer))
      return program.error(attr.loc, "a wave has 4, 8, 16, 32, 64 or 128 lanes; use those in [WaveSize]");
  }
  unsigned needed = attr.args.size() > 1 ? 8 : 6;
  if (!program.target.has(Feature::NoShaderModel) && program.language.modelMinor < needed)
    program.error(attr.loc, fmt::format("this WaveSize attribute needs shader model 6.{}", needed));
  if (sizes[1] != 0 && sizes[1] < sizes[0])
    program.error(attr.loc, "the range in [WaveSize] runs backwards; put the smaller size first");
  else if (sizes[2] != 0 && (sizes[2] < sizes[0] || sizes[2] > sizes[1]))
    program.error(attr.loc, "the third size in [WaveSize] lies outside the range that the first two give");
  entry.waveSizeMin = sizes[0];
  if (sizes[1] != sizes[0]) {
    entry.waveSizeMax = sizes[1];
    entry.waveSizePreferred = sizes[2];
  }
}

void AttributeReader::readTessellation() {
  entry.domain = static_cast<ir::TessDomain>(choice(AttrKind::Domain, "domain", "isoline, tri, quad"));
  if (entry.stage == Stage::Domain && program.target.has(Feature::SharedTessellationSettings)) {
    entry.partitioning =
        static_cast<ir::TessPartitioning>(sharedChoice(AttrKind::Partitioning, Partitionings));
    entry.tessOutput = static_cast<ir::TessOutput>(sharedChoice(AttrKind::OutputTopology, TessOutputs));
  }
  if (entry.stage != Stage::Hull)
    return;
  entry.partitioning =
      static_cast<ir::TessPartitioning>(choice(AttrKind::Partitioning, "partitioning", Partitionings));
  entry.tessOutput =
      static_cast<ir::TessOutput>(choice(AttrKind::OutputTopology, "outputtopology", TessOutputs));
  entry.outputControlPoints =
      number(*decl->attr(AttrKind::OutputControlPoints), 0, "the count in [outputcontrolpoints]", 0, 32);
  bool makesTriangles = entry.tessOutput >= ir::TessOutput::TriangleCW;
  bool fitsDomain =
      entry.domain == ir::TessDomain::Isoline ? !makesTriangles : entry.tessOutput != ir::TessOutput::Line;
  if (!fitsDomain && !program.target.has(Feature::SharedTessellationSettings))
    program.error(decl->attr(AttrKind::OutputTopology)->loc,
                  "this output topology cannot come from this domain");
  if (const ast::Attr *factor = decl->attr(AttrKind::MaxTessFactor)) {
    entry.maxTessFactor = factor->args[0].number;
    if (!(entry.maxTessFactor >= 1 && entry.maxTessFactor <= 64))
      program.error(factor->loc, "maxtessfactor must be from 1 to 64");
  }
}

ir::ValuePromise AttributeReader::stencilPromise(AttrKind unchanged, AttrKind greater, AttrKind less) {
  if (has(unchanged) + has(greater) + has(less) > 1)
    program.error(decl->loc, "a shader can make only one promise about the stencil reference of each face");
  return has(unchanged) ? ir::ValuePromise::Unchanged
         : has(greater) ? ir::ValuePromise::GreaterEqual
         : has(less)    ? ir::ValuePromise::LessEqual
                        : ir::ValuePromise::None;
}

void AttributeReader::readPixel() {
  using enum AttrKind;
  entry.earlyDepthStencil = has(EarlyDepthStencil);
  entry.postDepthCoverage = has(VkPostDepthCoverage);
  entry.earlyAndLateTests = has(VkEarlyAndLateTests);
  entry.depthUnchanged = has(VkDepthUnchanged);
  entry.stencilFront =
      stencilPromise(VkStencilRefUnchangedFront, VkStencilRefGreaterEqualFront, VkStencilRefLessEqualFront);
  entry.stencilBack =
      stencilPromise(VkStencilRefUnchangedBack, VkStencilRefGreaterEqualBack, VkStencilRefLessEqualBack);
}

void AttributeReader::run() {
  if (!checkPresence())
    return;
  if (hasThreadGroup(entry.stage) && has(AttrKind::NumThreads))
    readThreadGroup(*decl->attr(AttrKind::NumThreads));
  if (entry.stage == Stage::Node)
    readNode(program, decl, entry);
  if ((entry.stage == Stage::Compute || entry.stage == Stage::Node) && has(AttrKind::WaveSize))
    readWaveSize(*decl->attr(AttrKind::WaveSize));
  if (entry.stage == Stage::Pixel)
    readPixel();
  if (entry.stage == Stage::Hull || entry.stage == Stage::Domain)
    readTessellation();
  if (entry.stage == Stage::Geometry) {
    entry.maxVertices = number(*decl->attr(AttrKind::MaxVertexCount), 0, "maxvertexcount", 0, 1024);
    if (const ast::Attr *instances = decl->attr(AttrKind::Instance)) {
      entry.instances = number(*instances, 0, "the number of instances", 1, INT32_MAX);
      report(*instances, program.target.countFault("geometry shader instances", entry.instances,
                                                   program.target.capabilities.maxGeometryInstances));
    }
  }
  if (entry.stage == Stage::Mesh) {
    entry.outputPrimitive = static_cast<ir::Primitive>(
        choice(AttrKind::OutputTopology, "outputtopology", "point, line, triangle"));
    if (entry.outputPrimitive == ir::Primitive::Point && !program.target.has(Feature::MeshPoints))
      program.error(decl->attr(AttrKind::OutputTopology)->loc,
                    program.target.fault("cannot output points from a mesh shader"));
  }
  entry.waveOpsIncludeHelperLanes = has(AttrKind::WaveOpsIncludeHelperLanes);
  for (const ast::Attr &attr : decl->attrs)
    if (attr.kind == AttrKind::VkSpvExecutionMode)
      entry.spirvExecutionModes.push_back({static_cast<uint32_t>(attr.args[0].integer)});
  if (decl->rootSignature) {
    auto [known, isNew] =
        program.rootSignatures.try_emplace(decl->rootSignature, program.module.rootSignatures.size());
    if (isNew)
      program.module.rootSignatures.push_back(*decl->rootSignature);
    entry.rootSignature = known->second;
  }
}

} // namespace

llvm::StringRef stageName(Stage stage) { return StageNames[static_cast<unsigned>(stage)]; }

std::optional<Stage> declaredStage(ProgramLowering &program, const ast::FunctionDecl *decl) {
  std::optional<Stage> stage;
  for (const ast::Attr &attr : decl->attrs) {
    if (attr.kind != AttrKind::Shader)
      continue;
    llvm::StringRef name = attr.args[0].string;
    const auto *found = llvm::find(StageNames, name);
    if (found == std::end(StageNames) || name == "library")
      program.error(attr.loc, fmt::format("'{}' is not a shader stage", name.str()));
    else if (stage && stageName(*stage) != name)
      program.error(decl->attr(AttrKind::Shader)->loc,
                    fmt::format("a function is one kind of shader, but this is marked both '{}' and '{}'",
                                stageName(*stage).str(), name.str()));
    else
      stage = static_cast<Stage>(found - StageNames);
  }
  return stage;
}

/// Of several overloads, DXC takes the last one that gives tessellation factors.
const ast::FunctionDecl *findPatchConstantFunction(ProgramLowering &program, const ast::FunctionDecl *decl) {
  const ast::Attr *attr = decl->attr(AttrKind::PatchConstantFunc);
  if (!attr)
    return nullptr;
  const ast::FunctionDecl *found = nullptr;
  for (const ast::FunctionDecl *function : program.context.unit.functions) {
    if (function->name != attr->args[0].string || !function->body || function->thisStruct || function == decl)
      continue;
    if (!found || writesTessFactor(function))
      found = function;
  }
  if (!found)
    program.error(attr->loc,
                  fmt::format("[patchconstantfunc] names '{}', but no function of that name has a body",
                              attr->args[0].string.str()));
  return found;
}

void readEntryAttributes(ProgramLowering &program, const ast::FunctionDecl *decl, ir::EntryPoint &entry) {
  AttributeReader(program, decl, entry).run();
}

} // namespace hlslc::lower
