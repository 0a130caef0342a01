#include "ir/core/address.h"
#include "ir/core/debug_records.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/lowerings.h"
#include "ir/passes/optimize.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

bool holdsStructs(const Type *type) { return type->withoutArrays()->isStruct(); }

/// Groupshared memory that other libraries know by name.
bool isLinkable(const Global &global) {
  return global.space() == Space::Workgroup && !global.mangledName.empty();
}

/// In a mangled name, where an empty base does not count.
unsigned fieldNumber(const Type *structure, unsigned member) {
  const StructMember &first = structure->members().front();
  return member - (member > 0 && first.isBase && first.type->leafCount == 0);
}

/// `inner`, within the arrays of `outer`.
const Type *withinArrays(Module &module, const Type *outer, const Type *inner) {
  return outer->isArray() ? module.arrayType(withinArrays(module, outer->element, inner), outer->count)
                          : inner;
}

const Type *memberWithinArrays(Module &module, const Type *type, unsigned member) {
  return withinArrays(module, type, type->withoutArrays()->part(member));
}

Value *projectMember(Module &module, Value *constant, unsigned member) {
  const Type *type = memberWithinArrays(module, constant->type, member);
  if (constant->op == Op::Undef)
    return module.undef(type);
  if (constant->type->isStruct())
    return constant->operand(member);
  Values elements;
  for (Value *element : constant->operands)
    elements.push_back(projectMember(module, element, member));
  return module.constantComposite(type, elements);
}

/// Splits one level of struct at a time: a Member of a variable's elements becomes those elements of the
/// member's own variable, which may be split in its turn.
class VariableSplitter {
public:
  explicit VariableSplitter(Module &module) : module(module), builder(module) {}

  /// Notes the variables that an op takes as they are.
  void findPinned(Function &function) {
    forEachInstruction(function.body, [&](Value *instruction) {
      forwardOperands(instruction);
      if (instruction->family() == OpFamily::Memory || instruction->family() == OpFamily::Atomic)
        return;
      for (Value *operand : instruction->operands)
        if (operand->type->isRef())
          pinned.insert(rootOf(operand));
    });
  }

  void split(Function &function, Op rootOp) {
    forEachInstruction(function.body, [&](Value *instruction) {
      forwardOperands(instruction);
      Value *root =
          instruction->op == Op::Member || instruction->op == Op::Base ? rootOf(instruction) : nullptr;
      if (!root || root->op != rootOp || !canSplit(root))
        return;
      Value *ref = instruction->op == Op::Member ? piece(root, instruction->imm) : root;
      for (uint32_t left = instruction->op == Op::Base ? instruction->imm : 0; left != 0; --left)
        ref = piece(ref, 0);
      builder.insertBefore(instruction);
      builder.loc = instruction->loc;
      for (Value *step : accessPath(instruction->operand(0)))
        ref = builder.element(ref, step->operand(1));
      replace(instruction, ref);
    });
  }

  void splitGlobals() {
    for (Function *function : module.functions)
      split(*function, Op::Global);
    for (Function *function : module.functions)
      splitRecords(*function);
    splitRecords(module.debug.globals);
  }

  /// Moves what lived in a variable that is now split to its pieces.
  void splitRecords(Function &function) {
    if (module.debug.isEmpty() || pieces.empty())
      return;
    forEachInstruction(function.body, [&](Value *instruction) {
      if (instruction->records)
        splitRecords(module.debug.edit(instruction->records));
    });
  }

  void splitRecords(DebugRecords &records) {
    DebugRecords parts;
    for (const DebugRecord &record : records)
      splitRecord(record.isInMemory() ? atRoot(record) : record, parts);
    records = std::move(parts);
  }

  /// Appends the leaves of an interface variable, used or not, and hands its elements out to them.
  void splitInterface(Global *variable, llvm::ArrayRef<SignatureElement> &elements,
                      std::vector<Global *> &leaves) {
    if (!holdsStructs(variable->valueType())) {
      variable->interface.elements = {elements.consume_front()};
      leaves.push_back(variable);
      return;
    }
    replaced.insert(variable);
    for (unsigned member = 0; member < variable->valueType()->withoutArrays()->count; ++member)
      splitInterface(piece(variable, member)->asGlobal(), elements, leaves);
  }

  bool canSplit(const Value *root) const {
    const Global *global = root->asGlobal();
    if (!global)
      return !pinned.contains(root);
    if (global->space() == Space::Input || global->space() == Space::Output)
      return replaced.contains(global);
    if (keepsLinkable && isLinkable(*global))
      return false;
    return (global->space() == Space::Private || global->space() == Space::Workgroup) &&
           !pinned.contains(root) && !global->spirvStorageClass && global->decorations.empty() &&
           !global->isExternal;
  }

  void forEachPiece(llvm::function_ref<void(Value *whole, unsigned member, Value *part)> visit) const {
    for (auto [key, part] : pieces)
      visit(key.first, key.second, part);
  }

