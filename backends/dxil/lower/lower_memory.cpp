#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "backends/dxil/lower/move_records.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/DenseSet.h>

#include <bit>

namespace hlslc::dxil {
namespace {

enum class Shape : uint8_t {
  /// A separate array for each component of its vector or matrix. One index then serves all of them.
  PerComponent,
  /// One array of scalars, because a component is picked at run time.
  Flat,
  /// Seen by other shaders or functions, so it keeps its structs and, in a library, its vectors. Long vectors
  /// are always kept so.
  Whole
};

struct Storage {
  Shape shape = Shape::PerComponent;
  /// The new variables. Those of a PerComponent one are made on first use.
  ir::Values roots;
  /// Of a PerComponent variable: a bit for each component that something reads.
  uint32_t readComponents = 0;
};

/// Where a ref points. Arrays, matrices and vectors within each other are one array of *units*.
struct Slice {
  ir::Value *original;  ///< The root that this is a part of.
  ir::Value *container; ///< A unit or an array of units. Null until a PerComponent slice has its component.
  ir::Value *offset;    ///< Into the container, in units.
  const ir::Type *type; ///< Of the original pointee.
  Shape shape;
  uint32_t component = 0;
  uint32_t columnStride = 1;
  /// A struct's member says; other matrices are column-major, as DXC's are by default.
  ir::Orientation orientation = ir::Orientation::ColumnMajor;
};

class MemoryLowering {
public:
  explicit MemoryLowering(const Translation &translation)
      : translation(translation), module(translation.module) {}

  void run() {
    if (translation.isLibrary()) {
      ir::splitLinkableStructs(module, [&](const ir::Global &part, const ir::StructMember &member) {
        if (member.spelling.isVectorOfOne)
          vectorsOfOne.insert(&part);
      });
      meetsOthers = llvm::any_of(
          module.functions, [](const ir::Function *each) { return each->isExported || each->isExternal; });
    }
    for (ir::Function *function : module.functions)
      ir::forEachInstruction(function->body, [&](ir::Value *instruction) { survey(instruction); });
    for (auto &[root, storage] : storages)
      if (isLinked(*root))
        shapeAsInDxc(*root, storage);
      else if (isReadWhole(*root, storage))
        storage.shape = Shape::Flat;
    for (ir::EntryPoint &entry : module.entryPoints)
      for (ir::Global *&global : entry.interface)
        if (global->space() == ir::Space::Payload)
          global = wholeRoot(global)->asGlobal();
    for (ir::Function *function : module.functions) {
      for (ir::Value *&param : function->body.params)
        if (param->type->isRef())
          param = wholeRoot(param);
      if (function->isExternal)
        continue;
      ir::rewrite(module, *function, [&](ir::Builder &current, ir::Value *instruction) {
        builder = &current;
        builder->flags = 0;
        return lower(instruction);
      });
    }
    if (!module.debug.isEmpty())
      moveRecords(module, [&](ir::Value *original) { return storedScalars(original); });
    for (ir::Value *ref : oldRefs)
      ref->parent->remove(ref);
    llvm::erase_if(module.globals, [&](const ir::Global *global) { return storages.contains(global); });
  }

private:
  /// Finds the simplest shape that each variable's uses allow.
  void survey(ir::Value *instruction) {
    if (instruction->is(ir::Op::Member) || instruction->is(ir::Op::Element))
      return;
    for (ir::Value *ref : instruction->operands) {
      if (!isMemory(ref))
        continue;
      ir::Value *root = ir::rootOf(ref);
      Storage &storage = storages[root];
      if (!isAccess(instruction) || root->type->hasLongVectors ||
          !root->type->element->withoutArrays()->isNumeric() ||
          (root->asGlobal() && root->asGlobal()->isExternal))
        storage.shape = Shape::Whole;
      // Debuggers show a global best if it is in one piece.
      if (module.debug.keepsValues && root->asGlobal())
        storage.shape = std::max(storage.shape, Shape::Flat);
      for (ir::Value *step = ref; step != root; step = step->operand(0))
        if (step->operand(0)->type->element->isNumeric() && !step->operand(1)->isConstant())
          storage.shape = std::max(storage.shape, Shape::Flat);
      // In a debug build, the debugger reads all that is stored.
      if (storage.shape == Shape::PerComponent &&
          (!instruction->is(ir::Op::Store) || module.debug.keepsValues))
        storage.readComponents |= componentsOf(ref);
    }
  }

