// An input or output that the language can declare as it is stays. Any other has each of its scalars mapped
// to a component of a built-in or of a new variable, and an access becomes one for each of those that it
// covers:
//
//   bool2 flags[2] : FLAGS       ->   flat in uvec2 in_flags0, in_flags1
//   float2 d : SV_ClipDistance   ->   gl_ClipDistance[0], gl_ClipDistance[1]
#include "backends/api/text/guard.h"
#include "backends/api/text/interface.h"
#include "backends/glsl/lower/builtins.h"
#include "backends/glsl/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lower/lower.h"
#include "ir/passes/lowerings.h"

#include <fmt/core.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::glsl {
namespace {

using namespace ir;

/// Where one scalar is.
struct Home {
  Global *variable = nullptr;
  std::optional<uint32_t> element;
  uint32_t component = 0;

  bool sharesVectorWith(const Home &other) const {
    return variable == other.variable && element == other.element;
  }
};

/// The type of one vertex's value.
const Type *vertexType(const Global &global) {
  return global.interface.arrayed ? global.valueType()->element : global.valueType();
}

uint32_t firstIndex(const Global &global) {
  const std::vector<uint32_t> &indices = global.interface.elements.front().semanticIndices;
  return indices.empty() ? 0 : indices.front();
}

/// The kind in which a value travels between stages.
ScalarKind carriedKind(ScalarKind kind) {
  if (bitWidth(kind) >= 32)
    return kind;
  return isFloat(kind) ? ScalarKind::F32 : isSigned(kind) ? ScalarKind::I32 : ScalarKind::U32;
}

class InterfaceLowering {
public:
  explicit InterfaceLowering(Compilation &compilation)
      : compilation(compilation), module(compilation.module), entry(compilation.entry) {}

  void run() {
    splitInterleavedVariables(module, entry);
    for (const Function *function : module.functions)
      forEachInstruction(function->body, [&](const Value *instruction) {
        if (!instruction->operands.empty() && instruction->operand(0)->is(Op::Global))
          used.insert(instruction->operand(0));
      });
    mapVariables(Space::Input);
    mapVariables(Space::Output);
    if (compilation.diagnostics.hasErrors())
      return;
    for (Function *function : module.functions)
      rewrite(module, *function, {Op::Load, Op::Store, Op::Interpolate, Op::EmitVertex},
              [&](Builder &builder, Value *instruction) { return lower(builder, instruction, *function); });
    if (entry.stage == Stage::Vertex || entry.stage == Stage::Domain)
      forEachInstruction(entry.function->body, [&](Value *instruction) {
        if (instruction->is(Op::Return))
          adjustPosition(instruction);
      });
    if (runsForEachSample)
      keepSampleRate();
  }

private:
  // Variables.

  bool isKept(const Global &global) const {
    return global.space() == Space::Output || used.contains(&global);
  }

  void mapVariables(Space space) {
    llvm::SmallVector<Global *, 16> located;
    llvm::SmallVector<std::pair<Global *, Builtin>, 8> builtins;
    for (Global *global : entry.interface) {
      if (global->space() != space || global->interface.elements.empty())
        continue;
      const SignatureElement &element = global->interface.elements.front();
      runsForEachSample |=
          entry.stage == Stage::Pixel && space == Space::Input && !isKept(*global) &&
          (element.sampling == Sampling::Sample || element.systemValue == SystemValue::SampleIndex);
      if (std::optional<Builtin> builtin = findBuiltin(compilation, *global))
        builtins.emplace_back(global, *builtin);
      else if (!goesByName(*global))
        located.push_back(global);
      else if (isKept(*global))
        mapLocated(*global, 0);
    }
    // Clip and cull distances make one array each, in the order of their semantic indices.
    llvm::sort(builtins, [&](auto &a, auto &b) {
      return std::pair(firstIndex(*a.first), a.second.name) < std::pair(firstIndex(*b.first), b.second.name);
    });
    llvm::StringMap<uint32_t> distances;
    for (const auto &[global, builtin] : builtins) {
      const uint32_t first = builtin.length == MaxDistances ? distances[builtin.name] : 0;
      distances[builtin.name] += vertexType(*global)->leafCount;
      if (isKept(*global))
        mapBuiltin(*global, builtin, first);
    }
    if (distances["gl_ClipDistance"] + distances["gl_CullDistance"] > MaxDistances)
      compilation.refuse(entry.loc, fmt::format("allows at most {} clip and cull distances", MaxDistances));
    const std::vector<uint32_t> locations =
        text::assignLocations(compilation, compilation.request, entry.stage, located);
    for (auto [global, location] : llvm::zip(located, locations)) {
      compilation.locations[global] = location;
      if (isKept(*global))
        mapLocated(*global, location);
    }
  }

