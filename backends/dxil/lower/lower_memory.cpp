#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {
namespace {

enum class Form : uint8_t {
  /// A separate array for each component of its vector or matrix. One index then serves all of them.
  PerComponent,
  /// One array of scalars, because a component is picked at run time.
  Flat,
  /// Seen by other shaders or functions, so it keeps its structs and, in a library, its vectors.
  Whole
};

struct Storage {
  Form form = Form::PerComponent;
  /// The new variables. Those of a PerComponent one are made on first use.
  ir::Values roots;
  /// Of a PerComponent variable: a bit for each component that something reads.
  uint32_t readComponents = 0;
};

/// Where a ref points. Arrays, matrices and vectors within each other are one array of *units*.
struct Place {
  ir::Value *original;  ///< The root that this is a part of.
  ir::Value *container; ///< A unit or an array of units. Null until a PerComponent place has its component.
  ir::Value *offset;    ///< Into the container, in units.
  const ir::Type *type; ///< Of the original pointee.
  Form form;
  uint32_t component = 0;
  uint32_t columnStride = 1; ///< Matrices are column-major, as DXC's are by default.
};

bool isMemory(const ir::Value *value) {
  using enum ir::Space;
  return value->type && value->type->isRef() &&
         llvm::is_contained({Function, Private, Workgroup, Payload}, value->type->space);
}

bool isAccess(const ir::Value *instruction) {
  using enum ir::Op;
  return llvm::is_contained({Load, Store, Atomic, AtomicCompareExchange}, instruction->op);
}

class MemoryLowering {
public:
  explicit MemoryLowering(const Context &context) : context(context), module(context.module) {}

  void run() {
    for (ir::Function *function : module.functions)
      ir::forEachInstruction(function->body, [&](ir::Value *instruction) { survey(instruction); });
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
  }

private:
  /// Finds the simplest form that each variable's uses allow.
  void survey(ir::Value *instruction) {
    if (instruction->is(ir::Op::Member) || instruction->is(ir::Op::Element))
      return;
    for (ir::Value *ref : instruction->operands) {
      if (!isMemory(ref))
        continue;
      ir::Value *root = ir::rootOf(ref);
      Storage &storage = storages[root];
      if (!isAccess(instruction) || !root->type->element->withoutArrays()->isNumeric() ||
          (root->asGlobal() && root->asGlobal()->isExternal))
        storage.form = Form::Whole;
      for (ir::Value *step = ref; step != root; step = step->operand(0))
        if (step->operand(0)->type->element->isNumeric() && !step->operand(1)->isConstant())
          storage.form = std::max(storage.form, Form::Flat);
      if (storage.form == Form::PerComponent && !instruction->is(ir::Op::Store))
        storage.readComponents |= componentsOf(ref);
    }
  }

  /// The components of a PerComponent variable that `ref` may cover.
  static uint32_t componentsOf(ir::Value *ref) {
    bool isComponent = ref->is(ir::Op::Element) && ref->operand(0)->type->element->isVector() &&
                       ir::rootOf(ref)->type->element->withoutArrays()->isVector();
    return isComponent ? 1u << ref->operand(1)->bits : UINT32_MAX;
  }

  bool isUnit(const ir::Type *type, Form form) const {
    if (type->isVector())
      return form == Form::PerComponent || (form == Form::Whole && context.isLibrary());
    return !type->isArray() && (!type->isMatrix() || form == Form::PerComponent);
  }

  uint32_t unitsIn(const ir::Type *type, Form form) const {
    if (isUnit(type, form))
      return 1;
    return type->isArray() ? type->count * unitsIn(type->element, form) : uint32_t(type->leafCount);
  }

  const ir::Type *storedType(const ir::Type *type, Form form) {
    const ir::Type *leaf = type->withoutArrays(), *unit = leaf;
    if (leaf->isStruct())
      unit = storedStruct(leaf);
    else if (leaf->isNumeric())
      unit = module.vectorType(storedKind(leaf->scalar),
                               form == Form::Whole && isUnit(leaf, form) ? leaf->width() : 1);
    return isUnit(type, form) ? unit : module.arrayType(unit, unitsIn(type, form));
  }

  const ir::Type *storedStruct(const ir::Type *type) {
    if (const ir::Type *known = structs.lookup(type))
      return known;
    ir::StructInfo info = *type->structure;
    for (ir::StructMember &member : info.members)
      member.type = storedType(member.type, Form::Whole);
    return structs[type] = module.structType(std::move(info));
  }

  ir::Value *wholeRoot(ir::Value *original) {
    storages[original].form = Form::Whole;
    return rootOf(original, 0);
  }

  ir::Value *rootOf(ir::Value *original, uint32_t component) {
    Storage &storage = storages[original];
    if (storage.roots.size() <= component)
      storage.roots.resize(component + 1);
    if (!storage.roots[component])
      storage.roots[component] = createRoot(original, storage.form, component);
    return storage.roots[component];
  }

  ir::Value *createRoot(ir::Value *original, Form form, uint32_t component) {
    const ir::Type *type = storedType(original->type->element, form);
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
    bool isSplit = form == Form::PerComponent && !source->valueType()->withoutArrays()->isScalar();
    ir::Global *global =
        module.createGlobal(isSplit ? source->name + "." + std::to_string(component) : source->name, type,
                            source->space(), source->loc);
    global->isConstant = source->isConstant;
    global->isExternal = source->isExternal;
    global->interface = source->interface;
    if (source->initializer)
      global->initializer = storedConstant(source->initializer, form, component);
    return global;
  }