  std::optional<StoredScalars> storedScalars(const ir::Value *original) const {
    auto found = storages.find(original);
    if (found == storages.end())
      return std::nullopt;
    const Storage &storage = found->second;
    return StoredScalars{{storage.roots.begin(), storage.roots.end()}, storage.shape == Shape::PerComponent};
  }

  /// Whether it is groupshared memory that the code of another library may use too.
  bool isLinked(const ir::Value &root) const {
    return meetsOthers && root.asGlobal() && root.type->space == ir::Space::Workgroup &&
           !root.asGlobal()->mangledName.empty();
  }

  /// Of the variables with components, DXC splits only a lone vector, and that before shader model 6.9.
  void shapeAsInDxc(const ir::Value &root, Storage &storage) const {
    storage.readComponents = UINT32_MAX;
    if (!root.type->element->isVector() || translation.hasShaderModel(9))
      storage.shape = std::max(storage.shape, Shape::Flat);
  }

  /// DXC adds to a variable's name at each change of its form: `.v` as a matrix becomes a vector and again as
  /// a vector becomes an array, and `.1dim` as nested arrays become one. A linker that met other names would
  /// take them for other variables.
  std::string suffixInDxc(const ir::Global &source) const {
    const ir::Type *leaf = source.valueType();
    unsigned dimensions = 0;
    for (; leaf->isArray(); leaf = leaf->element)
      ++dimensions;
    const llvm::StringRef symbol = source.mangledName;
    const bool isVectorOfOne =
        vectorsOfOne.contains(&source) ||
        (leaf->isScalar() && symbol.contains("V?$vector@") && symbol.ends_with("$00@@A"));
    if (isVectorOfOne && dimensions == 0)
      return ".0";
    const bool becomesArray = isVectorOfOne || (leaf->isNumeric() && !leaf->isScalar() &&
                                                (!translation.hasShaderModel(9) || leaf->leafCount == 1));
    return std::string(leaf->isMatrix() ? ".v" : "") + (becomesArray ? ".v" : "") +
           (dimensions + becomesArray > 1 ? ".1dim" : "");
  }

  /// A GPU moves a whole vector of groupshared memory at once, if its components are adjacent.
  static bool isReadWhole(const ir::Value &root, const Storage &storage) {
    const ir::Type *unit = root.type->element->withoutArrays();
    return storage.shape == Shape::PerComponent && root.type->space == ir::Space::Workgroup &&
           unit->isVector() && std::countr_one(storage.readComponents) >= int(unit->count);
  }

  /// The components of a PerComponent variable that `ref` may cover.
  static uint32_t componentsOf(ir::Value *ref) {
    bool isComponent = ref->is(ir::Op::Element) && ref->operand(0)->type->element->isVector() &&
                       ir::rootOf(ref)->type->element->withoutArrays()->isVector();
    return isComponent ? 1u << ref->operand(1)->bits : UINT32_MAX;
  }

  bool isUnit(const ir::Type *type, Shape shape) const {
    if (type->isVector())
      return type->isLongVector() || shape == Shape::PerComponent ||
             (shape == Shape::Whole && translation.isLibrary());
    return !type->isArray() && (!type->isMatrix() || shape == Shape::PerComponent);
  }

  uint32_t unitsIn(const ir::Type *type, Shape shape) const {
    if (isUnit(type, shape))
      return 1;
    return type->isArray() ? type->count * unitsIn(type->element, shape) : uint32_t(type->leafCount);
  }

  const ir::Type *storedType(const ir::Type *type, Shape shape) {
    const ir::Type *leaf = type->withoutArrays(), *unit = leaf;
    if (leaf->isStruct())
      unit = storedStruct(leaf);
    else if (leaf->isNumeric())
      unit = module.vectorType(storedKind(leaf->scalar),
                               shape == Shape::Whole && isUnit(leaf, shape) ? leaf->width() : 1);
    return isUnit(type, shape) ? unit : module.arrayType(unit, unitsIn(type, shape));
  }