  Global *createLike(const Global &source, llvm::StringRef name, const Type *type) {
    const SignatureElement &element = source.interface.elements.front();
    if (source.interface.arrayed || element.readAtVertices)
      type = module.arrayType(type, source.interface.arrayed ? source.valueType()->count : 3);
    return module.createGlobal(name, type, source.space(), element.loc);
  }

  void describeBuiltin(const SignatureElement &element, const Builtin &builtin, bool isInput) {
    if (builtin.facility)
      compilation.require(*builtin.facility, element.loc);
    if (element.readAtVertices)
      compilation.refuse(element.loc, "cannot read a system value at a vertex");
    if (element.precise && builtin.name == "gl_Position" && !isInput && entry.stage != Stage::Hull)
      compilation.addSetting("invariant gl_Position;");
    if (element.systemValue == SystemValue::ViewID && entry.stage == Stage::Vertex)
      compilation.addSetting(fmt::format("layout(num_views = {}) in;", compilation.options.views));
    // ESSL can do without these promises, which only allow an early test.
    const char *promise = entry.depthUnchanged                                    ? "unchanged"
                          : element.systemValue == SystemValue::DepthLessEqual    ? "less"
                          : element.systemValue == SystemValue::DepthGreaterEqual ? "greater"
                                                                                  : nullptr;
    if (promise && builtin.name == "gl_FragDepth" && !compilation.version.isEs)
      compilation.addSetting(fmt::format("layout(depth_{}) out float gl_FragDepth;", promise));
    runsForEachSample |= isInput && entry.stage == Stage::Pixel && element.sampling == Sampling::Sample;
  }

  void mapBuiltin(const Global &source, const Builtin &builtin, uint32_t first) {
    const SignatureElement &element = source.interface.elements.front();
    const bool isInput = source.space() == Space::Input;
    const uint64_t count = vertexType(source)->leafCount;
    if (builtin.name == "gl_PointSize" && entry.stage == Stage::Pixel)
      return compilation.refuse(element.loc, "has no point size in a pixel shader");
    if (first + count > std::max(builtin.width, builtin.length))
      return compilation.refuse(element.loc,
                                "has no room for all of '" + element.name + "' in " + builtin.name);
    describeBuiltin(element, builtin, isInput);
    Global *&variable = builtinVariables[isInput][builtin.name];
    if (!variable) {
      const Type *type = module.vectorType(builtin.kind, builtin.width);
      variable =
          createLike(source, builtin.name, builtin.length ? module.arrayType(type, builtin.length) : type);
      compilation.builtins[variable] = source.interface.arrayed;
    }
    for (uint32_t index = 0; index < count; ++index)
      homes[&source].push_back(builtin.length ? Home{variable, first + index} : Home{variable, {}, index});
  }

  std::string qualifiersOf(const Global &source) {
    const SignatureElement &element = source.interface.elements.front();
    const bool isInput = source.space() == Space::Input;
    const ScalarKind kind = source.valueType()->withoutArrays()->scalar;
    if (entry.stage == (isInput ? Stage::Vertex : Stage::Pixel))
      return "";
    if (source.interface.role == InterfaceRole::PatchConstant)
      return "patch ";
    if (element.readAtVertices) {
      compilation.require(facility::Barycentrics, element.loc);
      return "pervertexEXT ";
    }
    // Only a pixel shader's inputs are interpolated, but drivers want both sides of a pair to agree.
    if (!isFloat(kind) || kind == ScalarKind::F64 || element.interpolation == Interpolation::Flat)
      return "flat ";
    std::string qualifiers;
    if (element.interpolation == Interpolation::NoPerspective) {
      compilation.require(facility::NoPerspective, element.loc);
      qualifiers = "noperspective ";
    }
    return qualifiers + (element.sampling == Sampling::Centroid ? "centroid " : "");
  }

  /// Mesa wants `sample` on both sides of a pair, and HLSL on one, so such an input is asked for its value.
  bool isReadAtSamples(const Global &source) const {
    const SignatureElement &element = source.interface.elements.front();
    return entry.stage == Stage::Pixel && source.space() == Space::Input &&
           element.sampling == Sampling::Sample && element.interpolation != Interpolation::Flat &&
           !element.readAtVertices;
  }

