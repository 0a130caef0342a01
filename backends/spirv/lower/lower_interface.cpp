#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/lower/stage_variables.h"
#include "backends/spirv/target_ops.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {
namespace {

using namespace ir;

/// Where the scalars of an HLSL input or output are in a Vulkan variable.
struct Mapping {
  Global *variable = nullptr;
  std::optional<spv::BuiltIn> builtin;
  /// If set, the shapes differ: the scalars, in order, are those of the variable from this one on.
  std::optional<uint32_t> firstScalar;
  bool perVertex = false; ///< The variable is an array of the triangle's three values.
};

class InterfaceLowering {
public:
  InterfaceLowering(Compilation &compilation, EntryPoint &entry)
      : compilation(compilation), module(compilation.module), entry(entry) {}

  void run() {
    llvm::SmallVector<Function *, 2> functions{entry.function};
    if (entry.patchConstantFunction)
      functions.push_back(entry.patchConstantFunction);
    for (Function *function : functions)
      forEachInstruction(function->body, [&](Value *instruction) {
        for (Value *operand : instruction->operands)
          if (operand->is(Op::Global))
            used.insert(operand);
      });

    std::vector<Global *> declared = std::exchange(entry.interface, {});
    mapVariables(declared, Space::Input);
    mapVariables(declared, Space::Output);
    for (Global *global : declared) {
      if (global->space() == Space::Payload)
        global->spirvStorageClass = payloadStorage(global->interface.role);
      if (global->interface.role == InterfaceRole::MeshPayload && used.contains(global))
        keep(global);
    }
    for (Function *function : functions)
      rewrite(module, *function,
              [&](Builder &builder, Value *instruction) { return lower(builder, instruction); });
  }

private:
  static spv::StorageClass payloadStorage(InterfaceRole role) {
    if (role == InterfaceRole::RayPayload)
      return spv::StorageClassIncomingRayPayloadKHR;
    if (role == InterfaceRole::CallableData)
      return spv::StorageClassIncomingCallableDataKHR;
    return role == InterfaceRole::HitAttributes ? spv::StorageClassHitAttributeKHR
                                                : spv::StorageClassTaskPayloadWorkgroupEXT;
  }

  bool isKept(const Global *global) const {
    return global->space() == Space::Output || used.contains(global) ||
           compilation.options.preserveInterface || module.options.optimizationLevel == 0;
  }

  void mapVariables(llvm::ArrayRef<Global *> declared, Space space) {
    llvm::SmallVector<StageVariable, 16> located, clip, cull;
    for (Global *global : declared) {
      if (global->space() != space)
        continue;
      if (global->interface.role == InterfaceRole::Indices) {
        mapIndices(global);
        continue;
      }
      if (global->interface.elements.empty())
        continue;
      StageVariable variable{global, entry.stage};
      const SignatureElement &element = variable.element();
      global->decorations.insert(global->decorations.end(), element.decorations.begin(),
                                 element.decorations.end());
      if (findAnnotation(element.decorations, spv::DecorationBuiltIn) ||
          findAnnotation(element.decorations, spv::DecorationLocation))
        mapPlain(variable);
      else if (std::optional<Builtin> builtin = findBuiltin(compilation, variable); !builtin)
        located.push_back(variable);
      else if (builtin->type)
        mapBuiltin(variable, *builtin);
      else
        (builtin->name == spv::BuiltInClipDistance ? clip : cull).push_back(variable);
    }
    mapDistances(clip);
    mapDistances(cull);
    assignLocations(compilation, located);
    for (const StageVariable &variable : located)
      mapPlain(variable);
    for (Global *global : declared)
      if (global->space() == space && findAnnotation(global->decorations, spv::DecorationLocation))
        compilation.locatedVariables.emplace_back(&entry, global);
  }

  const Type *arrayedLike(const Global *global, const Type *type) {
    return global->interface.arrayed ? module.arrayType(type, global->valueType()->count) : type;
  }

  void keep(Global *variable) {
    if (!llvm::is_contained(entry.interface, variable))
      entry.interface.push_back(variable);
  }

  void mapIndices(Global *global) {
    const Type *type = withLeafKind(module, global->valueType(), ScalarKind::U32);
    uint32_t builtin = spv::BuiltInPrimitivePointIndicesEXT + type->element->width() - 1;
    Mapping &mapping = mappings[global];
    if (compilation.features.usesNvMeshShading()) {
      type = module.arrayType(module.uintType(), type->leafCount);
      builtin = spv::BuiltInPrimitiveIndicesNV;
      mapping.firstScalar = 0;
      global->interface.arrayed = false;
    }
    mapping.variable = module.createGlobal(global->name, type, Space::Output, global->loc);
    decorate(*mapping.variable, spv::DecorationBuiltIn, {builtin});
    keep(mapping.variable);
  }

