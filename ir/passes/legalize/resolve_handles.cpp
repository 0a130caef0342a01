#include "ir/core/address.h"
#include "ir/passes/analysis/flow_index.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"

#include <fmt/core.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

bool isHandleOp(const Value *value) { return value->op == Op::Handle || value->op == Op::HeapHandle; }

/// The types of the handles that a function takes from another library, or shares with one. No trace can find
/// their resources before a link, so they stay in their variables and merges.
class CrossingTypes {
public:
  CrossingTypes(const Module &module, const Function &function) {
    if (!module.options.passesHandles)
      return;
    add(function.returnType);
    for (const Value *param : function.body.params)
      add(param->type);
    forEachInstruction(function.body, [&](const Value *instruction) {
      if (instruction->op != Op::Call)
        return;
      add(instruction->type);
      for (const Value *operand : instruction->operands)
        if (operand->type->isRef())
          add(operand->type);
    });
  }

  bool contains(const Type *type) const { return !types.empty() && types.contains(leafOf(type)); }

private:
  static const Type *leafOf(const Type *type) {
    return (type->isRef() ? type->element : type)->withoutArrays();
  }

  void add(const Type *type) {
    type = leafOf(type);
    if (type->hasHandles && types.insert(type).second && type->isStruct())
      for (const StructMember &member : type->members())
        add(member.type);
  }

  llvm::DenseSet<const Type *> types;
};

/// Whether a value only carries handles that other values made: a merge, a Select, or a local array of them.
bool isCarrier(const Value *value) {
  if (value->op == Op::Var)
    return value->type->element->hasHandles && !value->type->element->withoutArrays()->isStruct();
  if (!value->type->hasHandles || value->type->isAggregate())
    return false;
  if (value->op == Op::Load)
    return isCarrier(rootOf(value->operand(0)));
  return value->op == Op::Result || value->op == Op::Select ||
         (value->op == Op::Param && value->parent->owner);
}

/// Flags the handles whose index depends on a NonUniform op.
void flagNonUniformHandles(Function &function, FlowIndex &index) {
  for (bool isGrowing = true; std::exchange(isGrowing, false);) {
    auto markIf = [&](Value *value, bool isNonUniform) { isGrowing |= isNonUniform && index.mark(value); };
    auto markMerges = [&](llvm::ArrayRef<Value *> merges) {
      for (Value *merged : merges)
        index.forEachIncoming(merged, [&](Value *incoming) { markIf(merged, index.isMarked(incoming)); });
    };
    forEachInstruction(function.body, [&](Value *instruction) {
      if (Construct *construct = instruction->asConstruct()) {
        markMerges(construct->results);
        for (Region *region : construct->regions)
          markMerges(region->params);
        return;
      }
      bool isFed =
          llvm::any_of(instruction->operands, [&](Value *operand) { return index.isMarked(operand); });
      bool isLocal = instruction->op == Op::Load || instruction->op == Op::Store;
      isLocal = isLocal && instruction->operand(0)->type->space == Space::Function;
      if (isHandleOp(instruction) && isFed)
        instruction->flags |= FlagNonUniform;
      else if (instruction->op == Op::Store && isLocal)
        markIf(rootOf(instruction->operand(0)), isFed);
      else if (instruction->effect() == Effect::Pure || isLocal)
        markIf(instruction, isFed || instruction->op == Op::NonUniform);
    });
  }
}

void removeNonUniformOps(Function &function) {
  forEachInstruction(function.body, [](Value *instruction) {
    forwardOperands(instruction);
    if (instruction->op == Op::NonUniform)
      replace(instruction, instruction->operand(0));
  });
}

void reportUnresolved(PassContext &context, Function &function, const CrossingTypes &crossing) {
  if (context.diagnostics.hasErrors())
    return;
  forEachInstruction(function.body, [&](Value *instruction) {
    for (const Value *operand : instruction->operands)
      if (operand->op == Op::Undef && (operand->type->hasHandles || operand->type->isVoid()) &&
          !operand->type->isAggregate() && instruction->op != Op::Construct &&
          !(passesValues(instruction) && crossing.contains(operand->type)))
        context.diagnostics.error(instruction->loc,
                                  "this resource has no value yet; assign it one before using it");
  });
}