  /// ESSL 3.00 has no locations between stages. A domain shader may leave out the control points or the patch
  /// constants, and so cannot know where the others are.
  bool goesByName(const Global &source) const {
    const bool isInput = source.space() == Space::Input;
    if (entry.stage == (isInput ? Stage::Domain : Stage::Hull))
      return !source.interface.elements.front().location;
    return compilation.version.isEsBefore(310) && entry.stage == (isInput ? Stage::Pixel : Stage::Vertex);
  }

  std::string nameFor(const Global &source, uint32_t row, bool isSplit) const {
    const SignatureElement &element = source.interface.elements.front();
    if (!goesByName(source)) {
      // A result has its function's name.
      const bool isNamed = !element.name.empty() && element.name != entry.name;
      return (source.space() == Space::Input ? "in_" : "out_") + (isNamed ? element.name : element.semantic) +
             (isSplit ? std::to_string(row) : "");
    }
    if (element.location)
      return fmt::format("v_location{}", *element.location + row);
    const std::string stem = (source.interface.role == InterfaceRole::PatchConstant ? "patch_" : "v_") +
                             llvm::StringRef(element.semantic).upper();
    if (source.valueType()->withoutArrays()->isMatrix() || row >= element.semanticIndices.size())
      return fmt::format("{}{}_{}", stem, firstIndex(source), row);
    return stem + std::to_string(element.semanticIndices[row]);
  }

  /// ESSL takes arrays only between stages, and no stage takes a matrix to a render target.
  bool canDeclare(const Global &source) const {
    const SignatureElement &element = source.interface.elements.front();
    const Type *type = vertexType(source), *leaf = type->isArray() ? type->element : type;
    const bool isAttribute = entry.stage == Stage::Vertex && source.space() == Space::Input;
    const bool isTarget = entry.stage == Stage::Pixel && source.space() == Space::Output;
    if (leaf->isArray() || carriedKind(leaf->scalar) != leaf->scalar || element.readAtVertices ||
        isReadAtSamples(source) ||
        (entry.stage == Stage::Hull && source.space() == Space::Output && source.interface.arrayed))
      return false;
    if (leaf->isMatrix() && (!leaf->isProperMatrix() || isTarget ||
                             (element.hasLocationPerRow && element.orientation == Orientation::ColumnMajor)))
      return false;
    return (type == leaf && !leaf->isMatrix()) || (isAttribute && type == leaf) ||
           (!compilation.version.isEs && (isAttribute || isTarget));
  }

  void mapLocated(Global &source, uint32_t location) {
    const SignatureElement &element = source.interface.elements.front();
    const Type *type = vertexType(source), *leaf = type->withoutArrays();
    if (element.component)
      compilation.require(facility::Components, element.loc);
    if (element.blendIndex)
      compilation.require(facility::DualSource, element.loc);
    if (bitWidth(leaf->scalar) == 64 && entry.stage == Stage::Pixel && source.space() == Space::Output)
      compilation.refuse(element.loc, "has no render targets of 64 bits");
    StageVariable variable{&source,
                           &source,
                           location,
                           qualifiersOf(source),
                           source.interface.arrayed || element.readAtVertices,
                           goesByName(source)};
    if (canDeclare(source)) {
      source.name = nameFor(source, 0, false);
      return compilation.stageVariables.push_back(variable);
    }
    // A variable for each row; a matrix attribute may go by columns, and one with a single column is a
    // vector.
    const auto perLeaf = static_cast<uint32_t>(leaf->leafCount);
    const bool goesByColumns =
        leaf->isMatrix() &&
        (element.hasLocationPerRow ? element.orientation == Orientation::ColumnMajor : leaf->columns() == 1);
    const uint32_t width = !leaf->isMatrix() ? perLeaf : goesByColumns ? leaf->rows() : leaf->columns();
    const uint32_t rows = type->leafCount / width;
    const size_t first = compilation.stageVariables.size();
    for (uint32_t row = 0; row < rows; ++row) {
      variable.global = createLike(source, nameFor(source, row, rows > 1),
                                   module.vectorType(carriedKind(leaf->scalar), width));
      compilation.stageVariables.push_back(variable);
      variable.location += bitWidth(leaf->scalar) == 64 && width > 2 ? 2 : 1;
    }
    for (uint32_t scalar = 0; scalar < type->leafCount; ++scalar) {
      uint32_t at = scalar;
      if (const uint32_t within = scalar % perLeaf; goesByColumns)
        at = scalar - within + within % leaf->columns() * width + within / leaf->columns();
      homes[&source].push_back({compilation.stageVariables[first + at / width].global, {}, at % width});
    }
  }