  /// A `sample` input makes the shader run for each sample, even if it is dropped as unused.
  void keepSampleRate(const StageVariable &dropped) {
    if (entry.stage != Stage::Pixel || dropped.element().sampling != Sampling::Sample)
      return;
    compilation.features.require(spv::CapabilitySampleRateShading, dropped.element().loc);
    keep(compilation.builtinInput(spv::BuiltInSampleId, module.uintType(), entry.stage));
  }

  void mapPlain(const StageVariable &source) {
    Global *global = source.global;
    if (!isKept(global))
      return keepSampleRate(source);
    const Type *type = global->valueType();
    if (type->withoutArrays()->isBool() && !findAnnotation(global->decorations, spv::DecorationBuiltIn))
      type = withLeafKind(module, type, ScalarKind::U32);
    bool perVertex = source.element().readAtVertices;
    if (perVertex)
      type = module.arrayType(type, 3);
    Global *variable = global;
    if (type != global->valueType()) {
      variable = module.createGlobal("", type, global->space());
      variable->decorations = global->decorations;
      mappings[global] = {.variable = variable, .perVertex = perVertex};
    }
    if (perVertex) {
      compilation.features.require(spv::CapabilityFragmentBarycentricKHR, source.element().loc);
      decorate(*variable, spv::DecorationPerVertexKHR);
    }
    variable->name = (source.isInput() ? "in.var." : "out.var.") + source.semantic();
    describe(source, *variable);
    keep(variable);
  }

  Global *builtinVariable(const StageVariable &source, const Builtin &builtin) {
    compilation.features.require(builtin.capability, source.element().loc);
    const Type *type = arrayedLike(source.global, builtin.type);
    // Inputs that need no decorations of their own are shared with the ops that read built-ins.
    bool isShared =
        source.isInput() && !source.global->interface.arrayed && !type->withoutArrays()->isFloat();
    Global *&variable = ownBuiltins[{builtin.name, static_cast<uint32_t>(source.global->space())}];
    if (!variable)
      variable = isShared ? compilation.builtinInput(builtin.name, type, entry.stage)
                          : module.createGlobal("", type, source.global->space());
    decorate(*variable, spv::DecorationBuiltIn, {builtin.name});
    for (const SpirvAnnotation &decoration : source.global->decorations)
      if (!findAnnotation(variable->decorations, decoration.kind))
        variable->decorations.push_back(decoration);
    describe(source, *variable);
    keep(variable);
    return variable;
  }

  void mapBuiltin(const StageVariable &source, const Builtin &builtin) {
    // A pixel shader may share its input struct with the stage before, but Vulkan gives it no point size.
    if (builtin.name == spv::BuiltInPointSize && entry.stage == Stage::Pixel) {
      if (used.contains(source.global))
        compilation.diagnostics.error(source.element().loc, "a pixel shader cannot read 'PointSize'");
      mappings[source.global] = {};
      return;
    }
    bool neverCulled = builtin.name == spv::BuiltInCullPrimitiveEXT && source.isInput();
    // SV_SampleIndex makes the shader run for each sample, even if it is not read.
    if (neverCulled || !(isKept(source.global) || builtin.name == spv::BuiltInSampleId)) {
      mappings[source.global] = {};
      return keepSampleRate(source);
    }
    if (builtin.name == spv::BuiltInCullPrimitiveEXT && compilation.features.usesNvMeshShading())
      return compilation.diagnostics.error(
          source.element().loc, "SPV_NV_mesh_shader cannot cull a primitive; -fspv-target-env=vulkan1.2 "
                                "has SPV_EXT_mesh_shader, which can");
    Mapping mapping{builtinVariable(source, builtin), builtin.name};
    if (withLeafKind(module, source.type(), builtin.type->withoutArrays()->scalar) != builtin.type)
      mapping.firstScalar = 0;
    if (source.type()->leafCount > builtin.type->leafCount)
      compilation.diagnostics.error(source.element().loc, "'" + source.semantic() +
                                                              "' has more components than its "
                                                              "Vulkan built-in");
    mappings[source.global] = mapping;
  }

  /// The clip or cull distances make one array, in the order of their semantic indices.
  void mapDistances(llvm::MutableArrayRef<StageVariable> sources) {
    if (llvm::none_of(sources, [&](const StageVariable &source) { return isKept(source.global); }))
      return;
    llvm::sort(sources, [](const auto &a, const auto &b) { return a.semanticIndex() < b.semanticIndex(); });
    uint32_t count = 0;
    for (const StageVariable &source : sources) {
      mappings[source.global].firstScalar = count;
      count += source.type()->leafCount;
    }
    Builtin builtin = *findBuiltin(compilation, sources[0]);
    builtin.type = module.arrayType(module.floatType(), count);
    Global *variable = builtinVariable(sources[0], builtin);
    for (const StageVariable &source : sources)
      mappings[source.global].variable = variable;
  }