  const ir::Type *storedStruct(const ir::Type *type) {
    if (const ir::Type *known = structs.lookup(type))
      return known;
    ir::StructInfo info = *type->structure;
    for (ir::StructMember &member : info.members)
      member.type = storedType(member.type, Shape::Whole);
    return structs[type] = module.structType(std::move(info));
  }

  ir::Value *wholeRoot(ir::Value *original) {
    storages[original].shape = Shape::Whole;
    return rootOf(original, 0);
  }

  ir::Value *rootOf(ir::Value *original, uint32_t component) {
    Storage &storage = storages[original];
    if (storage.roots.size() <= component)
      storage.roots.resize(component + 1);
    if (!storage.roots[component])
      storage.roots[component] = createRoot(original, storage.shape, component);
    return storage.roots[component];
  }

  ir::Value *createRoot(ir::Value *original, Shape shape, uint32_t component) {
    const ir::Type *type = storedType(original->type->element, shape);
    if (original->is(ir::Op::Param)) {
      ir::Value *param = module.createValue(ir::Op::Param, module.refType(type, ir::Space::Function), {});
      param->imm = original->imm;
      param->parent = original->parent;
      return param;
    }
    const ir::Global *source = original->asGlobal();
    if (!source) {
      ir::Builder beside(module);
      beside.loc = original->loc;
      beside.insertBefore(original);
      return beside.variable(type);
    }
    bool isSplit = shape == Shape::PerComponent && !source->valueType()->withoutArrays()->isScalar();
    ir::Global *global =
        module.createGlobal(isSplit ? source->name + "." + std::to_string(component) : source->name, type,
                            source->space(), source->loc);
    if (!source->mangledName.empty())
      global->mangledName =
          source->mangledName +
          (isLinked(*source) && !isSplit ? suffixInDxc(*source) : global->name.substr(source->name.size()));
    global->isConstant = source->isConstant;
    global->isExternal = source->isExternal;
    global->interface = source->interface;
    if (source->initializer)
      global->initializer = storedConstant(source->initializer, shape, component);
    return global;
  }

  ir::Value *storedConstant(ir::Value *constant, Shape shape, uint32_t component) {
    ir::Values units;
    appendUnits(constant, shape, component, units);
    return isUnit(constant->type, shape) ? units.front()
                                         : module.constantComposite(storedType(constant->type, shape), units);
  }

  void appendUnits(ir::Value *constant, Shape shape, uint32_t component, ir::Values &units) {
    const ir::Type *type = constant->type;
    auto part = [&](ir::Value *whole, unsigned index) { return ir::Builder(module).extract(whole, index); };
    if (type->isScalar()) {
      units.push_back(module.constant(module.scalarType(storedKind(type->scalar)), constant->bits));
    } else if (type->isArray()) {
      for (uint32_t i = 0; i < type->count; ++i)
        appendUnits(part(constant, i), shape, component, units);
    } else if (shape == Shape::Whole && isUnit(type, shape)) {
      ir::Values parts;
      for (uint32_t i = 0; i < type->count; ++i)
        parts.push_back(storedConstant(part(constant, i), shape, 0));
      units.push_back(module.constantComposite(storedType(type, shape), parts));
    } else {
      for (uint32_t i = 0; i < type->leafCount; ++i)
        if (shape != Shape::PerComponent || i == component)
          appendUnits(part(part(constant, i % type->count), i / type->count), shape, 0, units);
    }
  }

  /// The ref to the unit at a slice.
  ir::Value *unitRef(const Slice &slice) {
    ir::Value *container = slice.container ? slice.container : rootOf(slice.original, slice.component);
    return container->type->element->isArray() ? builder->element(container, slice.offset) : container;
  }

