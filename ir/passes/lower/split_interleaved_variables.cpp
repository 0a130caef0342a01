// The optimiser makes an array of structs into one array for each member. But the structs take their
// locations one after another, so each element of those arrays becomes a variable:
//
//   struct { float a; float b; } s[2] : S   ->   a[2] : S0 S2, b[2] : S1 S3   ->   S0, S1, S2, S3
#include "ir/core/address.h"
#include "ir/passes/lower/lower.h"
#include "ir/passes/lowerings.h"
#include "ir/passes/optimize.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::ir {
namespace {

/// Of one vertex or primitive.
const Type *ownTypeOf(const Global *global) {
  return global->interface.arrayed ? global->valueType()->element : global->valueType();
}

bool isInterleaved(const Global *global) {
  if (global->interface.elements.empty())
    return false;
  const SignatureElement &element = global->interface.elements[0];
  llvm::ArrayRef<uint32_t> indices = element.semanticIndices;
  return (element.systemValue == SystemValue::None || element.systemValue == SystemValue::Target) &&
         element.vulkanBuiltin.empty() && !indices.empty() &&
         indices.back() - indices.front() + 1 != indices.size();
}

class Splitter {
public:
  Splitter(Module &module, EntryPoint &entry) : module(module), entry(entry) {}

  void run() {
    std::vector<Global *> run;
    for (Global *global : std::exchange(entry.interface, {})) {
      bool splits = isInterleaved(global);
      if (!run.empty() && (!splits || !haveOneSemantic(*run.front(), *global)))
        addInOrder(std::exchange(run, {}));
      if (splits)
        llvm::append_range(run, split(global));
      else
        entry.interface.push_back(global);
    }
    addInOrder(run);
    for (Function *function : {entry.function, entry.patchConstantFunction})
      if (function) {
        rewrite(module, *function, [&](Builder &builder, Value *access) { return lower(builder, access); });
        removeDeadCode(module, *function);
      }
  }

private:
  static bool haveOneSemantic(const Global &a, const Global &b) {
    return a.space() == b.space() && a.interface.role == b.interface.role &&
           a.interface.stream == b.interface.stream &&
           a.interface.elements[0].semantic == b.interface.elements[0].semantic;
  }

  llvm::ArrayRef<Global *> split(Global *global) {
    const Type *array = ownTypeOf(global), *leaf = array->withoutArrays();
    const Type *type = global->interface.arrayed ? module.arrayType(leaf, global->valueType()->count) : leaf;
    llvm::ArrayRef<uint32_t> indices = global->interface.elements[0].semanticIndices;
    size_t count = array->leafCount / leaf->leafCount, rows = indices.size() / count;
    std::vector<Global *> &made = pieces[global];
    for (size_t i = 0; i < count; ++i) {
      Global *piece =
          made.emplace_back(module.createGlobal(global->name, type, global->space(), global->loc));
      piece->interface = global->interface;
      piece->interface.elements[0].semanticIndices = indices.slice(i * rows, rows);
    }
    return made;
  }

  void addInOrder(std::vector<Global *> run) {
    auto elementOf = [](const Global *global) -> auto & { return global->interface.elements[0]; };
    llvm::sort(run, [&](Global *a, Global *b) {
      return elementOf(a).semanticIndices[0] < elementOf(b).semanticIndices[0];
    });
    std::optional<uint32_t> next = run.empty() ? std::nullopt : elementOf(run.front()).location;
    for (Global *piece : run) {
      if (next) {
        piece->interface.elements[0].location = next;
        *next += locationCount(ownTypeOf(piece));
      }
      entry.interface.push_back(piece);
    }
  }

  Value *lower(Builder &builder, Value *access) {
    if (!access->is(Op::Load) && !access->is(Op::Store) && !access->is(Op::Interpolate))
      return nullptr;
    auto found = pieces.find(rootOf(access->operand(0)));
    if (found == pieces.end())
      return nullptr;
    llvm::ArrayRef<Global *> choices = found->second;
    Values path, operands(access->operands);
    Value *index = module.uint32(0);
    for (Value *step : accessPath(access->operand(0))) {
      const Type *whole = step->operand(0)->type->element;
      if (!whole->isArray() || (step->operand(0) == found->first && choices.front()->interface.arrayed))
        path.push_back(step->operand(1));
      else
        index = builder.add(builder.mul(index, module.uint32(whole->count)), step->operand(1));
    }
    auto repeat = [&](Builder &at, Value *ref) {
      for (Value *step : path)
        ref = at.element(ref, step);
      operands[0] = ref;
      return at.emit(Prototype::of(access, operands));
    };

    if (index->is(Op::Constant)) {
      Value *repeated = repeat(builder, choices[std::min<uint64_t>(index->bits, choices.size() - 1)]);
      return access->is(Op::Store) ? module.none() : repeated;
    }
    Construct *choice = builder.createSwitch(index, choices.size());
    Value *result = access->is(Op::Store) ? module.none() : module.addResult(choice, access->type);
    Builder arm(module);
    arm.loc = builder.loc;
    for (uint64_t i = 0; i < choices.size(); ++i) {
      if (i + 1 < choices.size())
        module.setCases(*choice->regions[i], i);
      arm.appendTo(*choice->regions[i]);
      Value *repeated = repeat(arm, choices[i]);
      arm.exit(choice, llvm::ArrayRef(&repeated, choice->results.size()));
    }
    return result;
  }

  Module &module;
  EntryPoint &entry;
  llvm::DenseMap<const Value *, std::vector<Global *>> pieces;
};

} // namespace

uint32_t locationCount(const Type *type) {
  if (type->isArray() || (type->isMatrix() && type->columns() > 1))
    return type->count * locationCount(type->element);
  return type->leafCount * bitWidth(type->scalar) > 128 ? 2 : 1;
}

void splitInterleavedVariables(Module &module, EntryPoint &entry) {
  if (llvm::any_of(entry.interface, isInterleaved))
    Splitter(module, entry).run();
}

} // namespace hlslc::ir