  /// Naming gl_SampleID makes the shader run for each sample.
  void keepSampleRate() {
    compilation.require(facility::SampleVariables, entry.loc);
    Builder builder(module);
    builder.loc = entry.loc;
    builder.insertBefore(entry.function->body.first);
    compilation.spell(builder, "gl_SampleID", Effect::Write, module.voidType(), {});
  }

  // The position.

  void adjustPosition(Value *before) {
    Global *position = builtinVariables[false].lookup("gl_Position");
    if (!position)
      return;
    Builder builder(module);
    builder.loc = before->loc;
    builder.insertBefore(before);
    Value *y = builder.partRef(position, 1), *z = builder.partRef(position, 2);
    if (compilation.options.flipsY != compilation.options.invertsY)
      builder.store(y, builder.op(Op::Neg, {builder.load(y)}));
    if (compilation.options.remapsZ)
      builder.store(z, builder.sub(builder.mul(module.float32(2), builder.load(z)),
                                   builder.load(builder.partRef(position, 3))));
  }

  /// Gives an input its meaning in HLSL. A hull shader passes positions on as they are.
  Value *adjustInput(Builder &builder, const Global &variable, Value *value) const {
    const Options &options = compilation.options;
    auto with = [&](unsigned index, Value *component) {
      Values parts = builder.parts(value);
      parts[index] = component;
      return builder.vector(parts);
    };
    if (variable.name == "gl_SampleID" || variable.name == "gl_ViewID_OVR")
      return compilation.atHighPrecision(builder, value);
    if (variable.name == "gl_VertexID" && options.subtractsBaseVertex) {
      compilation.require(facility::DrawParameters, builder.loc);
      return builder.sub(value,
                         compilation.spell(builder, "gl_BaseVertexARB", Effect::Pure, value->type, {}));
    }
    if (variable.name == "gl_FragCoord" && options.dxPositionW)
      return with(3, builder.div(module.float32(1), builder.extract(value, 3)));
    if (variable.name != "gl_Position" || variable.space() != Space::Input || entry.stage == Stage::Domain)
      return value;
    if (options.flipsY)
      value = with(1, builder.op(Op::Neg, {builder.extract(value, 1)}));
    if (options.remapsZ)
      value = with(2, builder.mul(builder.add(builder.extract(value, 2), builder.extract(value, 3)),
                                  module.float32(0.5f)));
    return value;
  }

  // Accesses.

  /// One of the places that a ref may point at.
  struct Candidate {
    Value *condition;
    uint64_t firstScalar;
  };

  llvm::SmallVector<Candidate, 1> candidatesOf(Builder &builder, llvm::ArrayRef<Value *> path) const {
    llvm::SmallVector<Candidate, 1> candidates{{module.boolean(true), 0}};
    for (const Value *step : path) {
      Value *index = step->operand(1);
      const uint32_t count = step->operand(0)->type->element->count;
      for (const Candidate &outer : std::exchange(candidates, {}))
        for (uint32_t part = 0; part < count; ++part) {
          const uint64_t first = outer.firstScalar + part * step->type->element->leafCount;
          if (!index->is(Op::Constant)) {
            Value *isPart = builder.op(Op::Equal, {index, module.uint32(part)});
            candidates.push_back(
                {outer.condition->isConstant() ? isPart : builder.op(Op::And, {outer.condition, isPart}),
                 first});
          } else if (index->bits == part) {
            candidates.push_back({outer.condition, first});
          }
        }
    }
    return candidates;
  }

  /// The ref to the scalar or vector that holds a scalar. A hull shader must name its own control point as
  /// gl_InvocationID, and not by any other value.
  Value *refTo(Builder &builder, const Home &home, Value *vertex, bool isOwnPoint) {
    Value *ref = home.variable;
    if (isOwnPoint) {
      Global *&own = ownPoints[home.variable];
      if (!own)
        own = module.createGlobal("own " + home.variable->name, home.variable->valueType()->element,
                                  Space::Output);
      compilation.ownControlPoints[own] = home.variable;
      ref = own;
    } else if (vertex) {
      ref = builder.element(ref, vertex);
    }
    return home.element ? builder.partRef(ref, *home.element) : ref;
  }