  /// Adds the decorations that built-ins and other variables have in common.
  void describe(const StageVariable &source, Global &variable) {
    const SignatureElement &element = source.element();
    variable.loc = element.loc;
    // A domain shader's other system values are not outputs of the hull shader, and its location is not per
    // patch.
    std::optional<spv::BuiltIn> builtin = builtinIn(variable.decorations);
    if (builtin ? builtin == spv::BuiltInTessLevelOuter || builtin == spv::BuiltInTessLevelInner
                : source.role() == InterfaceRole::PatchConstant)
      decorate(variable, spv::DecorationPatch);
    if (source.role() == InterfaceRole::Primitive)
      decorate(variable, spv::DecorationPerPrimitiveEXT);
    if (element.precise && element.systemValue == SystemValue::Position && !source.isInput())
      decorate(variable, spv::DecorationInvariant);
    if (entry.streamCount > 1 && !source.isInput()) {
      compilation.features.require(spv::CapabilityGeometryStreams, element.loc);
      decorate(variable, spv::DecorationStream, {source.global->interface.stream});
    }
    if (compilation.options.reflect && !element.semantic.empty() &&
        !findAnnotation(variable.decorations, spv::DecorationUserSemantic)) {
      compilation.features.requireExtension("SPV_GOOGLE_hlsl_functionality1", "-fspv-reflect", element.loc,
                                            Version::V1_4);
      variable.decorations.push_back({.kind = spv::DecorationUserSemantic, .strings = {source.semantic()}});
    }
    if (entry.stage == (source.isInput() ? Stage::Pixel : Stage::Vertex) && !element.readAtVertices)
      describeInterpolation(element, variable);
  }

  void describeInterpolation(const SignatureElement &element, Global &variable) {
    const Type *leaf = variable.valueType()->withoutArrays();
    if (leaf->isBool())
      return;
    if (!leaf->isFloat() || leaf->scalar == ScalarKind::F64 || element.interpolation == Interpolation::Flat)
      return decorate(variable, spv::DecorationFlat);
    if (element.interpolation == Interpolation::NoPerspective &&
        element.systemValue != SystemValue::Barycentrics)
      decorate(variable, spv::DecorationNoPerspective);
    if (element.sampling == Sampling::Centroid)
      decorate(variable, spv::DecorationCentroid);
    if (element.sampling == Sampling::Sample) {
      compilation.features.require(spv::CapabilitySampleRateShading, element.loc);
      decorate(variable, spv::DecorationSample);
    }
  }

  // Accesses.

  /// An access, resolved: `ref` has the pointee's shape, or else holds its scalars from `firstScalar` on.
  struct MappedRef {
    Value *ref;
    Value *firstScalar = nullptr;
  };

  MappedRef locate(Builder &builder, Value *ref, const Mapping &mapping, Value *vertex) {
    Values steps = accessPath(ref);
    llvm::ArrayRef<Value *> path = steps;
    MappedRef mapped{mapping.variable};
    if (mapping.perVertex)
      mapped.ref = builder.element(mapped.ref, vertex);
    if (mapping.firstScalar && rootOf(ref)->asGlobal()->interface.arrayed)
      mapped.ref = builder.element(mapped.ref, path.consume_front()->operand(1));
    if (mapping.firstScalar)
      mapped.firstScalar = module.uint32(*mapping.firstScalar);
    for (Value *step : path) {
      if (mapped.firstScalar)
        mapped.firstScalar = builder.add(
            builder.mul(step->operand(1), module.uint32(step->type->element->leafCount)), mapped.firstScalar);
      else
        mapped.ref = builder.element(mapped.ref, step->operand(1));
    }
    return mapped;
  }

  /// Repeats `access`, a Load or an Interpolate, on the Vulkan variable.
  Value *load(Builder &builder, const Value *access, MappedRef mapped, bool perVertex) {
    auto read = [&](Value *ref) {
      if (access->is(Op::Load) || perVertex)
        return builder.load(ref);
      return builder.emit(Op::Interpolate, ref->type->element, {ref, access->operand(1)}, access->imm);
    };
    const Type *type = access->type;
    if (!mapped.firstScalar)
      return builder.convert(read(mapped.ref), type->scalar);
    Values scalars;
    for (uint32_t offset = 0; offset < type->leafCount; ++offset) {
      Value *index = builder.add(mapped.firstScalar, module.uint32(offset));
      Value *scalar = mapped.ref->type->element->isVector() ? builder.extractDynamic(read(mapped.ref), index)
                                                            : read(builder.element(mapped.ref, index));
      scalars.push_back(builder.convert(scalar, type->scalar));
    }
    llvm::ArrayRef<Value *> rest = scalars;
    return builder.unflatten(type, rest);
  }