  Slice partOf(Slice slice, ir::Value *index) {
    const ir::Type *whole = slice.type;
    bool entersUnit = slice.shape == Shape::Whole && isUnit(whole, slice.shape) &&
                      unitRef(slice)->type->element->isComposite();
    slice.type = whole->part(whole->isStruct() ? unsigned(index->bits) : 0);
    if (entersUnit) {
      ir::Value *unit = unitRef(slice);
      slice.container =
          whole->isStruct() ? builder->member(unit, unsigned(index->bits)) : builder->element(unit, index);
      slice.offset = module.uint32(0);
      if (whole->isStruct())
        slice.orientation = whole->members()[index->bits].orientation;
      return slice;
    }
    bool byRows = slice.orientation == ir::Orientation::RowMajor;
    uint32_t stride = whole->isArray()    ? unitsIn(slice.type, slice.shape)
                      : whole->isVector() ? slice.columnStride
                      : byRows            ? whole->columns()
                                          : 1;
    if (whole->isMatrix())
      slice.columnStride = byRows ? 1 : whole->rows();
    if (slice.shape == Shape::PerComponent && !whole->isArray())
      slice.component += uint32_t(index->bits) * stride;
    else
      slice.offset = builder->add(slice.offset, builder->mul(index, module.uint32(stride)));
    return slice;
  }

  Slice sliceOf(ir::Value *ref) {
    ir::Value *original = ir::rootOf(ref);
    Shape shape = storages[original].shape;
    Slice slice{original, shape == Shape::PerComponent ? nullptr : rootOf(original, 0), module.uint32(0),
                original->type->element, shape};
    for (ir::Value *step : ir::accessPath(ref))
      slice = partOf(slice, step->is(ir::Op::Member) ? module.uint32(step->imm) : step->operand(1));
    return slice;
  }

  /// Whether one load or store moves the value at a slice.
  bool isSingleAccess(const Slice &slice) {
    return !slice.type->isComposite() || (slice.type->isVector() && slice.shape == Shape::Whole &&
                                          unitRef(slice)->type->element->isVector());
  }

  ir::Value *load(const Slice &slice) {
    if (isSingleAccess(slice)) {
      ir::Value *loaded = builder->load(unitRef(slice));
      return slice.type->isNumeric() ? builder->convert(loaded, slice.type->scalar) : loaded;
    }
    ir::Values parts;
    for (uint32_t i = 0; i < slice.type->count; ++i)
      parts.push_back(load(partOf(slice, module.uint32(i))));
    return builder->construct(slice.type, parts);
  }

  void store(const Slice &slice, ir::Value *value) {
    if (value->is(ir::Op::Undef))
      return;
    if (!isSingleAccess(slice)) {
      for (uint32_t i = 0; i < slice.type->count; ++i)
        store(partOf(slice, module.uint32(i)), builder->extract(value, i));
    } else if (slice.shape != Shape::PerComponent ||
               (storages[slice.original].readComponents >> slice.component & 1)) {
      builder->store(unitRef(slice), value->type->isNumeric()
                                         ? builder->convert(value, storedKind(value->type->scalar))
                                         : value);
    }
  }

  ir::Value *lower(ir::Value *instruction) {
    if (instruction->family() == ir::OpFamily::Memory && isMemory(instruction)) {
      oldRefs.push_back(instruction);
      return nullptr;
    }
    if (instruction->is(ir::Op::Load) && isMemory(instruction->operand(0)))
      return load(sliceOf(instruction->operand(0)));
    if (instruction->is(ir::Op::Store) && isMemory(instruction->operand(0))) {
      store(sliceOf(instruction->operand(0)), instruction->operand(1));
      return module.none();
    }
    for (ir::Value *&ref : instruction->operands)
      if (isMemory(ref)) {
        Slice slice = sliceOf(ref);
        ref = isUnit(slice.type, slice.shape) ? unitRef(slice) : slice.container;
      }
    return nullptr;
  }

  const Translation &translation;
  ir::Module &module;
  ir::Builder *builder = nullptr;
  bool meetsOthers = false; ///< It is a library that exports or imports a function.
  llvm::DenseSet<const ir::Global *> vectorsOfOne;
  llvm::DenseMap<const ir::Value *, Storage> storages;
  /// Later accesses still read their paths from these, so they go last.
  ir::Values oldRefs;
  llvm::DenseMap<const ir::Type *, const ir::Type *> structs;
};

} // namespace

void lowerMemory(const Translation &translation) {
  const ir::Module &module = translation.module;
  if (translation.isLibrary() || module.mayHave({ir::Op::Var}) || llvm::any_of(module.globals, isMemory))
    MemoryLowering(translation).run();
}

} // namespace hlslc::dxil