  Value *load(Builder &builder, const Value *access, llvm::ArrayRef<Home> from, Value *vertex,
              bool isOwnPoint) {
    Values scalars;
    Value *whole = nullptr;
    for (auto [index, home] : llvm::enumerate(from)) {
      if (index == 0 || !home.sharesVectorWith(from[index - 1])) {
        Value *ref = refTo(builder, home, vertex, isOwnPoint);
        whole =
            access->is(Op::Load) || vertex || compilation.builtins.contains(home.variable)
                ? adjustInput(builder, *home.variable, builder.load(ref))
                : builder.emit(Op::Interpolate, ref->type->element, {ref, access->operand(1)}, access->imm);
        whole = builder.convert(whole, access->type->scalar);
      }
      scalars.push_back(builder.extract(whole, home.component));
    }
    llvm::ArrayRef<Value *> rest = scalars;
    return builder.unflatten(access->type, rest);
  }

  void store(Builder &builder, Value *value, llvm::ArrayRef<Home> to, Value *vertex, bool isOwnPoint) {
    Values scalars;
    builder.flatten(value, scalars);
    for (size_t index = 0; index < to.size();) {
      Value *ref = refTo(builder, to[index], vertex, isOwnPoint);
      size_t count = ref->type->element->width();
      if (to[index].component != 0 || index + count > to.size()) {
        ref = builder.partRef(ref, to[index].component);
        count = 1;
      }
      Value *part = count == value->type->leafCount && !value->type->isMatrix()
                        ? value
                        : builder.vector(llvm::ArrayRef(scalars).slice(index, count));
      builder.store(ref, builder.convert(part, ref->type->element->scalar));
      index += count;
    }
  }

  Value *lower(Builder &builder, Value *instruction, const Function &function) {
    if (instruction->is(Op::EmitVertex)) {
      adjustPosition(instruction);
      return nullptr;
    }
    const Global *source = rootOf(instruction->operand(0))->asGlobal();
    const auto found = homes.find(source);
    if (found == homes.end())
      return nullptr;
    const Values steps = accessPath(instruction->operand(0));
    llvm::ArrayRef<Value *> path = steps;
    Value *vertex = source->interface.arrayed ? path.consume_front()->operand(1) : nullptr;
    if (source->interface.elements.front().readAtVertices)
      vertex =
          instruction->is(Op::Interpolate) && instruction->immAs<InterpolateAt>() == InterpolateAt::Vertex
              ? instruction->operand(1)
              : module.uint32(0);
    const bool isOwnPoint =
        vertex && source->space() == Space::Output && &function != entry.patchConstantFunction;
    if (instruction->is(Op::Load) && isReadAtSamples(*source) &&
        !compilation.builtins.contains(found->second.front().variable)) {
      compilation.require(facility::SampleVariables, instruction->loc);
      module.changeOp(instruction, Op::Interpolate);
      instruction->imm = static_cast<uint32_t>(InterpolateAt::Sample);
      module.appendOperands(
          instruction, compilation.spell(builder, "uint(gl_SampleID)", Effect::Pure, module.uintType(), {}));
    }
    Value *result = nullptr;
    for (const Candidate &candidate : candidatesOf(builder, path)) {
      const llvm::ArrayRef<Home> covered =
          llvm::ArrayRef(found->second)
              .slice(candidate.firstScalar, instruction->operand(0)->type->element->leafCount);
      if (instruction->is(Op::Store)) {
        Builder guarded = text::guard(module, instruction, candidate.condition);
        store(candidate.condition->isConstant() ? builder : guarded, instruction->operand(1), covered, vertex,
              isOwnPoint);
        continue;
      }
      Value *value = load(builder, instruction, covered, vertex, isOwnPoint);
      result = result ? builder.select(candidate.condition, value, result) : value;
    }
    return result ? result : module.none();
  }

  Compilation &compilation;
  Module &module;
  EntryPoint &entry;
  llvm::SmallDenseSet<const Value *, 32> used;
  /// For each variable that does not stay, the homes of its scalars in order.
  llvm::DenseMap<const Global *, llvm::SmallVector<Home, 4>> homes;
  llvm::StringMap<Global *> builtinVariables[2]; ///< Outputs, then inputs.
  llvm::DenseMap<const Global *, Global *> ownPoints;
  bool runsForEachSample = false;
};

} // namespace

void lowerInterface(Compilation &compilation) { InterfaceLowering(compilation).run(); }

} // namespace hlslc::glsl