class HandleResolver {
public:
  HandleResolver(PassContext &context, Function &function)
      : context(context), module(context.module), builder(module), function(function),
        crossing(module, function), index(function, [this](Value *instruction) { collect(instruction); }) {}

  void run() {
    if (hasNonUniform)
      flagNonUniformHandles(function, index);
    if (hasNonUniform && !awaitsLink(context))
      removeNonUniformOps(function);
    if (carriers.empty())
      return reportUnresolved(context, function, crossing);
    findOrigins();
    for (Value *carrier : carriers)
      retype(carrier);
    forEachInstruction(function.body, [&](Value *instruction) { rewriteOperands(instruction); });
    reportUnresolved(context, function, crossing);
    if (!context.diagnostics.hasErrors())
      removeDeadCode(module, function);
  }

private:
  /// A handle like all those that a carrier can hold, and another that is unlike it, if there is one.
  struct Origin {
    Value *example = nullptr;
    Value *conflict = nullptr;
  };

  void collect(Value *instruction) {
    hasNonUniform |= instruction->op == Op::NonUniform;
    if (instruction->op == Op::RayQueryCreate)
      queries.insert({instruction, queries.size()});
    auto add = [&](llvm::ArrayRef<Value *> values) {
      llvm::copy_if(values, std::back_inserter(carriers),
                    [&](const Value *value) { return isCarrier(value) && !crossing.contains(value->type); });
    };
    add(instruction);
    if (Construct *construct = instruction->asConstruct()) {
      for (Region *region : construct->regions)
        add(region->params);
      add(construct->results);
    }
  }

  static bool isAlike(const Value *a, const Value *b) {
    if (a->op == Op::Handle && b->op == Op::Handle)
      return a->operand(0) == b->operand(0);
    return a == b || (a->op == Op::HeapHandle && b->op == Op::HeapHandle && a->imm == b->imm);
  }

  void forEachSource(Value *carrier, FlowIndex::Visitor visit) {
    if (carrier->op == Op::Var)
      index.forEachWriter(carrier, [&](Value *store) { visit(store->operand(1)); });
    else if (carrier->op == Op::Load)
      visit(rootOf(carrier->operand(0)));
    else if (carrier->op == Op::Select)
      llvm::for_each(carrier->operands.drop_front(), visit);
    else
      index.forEachIncoming(carrier, visit);
  }

  void findOrigins() {
    for (Value *carrier : carriers)
      origins[carrier] = {};
    for (bool isGrowing = true; std::exchange(isGrowing, false);) {
      for (Value *carrier : carriers) {
        Origin &origin = origins[carrier];
        auto include = [&](Value *handle) {
          if (!handle || handle->op == Op::Undef || origin.conflict ||
              (origin.example && isAlike(origin.example, handle)))
            return;
          (origin.example ? origin.conflict : origin.example) = handle;
          isGrowing = true;
        };
        forEachSource(carrier, [&](Value *source) {
          Origin from = origins.contains(source) ? origins.lookup(source) : Origin{source};
          include(from.example);
          include(from.conflict);
        });
      }
    }
  }

  const Type *indexType(const Type *type) {
    if (type->isRef())
      return module.refType(indexType(type->element), type->space);
    return type->isArray() ? module.arrayType(indexType(type->element), type->count) : module.uintType();
  }

  void retype(Value *carrier) { carrier->type = indexType(carrier->type); }

  Value *indexOf(Value *handle) {
    if (handle->op == Op::Undef)
      return module.undef(module.uintType());
    if (handle->op == Op::RayQueryCreate)
      return module.uint32(queries.lookup(handle));
    return isHandleOp(handle) && !handle->operands.back()->isNone() ? handle->operands.back()
                                                                    : module.uint32(0);
  }

  static std::string nameOf(Value *handle) {
    if (const Global *resource = resourceOf(handle))
      return fmt::format("'{}'", resource->name);
    if (handle->op == Op::HeapHandle)
      return indexesSamplerHeap(handle) ? "the sampler descriptor heap" : "the resource descriptor heap";
    return "another object";
  }

