// WGSL's inputs and outputs are 32-bit scalars and vectors, and each built-in has one type. Any other gets
// new variables, and a map from its scalars to theirs. One that is indexed at run time is kept in a local
// copy.
#include "backends/api/text/interface.h"
#include "backends/wgsl/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lower/lower.h"
#include "ir/passes/lowerings.h"

#include <fmt/core.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::wgsl {
namespace {

using namespace ir;
using enum ScalarKind;

constexpr uint32_t MaxClipDistances = 8;

struct Builtin {
  Stage stage;
  Space space;
  SystemValue value;
  llvm::StringLiteral name;
  ScalarKind kind;
  unsigned width = 1;
};

constexpr Builtin Builtins[] = {
    {Stage::Vertex, Space::Input, SystemValue::VertexID, "vertex_index", U32},
    {Stage::Vertex, Space::Input, SystemValue::InstanceID, "instance_index", U32},
    {Stage::Vertex, Space::Output, SystemValue::Position, "position", F32, 4},
    {Stage::Pixel, Space::Input, SystemValue::Position, "position", F32, 4},
    {Stage::Pixel, Space::Input, SystemValue::IsFrontFace, "front_facing", Bool},
    {Stage::Pixel, Space::Input, SystemValue::SampleIndex, "sample_index", U32},
    {Stage::Pixel, Space::Input, SystemValue::Coverage, "sample_mask", U32},
    {Stage::Pixel, Space::Input, SystemValue::PrimitiveID, "primitive_index", U32},
    {Stage::Pixel, Space::Output, SystemValue::Coverage, "sample_mask", U32},
    {Stage::Pixel, Space::Output, SystemValue::Depth, "frag_depth", F32},
    {Stage::Pixel, Space::Output, SystemValue::DepthLessEqual, "frag_depth", F32},
    {Stage::Pixel, Space::Output, SystemValue::DepthGreaterEqual, "frag_depth", F32},
    {Stage::Compute, Space::Input, SystemValue::DispatchThreadID, "global_invocation_id", U32, 3},
    {Stage::Compute, Space::Input, SystemValue::GroupID, "workgroup_id", U32, 3},
    {Stage::Compute, Space::Input, SystemValue::GroupThreadID, "local_invocation_id", U32, 3},
    {Stage::Compute, Space::Input, SystemValue::GroupIndex, "local_invocation_index", U32},
};

const SignatureElement &elementOf(const Global *global) { return global->interface.elements.front(); }

class InterfaceLowering {
public:
  explicit InterfaceLowering(Compilation &compilation)
      : compilation(compilation), module(compilation.module), entry(compilation.entry) {}

  void run() {
    splitInterleavedVariables(module, entry);
    forEachInstruction(entry.function->body, [&](Value *instruction) {
      Value *ref = instruction->operands.empty() ? nullptr : instruction->operand(0);
      if (ref && ref->type->isRef() &&
          (ref->type->space == Space::Input || ref->type->space == Space::Output))
        isIndexed[rootOf(ref)] |= instruction->is(Op::Element) && !instruction->operand(1)->is(Op::Constant);
    });
    const std::vector<Global *> declared = entry.interface;
    declare(declared, Space::Input);
    declare(declared, Space::Output);
    if (entry.stage == Stage::Vertex && llvm::none_of(compilation.outputs, [](const StageVariable &output) {
          return output.builtin == "position";
        }))
      compilation.outputs.push_back(
          {compilation.createStageGlobal("position", module.vectorType(F32, 4), Space::Output, entry.loc),
           "position"});
    if (needsSampleIndex && llvm::none_of(compilation.inputs, [](const StageVariable &input) {
          return input.builtin == "sample_index";
        }))
      compilation.inputs.push_back(
          {compilation.createStageGlobal("sample_index", module.uintType(), Space::Input, entry.loc),
           "sample_index"});
    if (mappings.empty() || compilation.diagnostics.hasErrors())
      return;
    copyIndexedVariables();
    rewrite(module, *entry.function,
            [&](Builder &builder, Value *instruction) { return lower(builder, instruction); });
  }

private:
  /// Where one of the source's scalars is.
  struct Slot {
    Global *variable;
    uint32_t component;
  };
  struct Mapping {
    std::vector<Slot> slots; ///< Empty for an output that is dropped.
    bool isAdjusted = false; ///< A position that a flag changes.
  };

  bool isInUse(const Global *global) const { return isIndexed.contains(global); }
  std::vector<StageVariable> &variablesOf(const Global *global) {
    return global->space() == Space::Input ? compilation.inputs : compilation.outputs;
  }