  llvm::DenseSet<const Value *> replaced;
  bool keepsLinkable = false;

private:
  /// Each member of each element needs a record of its own.
  void splitRecord(const DebugRecord &record, DebugRecords &parts) {
    constexpr uint64_t MaxParts = 4096;
    if (!splitRoots.contains(record.value))
      return appendRecord(parts, record);
    const Type *structure = record.value->type->element->withoutArrays();
    const uint64_t end = record.sourceLeaf + record.leafCount;
    const bool isTooLarge = record.leafCount / structure->leafCount * structure->count > MaxParts;
    if (isTooLarge)
      return parts.push_back({record.variable, record.scope, record.firstLeaf, record.leafCount});
    for (uint64_t element = record.sourceLeaf / structure->leafCount; element * structure->leafCount < end;
         ++element) {
      uint64_t start = element * structure->leafCount;
      for (unsigned member = 0; member < structure->count; ++member) {
        const uint64_t size = structure->part(member)->leafCount;
        const uint64_t from = std::max<uint64_t>(start, record.sourceLeaf), to = std::min(start + size, end);
        if (from < to) {
          DebugRecord part = partOf(record, record.firstLeaf + from - record.sourceLeaf, to - from);
          part.value = pieces.lookup({record.value, member});
          part.sourceLeaf = element * size + from - start;
          part.isUnset = !part.value && record.value->op == Op::Var;
          if (module.debug.staleMemory.contains(record.value))
            part.value = nullptr;
          splitRecord(part, parts);
        }
        start += size;
      }
    }
  }

  Value *piece(Value *root, unsigned member) {
    if (!module.debug.isEmpty())
      splitRoots.insert(root);
    Value *&known = pieces[{root, member}];
    if (known)
      return known;
    const Type *whole = root->type->element, *type = memberWithinArrays(module, whole, member);
    const std::string &memberName = whole->withoutArrays()->members()[member].name;
    Global *global = root->asGlobal();
    if (!global) {
      builder.insertBefore(root);
      builder.loc = root->loc;
      return known = builder.variable(type, root->text ? root->text + ("." + memberName) : memberName);
    }
    Global *part = module.createGlobal(global->name + "." + memberName, type, global->space(), global->loc);
    if (!global->mangledName.empty())
      part->mangledName =
          global->mangledName + "." + std::to_string(fieldNumber(whole->withoutArrays(), member));
    part->isConstant = global->isConstant;
    part->initializer = global->initializer ? projectMember(module, global->initializer, member) : nullptr;
    part->interface = {global->interface.role, global->interface.arrayed, global->interface.stream};
    return known = part;
  }

  Module &module;
  Builder builder;
  llvm::DenseSet<const Value *> pinned;
  llvm::DenseSet<const Value *> splitRoots; ///< Only for debug information.
  llvm::DenseMap<std::pair<Value *, unsigned>, Value *> pieces;
};

void numberStreams(Module &module, Function &function) {
  forEachInstruction(function.body, [&](Value *instruction) {
    if (instruction->op != Op::EmitVertex && instruction->op != Op::EndPrimitive)
      return;
    if (const Global *output = rootOf(resolved(instruction->operand(0)))->asGlobal())
      instruction->operands[0] = module.uint32(output->interface.stream);
  });
}

} // namespace

void splitVariables(PassContext &context, Function &function) {
  VariableSplitter splitter(context.module);
  splitter.findPinned(function);
  splitter.split(function, Op::Var);
  splitter.splitRecords(function);
}

void splitGlobals(PassContext &context) {
  Module &module = context.module;
  for (EntryPoint &entry : module.entryPoints)
    if (entry.stage == Stage::Geometry)
      numberStreams(module, *entry.function);
  if (llvm::none_of(module.globals, [](const Global *global) { return holdsStructs(global->valueType()); }))
    return;
  VariableSplitter splitter(module);
  // A link compares the whole types.
  splitter.keepsLinkable = context.options.mayBeLinked;
  for (Function *function : module.functions)
    splitter.findPinned(*function);
  for (EntryPoint &entry : module.entryPoints) {
    for (Global *variable : std::exchange(entry.interface, {})) {
      bool isStage = variable->space() == Space::Input || variable->space() == Space::Output;
      if (!isStage || !holdsStructs(variable->valueType())) {
        entry.interface.push_back(variable);
        continue;
      }
      llvm::ArrayRef<SignatureElement> elements = variable->interface.elements;
      splitter.splitInterface(variable, elements, entry.interface);
    }
  }
  splitter.splitGlobals();
  llvm::erase_if(module.globals, [&](Global *global) { return splitter.replaced.contains(global); });
  // The refs that led to the old globals are still there.
  for (Function *function : module.functions)
    if (!function->isExternal)
      removeDeadCode(module, *function);
}

void splitLinkableStructs(Module &module,
                          llvm::function_ref<void(const Global &, const StructMember &)> notePart) {
  if (llvm::none_of(module.globals, [](const Global *global) {
        return isLinkable(*global) && holdsStructs(global->valueType());
      }))
    return;
  VariableSplitter splitter(module);
  for (Function *function : module.functions)
    splitter.findPinned(*function);
  splitter.splitGlobals();
  splitter.forEachPiece([&](Value *whole, unsigned member, Value *part) {
    splitter.replaced.insert(whole);
    notePart(*part->asGlobal(), whole->type->element->withoutArrays()->members()[member]);
  });
  llvm::erase_if(module.globals, [&](Global *global) { return splitter.replaced.contains(global); });
  for (Function *function : module.functions)
    if (!function->isExternal)
      removeDeadCode(module, *function);
}

} // namespace hlslc::ir
