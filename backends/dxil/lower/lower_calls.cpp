// Gives the functions that are not inlined DXC's calling convention. Structs, arrays, resources and ray
// queries go by pointer, and such a result through a pointer before the parameters. What a pointer leads to
// has its boundary type, and the code that reads or writes it is rewritten to suit:
//
//   %row = element(%matrix, 1); store(%row, %v)      becomes      %all = load(member(%wrapper, 0)); ...
//
// Outside a library no other compiler calls them and no vector may appear, so all but scalars go by pointer.
#include "backends/dxil/lower/boundary_types.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/MapVector.h>

namespace hlslc::dxil {
namespace {

using ir::Orientation;

/// How a parameter or a result crosses.
struct Passing {
  const ir::Type *declared = nullptr; ///< Of the value, or of what a ref leads to.
  const ir::Type *boundary = nullptr;
  Orientation orientation = Orientation::ColumnMajor;
  bool isRef = false;
  bool isByPointer = false; ///< A ref, or a value that goes through memory.

  bool hasMemoryOf(const Passing &other) const {
    return boundary == other.boundary && orientation == other.orientation;
  }
};

struct Signature {
  Passing result;
  llvm::SmallVector<Passing, 4> parameters;
};

/// Memory of a boundary type, which code takes for `type`.
struct View {
  ir::Value *ref;
  const ir::Type *type;
  Orientation orientation;
  /// If `type` is a matrix: a row of it, and then a column.
  ir::Values indices;
};

View viewOf(ir::Value *ref, const Passing &passing) { return {ref, passing.declared, passing.orientation}; }

ir::Value *toScalars(ir::Builder &builder, ir::Value *matrix, const ir::Type *wrapper,
                     Orientation orientation) {
  ir::Values byRows, scalars;
  builder.flatten(matrix, byRows);
  const unsigned rows = matrix->type->rows(), columns = matrix->type->columns();
  for (unsigned i = 0; i < byRows.size(); ++i)
    scalars.push_back(
        builder.convert(byRows[orientation == Orientation::RowMajor ? i : i % rows * columns + i / rows],
                        wrapper->part(0)->scalar));
  return builder.vector(scalars);
}

ir::Value *toMatrix(ir::Builder &builder, const ir::Type *type, ir::Value *scalars, Orientation orientation) {
  return buildComponents(builder, type, [&](unsigned row, unsigned column) {
    return builder.extract(scalars, orientation == Orientation::RowMajor ? row * type->columns() + column
                                                                         : column * type->rows() + row);
  });
}

ir::Value *toBoundary(ir::Builder &builder, ir::Value *value, const Passing &passing) {
  if (passing.boundary == passing.declared)
    return value;
  return builder.construct(
      passing.boundary,
      value->type->isMatrix() ? toScalars(builder, value, passing.boundary, Orientation::RowMajor) : value);
}

ir::Value *fromBoundary(ir::Builder &builder, ir::Value *value, const Passing &passing) {
  if (passing.boundary == passing.declared)
    return value;
  ir::Value *inner = builder.extract(value, 0);
  return passing.declared->isMatrix() ? toMatrix(builder, passing.declared, inner, Orientation::RowMajor)
                                      : inner;
}

View partOf(ir::Builder &builder, View view, ir::Value *index) {
  const ir::Type *whole = view.type;
  if (whole->isMatrix()) {
    view.indices.push_back(index);
    return view;
  }
  view.type = whole->part(whole->isStruct() ? unsigned(index->bits) : 0);
  if (view.type->leafCount == 0)
    return view;
  if (whole->isStruct()) {
    view.orientation = whole->members()[index->bits].orientation;
    view.ref = builder.member(view.ref, unsigned(index->bits) - hasEmptyBase(whole));
    return view;
  }
  view.ref = builder.element(view.ref, index);
  if (wrapperOf(view.ref->type->element) == Wrapper::Dimension)
    view.ref = builder.member(view.ref, 0);
  return view;
}

/// Of a view that is no aggregate.
ir::Value *unwrapped(ir::Builder &builder, const View &view) {
  return view.ref->type->element->isStruct() ? builder.member(view.ref, 0) : view.ref;
}

ir::Value *loadMatrix(ir::Builder &builder, const View &view) {
  return toMatrix(builder, view.type, builder.load(unwrapped(builder, view)), view.orientation);
}

ir::Value *load(ir::Builder &builder, const View &view) {
  const ir::Type *type = view.type;
  if (type->leafCount == 0)
    return builder.module.undef(type);
  if (view.ref->type->element == type)
    return builder.load(view.ref);
  if (type->isMatrix()) {
    ir::Value *value = loadMatrix(builder, view);
    for (ir::Value *index : view.indices)
      value = builder.extractDynamic(value, index);
    return value;
  }
  if (!type->isAggregate())
    return builder.load(unwrapped(builder, view));
  ir::Values parts;
  for (uint32_t i = 0; i < type->count; ++i)
    parts.push_back(load(builder, partOf(builder, view, builder.module.uint32(i))));
  return builder.construct(type, parts);
}

ir::Value *withPart(ir::Builder &builder, ir::Value *whole, llvm::ArrayRef<ir::Value *> indices,
                    ir::Value *part) {
  if (indices.size() > 1)
    part = withPart(builder, builder.extractDynamic(whole, indices[0]), indices.drop_front(), part);
  return builder.insertDynamic(whole, part, indices[0]);
}

void store(ir::Builder &builder, const View &view, ir::Value *value) {
  const ir::Type *type = view.type;
  if (type->leafCount == 0 || value->is(ir::Op::Undef))
    return;
  if (view.ref->type->element == type)
    return builder.store(view.ref, value);
  if (type->isAggregate()) {
    for (uint32_t i = 0; i < type->count; ++i)
      store(builder, partOf(builder, view, builder.module.uint32(i)), builder.extract(value, i));
    return;
  }
  if (!view.indices.empty())
    value = withPart(builder, loadMatrix(builder, view), view.indices, value);
  builder.store(unwrapped(builder, view),
                type->isMatrix() ? toScalars(builder, value, view.ref->type->element, view.orientation)
                                 : value);
}

using Signatures = llvm::DenseMap<const ir::Function *, Signature>;

class FunctionLowering {
public:
  FunctionLowering(ir::Module &module, const Signatures &signatures, ir::Function &function)
      : module(module), signatures(signatures), signature(signatures.find(&function)->second),
        function(function) {}