  ir::Value *storedConstant(ir::Value *constant, Form form, uint32_t component) {
    ir::Values units;
    appendUnits(constant, form, component, units);
    return isUnit(constant->type, form) ? units.front()
                                        : module.constantComposite(storedType(constant->type, form), units);
  }

  void appendUnits(ir::Value *constant, Form form, uint32_t component, ir::Values &units) {
    const ir::Type *type = constant->type;
    auto part = [&](ir::Value *whole, unsigned index) { return ir::Builder(module).extract(whole, index); };
    if (type->isScalar()) {
      units.push_back(module.constant(module.scalarType(storedKind(type->scalar)), constant->bits));
    } else if (type->isArray()) {
      for (uint32_t i = 0; i < type->count; ++i)
        appendUnits(part(constant, i), form, component, units);
    } else if (form == Form::Whole && isUnit(type, form)) {
      ir::Values parts;
      for (uint32_t i = 0; i < type->count; ++i)
        parts.push_back(storedConstant(part(constant, i), form, 0));
      units.push_back(module.constantComposite(storedType(type, form), parts));
    } else {
      for (uint32_t i = 0; i < type->leafCount; ++i)
        if (form != Form::PerComponent || i == component)
          appendUnits(part(part(constant, i % type->count), i / type->count), form, 0, units);
    }
  }

  /// The ref to the unit at a place.
  ir::Value *unitRef(const Place &place) {
    ir::Value *container = place.container ? place.container : rootOf(place.original, place.component);
    return container->type->element->isArray() ? builder->element(container, place.offset) : container;
  }

  Place partOf(Place place, ir::Value *index) {
    const ir::Type *whole = place.type;
    bool entersUnit = place.form == Form::Whole && isUnit(whole, place.form) &&
                      unitRef(place)->type->element->isComposite();
    place.type = whole->part(whole->isStruct() ? unsigned(index->bits) : 0);
    if (entersUnit) {
      ir::Value *unit = unitRef(place);
      place.container =
          whole->isStruct() ? builder->member(unit, unsigned(index->bits)) : builder->element(unit, index);
      place.offset = module.uint32(0);
      return place;
    }
    uint32_t stride = whole->isArray()    ? unitsIn(place.type, place.form)
                      : whole->isVector() ? place.columnStride
                                          : 1;
    if (whole->isMatrix())
      place.columnStride = whole->rows();
    if (place.form == Form::PerComponent && !whole->isArray())
      place.component += uint32_t(index->bits) * stride;
    else
      place.offset = builder->add(place.offset, builder->mul(index, module.uint32(stride)));
    return place;
  }

  Place placeOf(ir::Value *ref) {
    ir::Value *original = ir::rootOf(ref);
    Form form = storages[original].form;
    Place place{original, form == Form::PerComponent ? nullptr : rootOf(original, 0), module.uint32(0),
                original->type->element, form};
    for (ir::Value *step : ir::accessPath(ref))
      place = partOf(place, step->is(ir::Op::Member) ? module.uint32(step->imm) : step->operand(1));
    return place;
  }

  /// Whether one load or store moves the value at a place.
  bool isSingleAccess(const Place &place) {
    return !place.type->isComposite() ||
           (place.type->isVector() && place.form == Form::Whole && unitRef(place)->type->element->isVector());
  }

  ir::Value *load(const Place &place) {
    if (isSingleAccess(place)) {
      ir::Value *loaded = builder->load(unitRef(place));
      return place.type->isNumeric() ? builder->convert(loaded, place.type->scalar) : loaded;
    }
    ir::Values parts;
    for (uint32_t i = 0; i < place.type->count; ++i)
      parts.push_back(load(partOf(place, module.uint32(i))));
    return builder->construct(place.type, parts);
  }

  void store(const Place &place, ir::Value *value) {
    if (value->is(ir::Op::Undef))
      return;
    if (!isSingleAccess(place)) {
      for (uint32_t i = 0; i < place.type->count; ++i)
        store(partOf(place, module.uint32(i)), builder->extract(value, i));
    } else if (place.form != Form::PerComponent ||
               (storages[place.original].readComponents >> place.component & 1)) {
      builder->store(unitRef(place), value->type->isNumeric()
                                         ? builder->convert(value, storedKind(value->type->scalar))
                                         : value);
    }
  }

  ir::Value *lower(ir::Value *instruction) {
    if (instruction->is(ir::Op::Member) || instruction->is(ir::Op::Element))
      return nullptr;
    if (instruction->is(ir::Op::Load) && isMemory(instruction->operand(0)))
      return load(placeOf(instruction->operand(0)));
    if (instruction->is(ir::Op::Store) && isMemory(instruction->operand(0))) {
      store(placeOf(instruction->operand(0)), instruction->operand(1));
      return module.none();
    }
    for (ir::Value *&ref : instruction->operands)
      if (isMemory(ref)) {
        Place place = placeOf(ref);
        ref = isUnit(place.type, place.form) ? unitRef(place) : place.container;
      }
    return nullptr;
  }

  const Context &context;
  ir::Module &module;
  ir::Builder *builder = nullptr;
  llvm::DenseMap<const ir::Value *, Storage> storages;
  llvm::DenseMap<const ir::Type *, const ir::Type *> structs;
};

} // namespace

void lowerMemory(const Context &context) {
  const ir::Module &module = context.module;
  if (context.isLibrary() || module.mayHave({ir::Op::Var}) || llvm::any_of(module.globals, isMemory))
    MemoryLowering(context).run();
}

} // namespace hlslc::dxil