  Value *handleAt(Value *carrier, Value *user) {
    Origin origin = origins.lookup(carrier);
    if (origin.conflict)
      context.diagnostics.error(
          user->loc,
          fmt::format("this may be {} or {}, but each use of a resource must come down to one global; "
                      "move the use into each branch, or index an array of resources",
                      nameOf(origin.example), nameOf(origin.conflict)));
    if (!origin.example)
      return module.undef(module.voidType());
    if (!isHandleOp(origin.example))
      return origin.example;
    Values operands(origin.example->operands);
    Prototype handle = Prototype::of(origin.example, operands);
    if (!operands.back()->isNone()) {
      operands.back() = carrier;
      // Lanes may have come by different paths.
      handle.flags |= FlagNonUniform;
    }
    builder.insertBefore(user);
    builder.loc = user->loc;
    return builder.emit(handle);
  }

  /// No target can index ray queries, so an op on one of several runs in a Switch over those of its type.
  void switchOnQuery(Value *user, const Type *queryType) {
    Values candidates;
    llvm::copy_if(llvm::make_first_range(queries), std::back_inserter(candidates),
                  [&](Value *query) { return query->type == queryType; });
    if (!context.spend(candidates.size(), user->loc, "choosing between ray queries"))
      return;
    builder.insertBefore(user);
    builder.loc = user->loc;
    Construct *choice = builder.createSwitch(user->operand(0), candidates.size());
    Value *result = user->type->isVoid() ? module.none() : module.addResult(choice, user->type);
    for (auto [query, arm] : llvm::zip_equal(candidates, choice->regions)) {
      if (query != candidates.back())
        module.setCases(*arm, {queries.lookup(query)});
      builder.appendTo(*arm);
      user->operands[0] = query;
      Value *copy = builder.emit(Prototype::of(user, user->operands));
      builder.exit(choice, result->isNone() ? Values() : Values{copy});
    }
    replace(user, result);
  }

  void rewriteOperands(Value *instruction) {
    forwardOperands(instruction);
    bool isLocalRef = instruction->op == Op::Element || instruction->op == Op::Store;
    isLocalRef = isLocalRef && origins.contains(rootOf(instruction->operand(0)));
    if (isLocalRef && instruction->op == Op::Element)
      return retype(instruction);
    bool passesOn = isLocalRef || origins.contains(instruction) || passesValues(instruction);
    bool usesQuery = opInfo(instruction->op).operandLetters().starts_with("q");
    Value *chosenQuery = usesQuery ? origins.lookup(instruction->operand(0)).conflict : nullptr;
    if (chosenQuery && chosenQuery->op != Op::RayQueryCreate)
      chosenQuery = nullptr;
    for (Value *&operand : instruction->operands.drop_front(chosenQuery != nullptr)) {
      if (passesOn && operand->type->hasHandles && !crossing.contains(operand->type))
        operand = indexOf(operand);
      else if (!passesOn && origins.contains(operand) && operand->op != Op::Var)
        operand = handleAt(operand, instruction);
    }
    if (chosenQuery && !context.diagnostics.hasErrors())
      switchOnQuery(instruction, chosenQuery->type);
  }

  PassContext &context;
  Module &module;
  Builder builder;
  Function &function;
  const CrossingTypes crossing;
  bool hasNonUniform = false;
  Values carriers;
  llvm::MapVector<Value *, uint32_t> queries; ///< Each with the index that stands for it.
  llvm::DenseMap<Value *, Origin> origins;
  FlowIndex index;
};

/// A query holds nothing until it traces, so it can be made first, where every merge of it can see it.
void hoistRayQueries(Function &function) {
  Value *start = function.body.first;
  forEachInstruction(function.body, [&](Value *instruction) {
    if (instruction->op == Op::RayQueryCreate && instruction != start)
      moveBefore(instruction, start);
  });
}

} // namespace

void resolveHandles(PassContext &context, Function &function) {
  hoistRayQueries(function);
  HandleResolver(context, function).run();
}

} // namespace hlslc::ir