  void store(Builder &builder, Value *value, MappedRef mapped) {
    ScalarKind kind = mapped.ref->type->element->withoutArrays()->scalar;
    if (!mapped.firstScalar)
      return builder.store(mapped.ref, builder.convert(value, kind));
    Values scalars;
    builder.flatten(value, scalars);
    for (auto [offset, scalar] : llvm::enumerate(scalars))
      builder.store(builder.element(mapped.ref, builder.add(mapped.firstScalar, module.uint32(offset))),
                    builder.convert(scalar, kind));
  }

  /// Applies `change` to one component of a position, if the access through `ref` covers it.
  Value *changeComponent(Builder &builder, Value *value, Value *ref, unsigned component,
                         llvm::function_ref<Value *(Value *)> change) {
    if (value->type->isVector() && component < value->type->count)
      return builder.insert(value, change(builder.extract(value, component)), component);
    if (!value->type->isScalar() || !ref->is(Op::Element))
      return value;
    return builder.select(builder.op(Op::Equal, {ref->operand(1), module.uint32(component)}), change(value),
                          value);
  }

  /// Applies the -fvk flags that bridge Direct3D's and Vulkan's meanings. Those for outputs undo themselves,
  /// so they serve for both storing and reading back.
  Value *adjust(Builder &builder, Value *value, Value *ref, const Mapping &mapping) {
    const Options &options = compilation.options;
    if (mapping.builtin == spv::BuiltInPosition && options.invertY && ref->type->space == Space::Output &&
        entry.stage != Stage::Hull)
      return changeComponent(builder, value, ref, 1, [&](Value *y) { return builder.op(Op::Neg, {y}); });
    if (mapping.builtin == spv::BuiltInFragCoord && options.dxPositionW)
      return changeComponent(builder, value, ref, 3,
                             [&](Value *w) { return builder.div(module.number(w->type, 1), w); });
    bool rebasesVertex = mapping.builtin == spv::BuiltInVertexIndex && options.nonzeroBaseVertex;
    if (!rebasesVertex && !(mapping.builtin == spv::BuiltInInstanceIndex && options.nonzeroBaseInstance))
      return value;
    compilation.features.require(spv::CapabilityDrawParameters, builder.loc);
    Value *base =
        compilation.loadBuiltin(builder, rebasesVertex ? spv::BuiltInBaseVertex : spv::BuiltInBaseInstance,
                                module.uintType(), entry.stage);
    return builder.sub(value, builder.convert(base, value->type->scalar));
  }

  Value *lower(Builder &builder, Value *instruction) {
    if (instruction->operands.empty() || instruction->type->isRef() ||
        !instruction->operand(0)->type->isRef())
      return nullptr;
    Value *ref = instruction->operand(0);
    if (entry.stage == Stage::Mesh && instruction->is(Op::Load) && ref->type->space == Space::Output)
      return compilation.refuse(
          instruction, "a mesh shader cannot read its outputs; keep the value in a variable as well");
    auto found = mappings.find(rootOf(ref));
    bool atVertex =
        instruction->is(Op::Interpolate) && instruction->immAs<InterpolateAt>() == InterpolateAt::Vertex;
    if (found == mappings.end())
      return nullptr;
    const Mapping &mapping = found->second;
    if (!mapping.variable)
      return module.zero(instruction->type);
    if (atVertex && !mapping.perVertex)
      return compilation.refuse(instruction, "Vulkan cannot read a system value at a vertex");
    MappedRef mapped = locate(builder, ref, mapping, atVertex ? instruction->operand(1) : module.uint32(0));
    if (instruction->is(Op::Store)) {
      store(builder, adjust(builder, instruction->operand(1), ref, mapping), mapped);
      return module.none();
    }
    if (instruction->is(Op::Load) || instruction->is(Op::Interpolate))
      return adjust(builder, load(builder, instruction, mapped, mapping.perVertex), ref, mapping);
    if (mapped.firstScalar)
      return compilation.refuse(instruction, "this system value can only be loaded and stored in SPIR-V");
    instruction->operands[0] = mapped.ref;
    return nullptr;
  }

  Compilation &compilation;
  Module &module;
  EntryPoint &entry;
  llvm::SmallDenseSet<const Value *, 32> used;
  llvm::SmallDenseMap<const Value *, Mapping, 8> mappings;
  llvm::SmallDenseMap<std::pair<uint32_t, uint32_t>, Global *, 8> ownBuiltins;
};

} // namespace

void lowerInterface(Compilation &compilation, EntryPoint &entry) {
  InterfaceLowering(compilation, entry).run();
}

} // namespace hlslc::spirv