  /// As on SPIR-V, a system value that means nothing to this stage is an ordinary value.
  bool takesLocation(const Global *global) const {
    using enum SystemValue;
    const SignatureElement &element = elementOf(global);
    if (!element.vulkanBuiltin.empty())
      return false;
    if (element.systemValue == None || element.systemValue == Target)
      return true;
    if (entry.stage == Stage::Vertex && global->space() == Space::Input)
      return !llvm::is_contained({VertexID, InstanceID, ViewID, StartVertexLocation, StartInstanceLocation},
                                 element.systemValue);
    return element.systemValue == VertexID || element.systemValue == InstanceID;
  }

  void declare(llvm::ArrayRef<Global *> all, Space space) {
    std::vector<Global *> located, distances;
    for (Global *global : all) {
      if (global->space() != space)
        continue;
      if (!elementOf(global).decorations.empty())
        compilation.refuse(elementOf(global).loc, "cannot take inline SPIR-V");
      else if (takesLocation(global))
        located.push_back(global);
      else if (elementOf(global).systemValue == SystemValue::ClipDistance && space == Space::Output)
        distances.push_back(global);
      else
        declareBuiltin(global);
    }
    declareDistances(distances);
    for (auto [global, location] : llvm::zip_equal(
             located, text::assignLocations(compilation, compilation.request, entry.stage, located)))
      declareLocated(global, location);
    checkBlendSources(located);
  }

  void declareBuiltin(Global *global) {
    const SignatureElement &element = elementOf(global);
    const bool isInput = global->space() == Space::Input;
    if (isInput && !isInUse(global) && element.systemValue != SystemValue::SampleIndex &&
        element.sampling != Sampling::Sample)
      return;
    if (element.vulkanBuiltin == "PointSize" && !isInput && !isIndexed.lookup(global)) {
      mappings[global];
      return;
    }
    const Builtin *builtin = llvm::find_if(Builtins, [&](const Builtin &known) {
      return known.stage == entry.stage && known.space == global->space() &&
             known.value == element.systemValue;
    });
    if (builtin == std::end(Builtins) || !element.vulkanBuiltin.empty() ||
        global->valueType()->leafCount > builtin->width)
      return compilation.refuse(
          element.loc, fmt::format("has no {} '{}' in a {} shader", isInput ? "input" : "output",
                                   element.vulkanBuiltin.empty() ? element.semantic : element.vulkanBuiltin,
                                   enumName(entry.stage).lower()));
    for (auto [id, flag] : {std::pair(SystemValue::VertexID, "fvk-support-nonzero-base-vertex"),
                            std::pair(SystemValue::InstanceID, "fvk-support-nonzero-base-instance")})
      if (element.systemValue == id && compilation.request.has(flag))
        compilation.refuse(element.loc,
                           fmt::format("cannot learn the draw's base, which -{} would subtract from {}", flag,
                                       element.semantic));
    if (element.systemValue == SystemValue::PrimitiveID)
      compilation.extensions.insert("primitive_index");
    const bool isPosition = element.systemValue == SystemValue::Position;
    const bool isAdjusted =
        isPosition && compilation.request.has(isInput ? "fvk-use-dx-position-w" : "fvk-invert-y");
    const Type *type = module.vectorType(builtin->kind, builtin->width);
    std::vector<StageVariable> &variables = variablesOf(global);
    auto known = llvm::find_if(
        variables, [&](const StageVariable &variable) { return variable.builtin == builtin->name; });
    if (known == variables.end())
      known = variables.insert(
          known, {type == global->valueType() && !isAdjusted
                      ? global
                      : compilation.createStageGlobal(element.name, type, global->space(), element.loc),
                  builtin->name, 0, isPosition && !isInput && element.precise ? "@invariant " : ""});
    for (uint32_t component = 0; known->global != global && component < global->valueType()->leafCount;
         ++component)
      mappings[global].slots.push_back({known->global, component});
    if (isAdjusted)
      mappings[global].isAdjusted = true;
    // `sample` on the position makes the shader run for each sample.
    if (isPosition && isInput && element.sampling == Sampling::Sample)
      needsSampleIndex = true;
  }