  void run() {
    lowerParameters();
    if (function.isExternal)
      return;
    if (module.mayHave({ir::Op::Call}))
      retypeArguments();
    ir::rewrite(module, function,
                [&](ir::Builder &builder, ir::Value *instruction) { return lower(builder, instruction); });
    for (ir::Value *ref : oldRefs)
      ref->parent->remove(ref);
  }

private:
  struct Root {
    ir::Value *ref;
    const Passing *passing;
  };

  const ir::Type *typeOf(const Passing &passing) {
    return passing.isByPointer ? module.refType(passing.boundary, ir::Space::Function) : passing.boundary;
  }

  ir::Value *variable(const ir::Type *type) {
    ir::Builder prologue(module);
    prologue.insertBefore(function.body.first);
    return prologue.variable(type);
  }

  void lowerParameters() {
    ir::Values originals(function.body.params);
    function.body.params = {};
    if (signature.result.isByPointer)
      result = module.addParam(function.body, typeOf(signature.result));
    function.returnType = result ? module.voidType() : signature.result.boundary;
    ir::Builder prologue(module);
    prologue.loc = function.loc;
    if (!function.isExternal)
      prologue.insertBefore(function.body.first);
    for (auto [original, passing] : llvm::zip_equal(originals, signature.parameters)) {
      ir::Value *param = module.addParam(function.body, typeOf(passing));
      if (function.isExternal || param->type == original->type)
        original->replacement = param;
      else if (passing.isRef)
        roots[original] = {param, &passing};
      else if (passing.isByPointer)
        original->replacement = load(prologue, viewOf(param, passing));
      else
        original->replacement = fromBoundary(prologue, param, passing);
    }
  }

  /// A variable that calls all take in one way gets that type, and needs no copy.
  void retypeArguments() {
    llvm::MapVector<ir::Value *, const Passing *> wanted;
    ir::forEachInstruction(function.body, [&](ir::Value *instruction) {
      if (instruction->family() == ir::OpFamily::Memory)
        return;
      for (auto [index, operand] : llvm::enumerate(instruction->operands)) {
        if (!operand->type->isRef() || !ir::rootOf(operand)->is(ir::Op::Var))
          continue;
        const Passing *passing = instruction->is(ir::Op::Call) && operand->is(ir::Op::Var)
                                     ? &signatures.find(instruction->callee)->second.parameters[index]
                                     : nullptr;
        const Passing *&known = wanted.insert({ir::rootOf(operand), passing}).first->second;
        if (!passing || (known && !known->hasMemoryOf(*passing)))
          known = nullptr;
      }
    });
    for (auto [original, passing] : wanted)
      if (passing && passing->boundary != passing->declared)
        roots[original] = {variable(passing->boundary), passing};
  }

  const Root *rootOf(ir::Value *ref) const {
    auto found = ref->type->isRef() ? roots.find(ir::rootOf(ref)) : roots.end();
    return found == roots.end() ? nullptr : &found->second;
  }

  View viewOfRef(ir::Builder &builder, ir::Value *ref) const {
    const Root *root = rootOf(ref);
    if (!root)
      return {ref, ref->type->element, Orientation::ColumnMajor};
    View view = viewOf(root->ref, *root->passing);
    for (ir::Value *step : ir::accessPath(ref))
      view = partOf(builder, view, step->is(ir::Op::Member) ? module.uint32(step->imm) : step->operand(1));
    return view;
  }