  /// They make one array, in the order of their semantic indices.
  void declareDistances(llvm::MutableArrayRef<Global *> sources) {
    llvm::sort(sources, [](const Global *a, const Global *b) {
      return elementOf(a).semanticIndices < elementOf(b).semanticIndices;
    });
    uint64_t count = 0;
    for (const Global *source : sources)
      count += source->valueType()->leafCount;
    if (count > MaxClipDistances)
      return compilation.refuse(elementOf(sources.back()).loc,
                                "allows at most " + llvm::Twine(MaxClipDistances) + " clip distances");
    if (count == 0)
      return;
    Global *array = compilation.createStageGlobal(
        "clip_distances", module.arrayType(module.floatType(), count), Space::Output, entry.loc);
    compilation.outputs.push_back({array, "clip_distances"});
    compilation.extensions.insert("clip_distances");
    uint32_t next = 0;
    for (Global *source : sources)
      for (uint64_t leaf = 0; leaf < source->valueType()->leafCount; ++leaf)
        mappings[source].slots.push_back({array, next++});
  }

  std::string attributesOf(const Global *global) const {
    const SignatureElement &element = elementOf(global);
    if (entry.stage != (global->space() == Space::Input ? Stage::Pixel : Stage::Vertex))
      return hasSecondSource ? fmt::format("@blend_src({}) ", element.blendIndex.value_or(0)) : "";
    if (!global->valueType()->withoutArrays()->isFloat() || element.interpolation == Interpolation::Flat)
      return "@interpolate(flat) ";
    const char *type = element.interpolation == Interpolation::NoPerspective ? "linear" : "perspective";
    if (element.sampling != Sampling::Center)
      return fmt::format("@interpolate({}, {}) ", type, enumName(element.sampling).lower());
    return element.interpolation == Interpolation::NoPerspective ? "@interpolate(linear) " : "";
  }

  void declareLocated(Global *global, uint32_t location) {
    const SignatureElement &element = elementOf(global);
    const uint32_t count = text::locationCount(*global);
    compilation.located.push_back({element, global->space() == Space::Input, location, count});
    // A `sample` input makes the shader run for each sample, even if it is not read.
    if (global->space() == Space::Input && !isInUse(global) && element.sampling != Sampling::Sample)
      return;
    if (element.component.value_or(0) != 0 || uint64_t{location} + count > INT32_MAX)
      return compilation.refuse(element.loc,
                                "has no vk::component, and no location above " + llvm::Twine(INT32_MAX));
    const Type *whole = global->valueType(), *leaf = whole->withoutArrays();
    const uint32_t width = whole->leafCount / count;
    const Type *type = module.vectorType(leaf->isFloat() ? F32 : leaf->isSigned() ? I32 : U32, width);
    std::vector<StageVariable> &variables = variablesOf(global);
    const size_t first = variables.size();
    for (uint32_t index = 0; index < count; ++index) {
      const std::string name = count == 1 ? element.name : element.name + std::to_string(index);
      variables.push_back(
          {type == whole ? global : compilation.createStageGlobal(name, type, global->space(), element.loc),
           "", location + index, attributesOf(global)});
    }
    const bool isByColumn =
        element.hasLocationPerRow && leaf->isMatrix() && element.orientation == Orientation::ColumnMajor;
    for (uint32_t scalar = 0; type != whole && scalar < whole->leafCount; ++scalar) {
      const uint32_t within = scalar % leaf->leafCount;
      const uint32_t place =
          isByColumn ? scalar - within + within % leaf->columns() * width + within / leaf->columns() : scalar;
      mappings[global].slots.push_back({variables[first + place / width].global, place % width});
    }
  }

  void checkBlendSources(llvm::ArrayRef<Global *> located) {
    if (!hasSecondSource || located.empty() || located[0]->space() != Space::Output)
      return;
    compilation.extensions.insert("dual_source_blending");
    auto colors = llvm::to_vector(llvm::make_filter_range(
        compilation.outputs, [](const StageVariable &output) { return output.builtin.empty(); }));
    if (colors.size() != 2 || colors[0].location != 0 || colors[1].location != 0 ||
        colors[0].global->valueType() != colors[1].global->valueType())
      compilation.refuse(elementOf(located.back()).loc,
                         "has dual-source blending only for two outputs of one type at location 0");
  }

  // Accesses.

  static uint32_t firstLeafOf(Value *ref) {
    uint32_t leaf = 0;
    for (const Value *step : accessPath(ref))
      leaf += step->operand(1)->bits * step->type->element->leafCount;
    return leaf;
  }

  /// The change for outputs undoes itself, so it serves for storing and for reading back.
  Value *adjust(Builder &builder, Value *scalar, const Mapping &mapping, Slot slot) const {
    const bool isInput = slot.variable->space() == Space::Input;
    if (!mapping.isAdjusted || slot.component != (isInput ? 3 : 1))
      return scalar;
    return isInput ? builder.div(module.number(scalar->type, 1), scalar) : builder.op(Op::Neg, {scalar});
  }

  Value *load(Builder &builder, const Mapping &mapping, const Type *type, uint32_t leaf) const {
    if (mapping.slots.empty())
      return module.number(type, 1);
    Values parts;
    if (type->isMatrix()) {
      for (unsigned row = 0; row < type->rows(); ++row)
        parts.push_back(load(builder, mapping, type->element, leaf + row * type->columns()));
      return builder.construct(type, parts);
    }
    for (const Slot slot : llvm::ArrayRef(mapping.slots).slice(leaf, type->width())) {
      Value *scalar = slot.variable->valueType()->isArray()
                          ? builder.load(builder.partRef(slot.variable, slot.component))
                          : builder.extract(builder.load(slot.variable), slot.component);
      parts.push_back(adjust(builder, scalar, mapping, slot));
    }
    return builder.convert(builder.vector(parts), type->scalar);
  }

  void store(Builder &builder, const Mapping &mapping, Value *value, uint32_t leaf) const {
    if (value->type->isMatrix()) {
      for (auto [index, row] : llvm::enumerate(builder.parts(value)))
        store(builder, mapping, row, leaf + index * row->type->width());
      return;
    }
    const llvm::ArrayRef<Slot> slots = llvm::ArrayRef(mapping.slots).slice(leaf, value->type->width());
    Global *first = slots.front().variable;
    Values scalars = builder.parts(builder.convert(value, first->valueType()->withoutArrays()->scalar));
    for (auto [scalar, slot] : llvm::zip_equal(scalars, slots))
      scalar = adjust(builder, scalar, mapping, slot);
    if (first == slots.back().variable && first->valueType()->isVector() &&
        first->valueType()->count == slots.size())
      return builder.store(first, builder.vector(scalars));
    for (auto [scalar, slot] : llvm::zip_equal(scalars, slots))
      builder.store(builder.partRef(slot.variable, slot.component), scalar);
  }

  /// Copies between a local variable and the input or output that it stands for, a vector at a time.
  void copy(Builder &builder, Value *to, Value *from) {
    const Type *type = to->type->element;
    if (type->isScalar() || type->isVector())
      return builder.store(to, builder.load(from));
    for (unsigned index = 0; index < type->count; ++index) {
      Value *part = builder.partRef(to, index);
      copy(builder, part, builder.partRef(from, index));
    }
  }

  void copyIndexedVariables() {
    Builder builder(module);
    Region &body = entry.function->body;
    for (auto &[global, mapping] : mappings) {
      if (!isIndexed.lookup(global))
        continue;
      builder.loc = global->loc;
      builder.insertBefore(body.first);
      Value *local = builder.variable(global->valueType(), elementOf(global).name), *start = local->next;
      forEachInstruction(body, [&, source = global](Value *instruction) {
        std::replace(instruction->operands.begin(), instruction->operands.end(), static_cast<Value *>(source),
                     local);
        if (instruction->is(Op::Element) && rootOf(instruction) == local)
          instruction->type = builder.partRefType(instruction->operand(0)->type, 0);
        if (instruction->is(Op::Return) && source->space() == Space::Output) {
          builder.insertBefore(instruction);
          copy(builder, source, local);
        }
      });
      builder.insertBefore(start);
      if (global->space() == Space::Input)
        copy(builder, local, global);
    }
  }

  Value *lower(Builder &builder, Value *access) {
    Global *root =
        access->is(Op::Load) || access->is(Op::Store) ? rootOf(access->operand(0))->asGlobal() : nullptr;
    auto *found = mappings.find(root);
    if (found == mappings.end())
      return nullptr;
    const Mapping &mapping = found->second;
    if (access->is(Op::Load))
      return load(builder, mapping, access->type, firstLeafOf(access->operand(0)));
    Value *value = access->operand(1);
    if (!mapping.slots.empty())
      store(builder, mapping, value, firstLeafOf(access->operand(0)));
    else if (value != module.number(value->type, 1))
      compilation.refuse(elementOf(root).loc, "has no point size but 1");
    return module.none();
  }

  Compilation &compilation;
  Module &module;
  EntryPoint &entry;
  const bool hasSecondSource = llvm::any_of(
      entry.interface, [](const Global *global) { return elementOf(global).blendIndex.value_or(0) != 0; });
  llvm::DenseMap<const Value *, bool> isIndexed; ///< Has each variable that is used.
  llvm::MapVector<Global *, Mapping> mappings;
  bool needsSampleIndex = false;
};

} // namespace

void lowerInterface(Compilation &compilation) { InterfaceLowering(compilation).run(); }

} // namespace hlslc::wgsl