  ir::Value *lower(ir::Builder &builder, ir::Value *instruction) {
    if (instruction->is(ir::Op::Call))
      return lowerCall(builder, *instruction);
    if (instruction->is(ir::Op::Return) && result) {
      store(builder, viewOf(result, signature.result), instruction->operand(0));
      module.setOperands(instruction, {});
    } else if (instruction->is(ir::Op::Return) && !instruction->operands.empty()) {
      instruction->operands[0] = toBoundary(builder, instruction->operand(0), signature.result);
    }
    if (roots.empty() || instruction->family() != ir::OpFamily::Memory)
      return nullptr;
    if (rootOf(instruction))
      oldRefs.push_back(instruction);
    if (instruction->type->isRef() || !rootOf(instruction->operand(0)))
      return nullptr;
    if (instruction->is(ir::Op::Load))
      return load(builder, viewOfRef(builder, instruction->operand(0)));
    store(builder, viewOfRef(builder, instruction->operand(0)), instruction->operand(1));
    return module.none();
  }

  /// What a callee can be given for `ref` with no copy, or null.
  ir::Value *asItIs(ir::Value *ref, const Passing &passing) const {
    if (ref != ir::rootOf(ref) || ref->asGlobal())
      return nullptr;
    const Root *root = rootOf(ref);
    if (!root)
      return passing.boundary == passing.declared ? ref : nullptr;
    return root->passing->hasMemoryOf(passing) ? root->ref : nullptr;
  }

  ir::Value *lowerCall(ir::Builder &builder, const ir::Value &call) {
    const Signature &callee = signatures.find(call.callee)->second;
    ir::Values arguments;
    if (callee.result.isByPointer)
      arguments.push_back(variable(callee.result.boundary));
    llvm::SmallVector<std::pair<ir::Value *, View>, 2> copies;
    for (auto [argument, passing] : llvm::zip_equal(call.operands, callee.parameters)) {
      if (!passing.isByPointer) {
        arguments.push_back(toBoundary(builder, argument, passing));
      } else if (ir::Value *itself = passing.isRef ? asItIs(argument, passing) : nullptr) {
        arguments.push_back(itself);
      } else {
        View copy = viewOf(arguments.emplace_back(variable(passing.boundary)), passing);
        store(builder, copy, passing.isRef ? load(builder, viewOfRef(builder, argument)) : argument);
        if (passing.isRef)
          copies.emplace_back(argument, copy);
      }
    }
    ir::Value *lowered = builder.call(call.callee, arguments);
    lowered->type = callee.result.isByPointer ? module.voidType() : callee.result.boundary;
    for (const auto &[ref, copy] : copies)
      store(builder, viewOfRef(builder, ref), load(builder, copy));
    if (callee.result.isByPointer)
      return load(builder, viewOf(arguments.front(), callee.result));
    return lowered->type->isVoid() ? module.none() : fromBoundary(builder, lowered, callee.result);
  }

  ir::Module &module;
  const Signatures &signatures;
  const Signature &signature;
  ir::Function &function;
  ir::Value *result = nullptr;
  /// What stands for the parameters and variables whose type has changed.
  llvm::DenseMap<const ir::Value *, Root> roots;
  /// Later accesses still read their paths from these, so they go last.
  ir::Values oldRefs;
};

Signature signatureOf(const Translation &translation, BoundaryTypes &types, const ir::Function &function) {
  auto passingOf = [&](const ir::Type *type, size_t position) {
    const ir::ParameterForm form =
        position < function.forms.size() ? function.forms[position] : ir::ParameterForm();
    const ir::Type *declared = type->isRef() ? type->element : type;
    if (declared->hasHandles && (!translation.module.options.passesHandles ||
                                 (!translation.module.options.isForLinking && ir::holdsResource(declared))))
      translation.error(function.loc,
                        "'" + function.name + "' is not inlined, so it cannot take or return a resource");
    bool isInMemory = translation.isLibrary()
                          ? type->isAggregate() || type->hasHandles || type->hasOpaqueValues
                          : type->isComposite();
    const ir::Type *boundary = !translation.isLibrary() || mustStayFlat(declared) ? declared
                               : type->isRef() ? types.of(declared, form.spelling)
                                               : types.ofValue(declared, form.spelling);
    return Passing{declared, boundary, form.orientation, type->isRef(), type->isRef() || isInMemory};
  };
  Signature signature{passingOf(function.returnType, 0)};
  for (const ir::Value *param : function.body.params)
    signature.parameters.push_back(passingOf(param->type, signature.parameters.size() + 1));
  return signature;
}

} // namespace

void lowerCalls(const Translation &translation) {
  ir::Module &module = translation.module;
  if (!module.mayHave({ir::Op::Call}) && llvm::none_of(module.functions, [](const ir::Function *each) {
        return each->isExported || each->isExternal;
      }))
    return;
  BoundaryTypes types(module);
  Signatures signatures;
  for (const ir::Function *function : module.functions)
    signatures[function] = signatureOf(translation, types, *function);
  if (translation.diagnostics.hasErrors())
    return;
  for (ir::Function *function : module.functions)
    FunctionLowering(module, signatures, *function).run();
}

} // namespace hlslc::dxil
